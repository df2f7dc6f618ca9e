"""Processes that write to one home, to be run side by side and killed."""

import json
import subprocess
import sys
import time
from contextlib import nullcontext
from itertools import count
from pathlib import Path

from curator import app
from curator.base.home import Home
from curator.memory.model import Scope, Status, Verb, Via
from curator.memory.proposal import Proposal
from curator.review import undo, verdicts


def start(home, name, rounds=0):
    """A writer that prints each change once it is acknowledged. With no rounds, it never ends."""
    command = [sys.executable, "-m", __name__, str(home.root), name, str(rounds)]
    root = Path(__file__).parents[2]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=root)


def kill_at_random(home, name, rng):
    """Let a writer run for a moment, kill it, and return what it had acknowledged."""
    with start(home, name) as writer:
        first = writer.stdout.readline()
        time.sleep(rng.uniform(0, 0.05))
        writer.kill()
        return [first, *writer.stdout]


def lost(home, acknowledged):
    """The acknowledged changes that the store, the history or the curated set lacks."""
    curator = app.open_home(home, Via.SCRIPT)
    curator.refresh()
    memories = curator.read().memories
    logged = {change.id for entry in undo.log(curator) for change in entry.changes}
    published = json.loads((home.curated / "global" / "memories.json").read_text())["memories"]
    approved = {key for key, memory in memories.items() if memory.status is Status.APPROVED}
    assert {memory["id"] for memory in published} == approved == logged
    assert all(memory.source.origin is None for memory in memories.values()), "a false hand edit"
    changes = [line.split() for line in acknowledged if line.endswith("\n")]
    assert changes
    return [
        (verb, key)
        for verb, key in changes
        if key not in (approved if verb == "approved" else memories)
    ]


def _write(root, name, rounds):
    curator = app.open_home(Home(Path(root)), Via.SCRIPT)
    for number in range(int(rounds)) or count():
        # Commands write store.json each time. The pane writes bursts to the journal first.
        with curator.deferring() if number % 2 else nullcontext():
            proposal = Proposal(text=f"Note {number} of {name}", place=Scope.GLOBAL)
            (admitted,) = curator.propose([proposal])
            print("added", admitted.memory.id, flush=True)
            verdicts.judge(curator, Verb.APPROVED, [admitted.memory])
            print("approved", admitted.memory.id, flush=True)


if __name__ == "__main__":
    _write(*sys.argv[1:])
