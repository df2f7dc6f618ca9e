"""When the cache is deleted, a hook builds what it has time for, and the worker does the rest."""

import shutil

import pytest

from curator.hooks import worker
from curator.memory.model import Kind, Verb
from curator.memory.proposal import Proposal
from curator.recall import index_writer
from curator.review import verdicts


@pytest.fixture
def too_many_to_index(home, shop, curator, approved, monkeypatch):
    """A rule, an old fact and many newer ones. A hook has time for only a few of them."""
    approved("Never force-push.", kind=Kind.DIRECTIVE, cwd=shop)
    approved("The build needs zig.", cwd=shop, files=["build.zig"])
    facts = curator.propose(Proposal(text=f"Fact number {n}.", cwd=shop) for n in range(30))
    verdicts.judge(curator, Verb.APPROVED, [each.memory for each in facts])
    monkeypatch.setattr(index_writer, "_IN_MEMORY_SECONDS", -1)
    monkeypatch.setattr(index_writer, "_MIN_IN_MEMORY_NOTES", 5)
    shutil.rmtree(home.cache)


def test_the_temporary_index_has_the_rules_and_the_newest_memories(too_many_to_index, hook):
    briefing = hook("SessionStart")
    assert "Never force-push." in briefing
    assert "Fact number 29." in briefing


def test_what_the_temporary_index_lacks_is_served_once_the_repair_has_run(
    too_many_to_index, home, hook, workers
):
    assert hook("PostToolUse", tool_input={"file_path": "build.zig"}) == ""
    assert len(workers) == 1
    worker.work(home)
    assert "needs zig" in hook("PostToolUse", tool_input={"file_path": "build.zig"})
    assert len(workers) == 1


def test_the_repair_starts_before_the_temporary_index_is_built(
    too_many_to_index, hook, workers, monkeypatch
):
    """Otherwise a hook that runs out of time would never start it."""
    in_memory = index_writer.in_memory
    started_by_then = []

    def noting(home, place):
        started_by_then.append(len(workers))
        return in_memory(home, place)

    monkeypatch.setattr(index_writer, "in_memory", noting)
    hook("SessionStart")
    assert set(started_by_then) == {1}
