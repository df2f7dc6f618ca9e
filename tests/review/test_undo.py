import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator import app
from curator.base.errors import RefusedError
from curator.base.home import Home
from curator.memory.model import Scope, Source, Status, Verb, Via
from curator.memory.proposal import Proposal
from curator.review.undo import BlockedError, redo, undo
from curator.review.verdicts import Edit, edit, judge
from tests.support.looking import curated

STEPS = st.tuples(
    st.sampled_from([Verb.APPROVED, Verb.REJECTED, Verb.EXPIRED, Verb.RESTORED, Verb.EDITED]),
    st.sets(st.integers(0, 2), min_size=1),
)


@settings(max_examples=20)
@given(st.lists(STEPS, max_size=8))
def test_any_verdicts_can_be_undone_and_redone_across_restarts(steps):
    with tempfile.TemporaryDirectory() as folder:
        home = Home(Path(folder))
        curator = app.open_home(home, Via.CLI)
        curator.propose([Proposal(text=text, place=Scope.GLOBAL) for text in "ABC"])
        states = [(curator.read().memories, curated(home))]
        for number, (verb, chosen) in enumerate(steps):
            memories = [list(curator.read().memories.values())[at] for at in chosen]
            try:
                if verb is Verb.EDITED:
                    edit(curator, memories, Edit(tags=[str(number)]))
                else:
                    judge(curator, verb, memories)
            except RefusedError:
                continue
            states.append((curator.read().memories, curated(home)))

        for reverse, expected in ((undo, states[-2::-1]), (redo, states[1:])):
            for state in expected:
                reverse(app.open_home(home, Via.CLI))
                assert (curator.read().memories, curated(home)) == state
            with pytest.raises(RefusedError, match="nothing to"):
                reverse(curator)


def test_a_pane_undoes_its_own_verdicts_first(curator, reopen, approved, propose):
    mine = approved("Mine")
    (theirs,) = judge(reopen(), Verb.APPROVED, [propose("Theirs")])
    assert [undo(curator).changes[0].id for _ in range(2)] == [mine.id, theirs.id]


def test_undo_refuses_if_the_memory_has_changed_since(curator, reopen, approved):
    memory = approved()
    edit(reopen(), [memory], Edit(text="Changed"))
    with pytest.raises(BlockedError, match="has changed since it was approved"):
        undo(curator)
    assert curator.read().memories[memory.id].text == "Changed"


def test_neither_intake_nor_automatic_expiry_is_undone(curator, approved, propose, clock):
    memory = approved()
    propose(source=Source(session_id="again"))
    undo(curator)
    assert curator.read().memories[memory.id].status is Status.PENDING
    assert len(curator.read().memories[memory.id].other_sources) == 1
    redo(curator)
    clock.advance(days=200)
    with pytest.raises(BlockedError):
        undo(curator)


def test_a_new_verdict_ends_redo(curator, approved):
    approved("First")
    undo(curator)
    approved("Second")
    with pytest.raises(RefusedError, match="nothing to redo"):
        redo(curator)


def test_an_earlier_verdict_can_be_undone_by_number(home, curator, approved):
    approved("First")
    approved("Second")
    undo(curator, 1)
    assert curated(home) == {"global": ["Second"]}
