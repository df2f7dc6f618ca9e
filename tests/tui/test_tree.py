"""The tree is changed in place on every key. It must always equal one that is built afresh."""

from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from curator.memory.model import Flag, Lines, Memory, Original, Source, Status
from curator.review.groups import Group
from curator.store.snapshot import Snapshot
from curator.tui.list_state import ListState, View

NOW = datetime(2030, 1, 1, tzinfo=UTC)
ORIGINALS = st.builds(
    Original,
    path=st.sampled_from(["/a/one.md", "/a/two.md", "/b/one.md"]),
    lines=st.integers(1, 5).map(lambda line: Lines(line, line)),
    headings=st.lists(st.sampled_from("XY"), max_size=2).map(tuple),
)
MOMENTS = st.integers(0, 2).map(lambda hours: NOW - timedelta(hours=hours))
MEMORIES = st.builds(
    Memory,
    id=st.sampled_from([f"memory{number}" for number in range(12)]),
    text=st.just("Text"),
    status=st.sampled_from([Status.PENDING, Status.PENDING, Status.REJECTED]),
    flags=st.sampled_from([(), (Flag.SECRET,)]),
    original=st.none() | ORIGINALS,
    source=st.sampled_from([Source(), Source(session_id="one"), Source(session_id="two")]),
    created_at=st.just(NOW),
    received_at=MOMENTS,
)
KEYS = st.sampled_from(["down", "up", "fold", "unfold", "fold_all"])


def press(state, key):
    if key in ("down", "up"):
        state.step(1 if key == "down" else -1)
        assert state.group is None or state.group.id in state.tree.folded
    elif key == "fold_all":
        state.fold_further()
    elif group := state.group or (state.row and state.tree.parent(state.row)):
        state.set_folded(group, key == "fold")


@given(st.lists(MEMORIES, min_size=6, max_size=12), st.lists(MEMORIES | KEYS, max_size=25))
def test_changes_in_place_give_the_tree_that_a_fresh_start_would(first, steps):
    memories = {memory.id: memory for memory in first}
    state = ListState(Snapshot(memories), NOW)
    for step in steps:
        if isinstance(step, str):
            press(state, step)
        else:
            memories = memories | {step.id: step}
            state.update(Snapshot(memories), NOW)
        fresh = ListState(state.snapshot, NOW)
        fresh.tree.fold_only(state.tree.folded)
        for view in (View.PENDING, View.ARCHIVE):
            assert state.trees[view].rows == fresh.trees[view].rows
        assert state.tree.all_needing_look == [m for m in fresh.shown if m.flags]
        assert (state.row is None) == (not state.shown)
        assert all(state.tree.members(row) for row in state.tree.rows if isinstance(row, Group))
