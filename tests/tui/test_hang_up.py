"""What the pane has drawn as done survives the closing of its terminal."""

import signal
import sys

import pytest

from curator.base import locks
from curator.memory.model import Scope
from curator.memory.proposal import Proposal
from tests.support.looking import curated
from tests.support.terminal import Terminal


@pytest.mark.parametrize("ending", ["terminal closed", "SIGHUP", "SIGTERM"])
def test_verdicts_that_were_drawn_but_not_yet_written_are_saved(home, curator, statuses, ending):
    curator.propose(Proposal(text=f"Note {number}", place=Scope.GLOBAL) for number in range(40))
    with Terminal([sys.executable, "-m", "curator"]) as terminal:
        terminal.wait_for("Note 0")
        with locks.held(home.lock, timeout=20):  # So that none is written before the end.
            terminal.send("a" * 20)
            terminal.wait_for("Approved 20")
            assert statuses() == "p" * 40
            if ending == "terminal closed":
                terminal.hang_up()
            else:
                terminal.child.kill(getattr(signal, ending))
        terminal.wait_for_exit()
    assert statuses() == "a" * 20 + "p" * 20
    assert len(curated(home)["global"]) == 20
