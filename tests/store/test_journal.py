"""During a burst of verdicts, each is saved as one line of `journal.jsonl`."""

import errno
import json
import os
from contextlib import ExitStack

import pytest

from curator.base.errors import WriteError
from curator.guard.redaction import RedactionTarget
from curator.memory.model import Verb
from curator.redact import redact
from curator.review import undo, verdicts
from tests.support.looking import contents, curated, files_holding


@pytest.fixture
def memories(propose):
    return [propose(text) for text in ("Alpha", "Bravo", "Charlie")]


@pytest.fixture
def burst(curator, memories):
    """A burst that lasts until it is closed. Until then the files are as a crash leaves them."""
    with ExitStack() as stack:
        stack.enter_context(curator.deferring())
        yield stack


@pytest.fixture
def statuses(reopen):
    """The first letter of each memory's status, as a newly started process finds them."""
    return lambda: "".join(memory.status[0] for memory in reopen().store.read().memories.values())


def statuses_in_store_file(home):
    memories = json.loads(home.store.read_bytes())["memories"].values()
    return "".join(memory["status"][0] for memory in memories)


def test_a_verdict_survives_without_the_store_being_rewritten(
    home, curator, memories, burst, statuses
):
    before = home.store.read_bytes()
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    verdicts.judge(curator, Verb.REJECTED, [memories[1]])
    assert home.store.read_bytes() == before
    assert len(home.journal.read_text().splitlines()) == 2
    assert statuses() == "arp"


def test_the_end_of_a_burst_brings_every_file_up_to_date(home, curator, memories, burst):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    assert curated(home) == {}
    burst.close()
    assert statuses_in_store_file(home) == "app"
    assert curated(home) == {"global": ["Alpha"]}
    assert not home.journal.exists()


def test_after_a_crash_the_next_command_catches_up(home, curator, memories, burst, run):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    verdicts.judge(curator, Verb.APPROVED, [memories[1]])
    assert "Bravo" in run("undo").stderr
    assert statuses_in_store_file(home) == "app"
    assert curated(home) == {"global": ["Alpha"]}
    assert not home.journal.exists()


@pytest.mark.parametrize(
    "withdraw",
    [
        lambda curator, memory: verdicts.judge(curator, Verb.EXPIRED, [memory]),
        lambda curator, memory: verdicts.edit(curator, [memory], verdicts.Edit(text="Other")),
        lambda curator, memory: undo.undo(curator),
    ],
    ids=["expire", "edit", "undo"],
)
def test_a_withdrawal_reaches_agents_in_the_middle_of_a_burst(curator, approved, hook, withdraw):
    memory = approved("Deploy with zig.")
    assert "zig" in hook("SessionStart")
    with curator.deferring():
        withdraw(curator, memory)
        assert "zig" not in hook("SessionStart", session_id="two")


def test_a_torn_last_line_costs_only_its_own_verdict(
    home, curator, reopen, memories, burst, statuses
):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    verdicts.judge(curator, Verb.APPROVED, [memories[1]])
    home.journal.write_bytes(home.journal.read_bytes()[:-20])
    assert statuses() == "app"

    restarted = reopen()
    with restarted.deferring():
        verdicts.judge(restarted, Verb.REJECTED, [memories[2]])
        assert statuses_in_store_file(home) == "ppp"
        assert statuses() == "apr"
    assert [entry.verb for entry in undo.log(restarted)] == [Verb.REJECTED, Verb.APPROVED]


@pytest.mark.parametrize("right", [b"{", b'"approved"'], ids=["syntax", "value"])
def test_a_damaged_line_is_named_and_left_untouched(home, curator, memories, burst, run, right):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    verdicts.judge(curator, Verb.APPROVED, [memories[1]])
    lines = home.journal.read_bytes()
    home.journal.write_bytes(lines.replace(right, b'"junk"', 1))
    before = contents(home.root)
    assert f"{home.journal} is damaged at line 1" in run("add", "More", code=1).stderr
    assert contents(home.root) == before
    home.journal.write_bytes(lines + b"\n")  # An editor may add a blank line.
    run("sync")
    assert curated(home) == {"global": ["Alpha", "Bravo"]}


def test_two_writers_take_turns_at_one_journal(home, curator, reopen, memories, burst, statuses):
    other = reopen()
    with other.deferring():
        verdicts.judge(curator, Verb.APPROVED, [memories[0]])
        verdicts.judge(other, Verb.REJECTED, [memories[1]])
        verdicts.judge(curator, Verb.APPROVED, [memories[2]])
        assert statuses_in_store_file(home) == "ppp"
        assert statuses() == "ara"
    assert statuses_in_store_file(home) == "ara"
    assert curated(home) == {"global": ["Alpha", "Charlie"]}


def test_a_burst_goes_on_after_another_writer_has_emptied_the_journal(
    home, curator, memories, burst, run, statuses
):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    run("reject", memories[1].id)
    verdicts.judge(curator, Verb.APPROVED, [memories[2]])
    assert statuses_in_store_file(home) == "arp"
    assert statuses() == "ara"


def test_lines_that_the_store_has_already_are_not_applied_again(
    home, curator, memories, burst, run, statuses
):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    old_lines = home.journal.read_bytes()
    run("expire", memories[0].id)
    home.journal.write_bytes(old_lines)
    assert statuses() == "epp"


def test_a_hand_edit_during_a_burst_is_merged_with_its_verdicts(home, curator, memories, burst):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    home.store.write_text(home.store.read_text().replace("Alpha", "Alpha, reworded"))
    burst.close()
    assert curated(home) == {"global": ["Alpha, reworded"]}


def test_a_verdict_on_a_memory_that_was_deleted_by_hand_is_passed_over(
    home, curator, memories, burst
):
    verdicts.judge(curator, Verb.APPROVED, memories[:2])
    stored = json.loads(home.store.read_bytes())
    stored["memories"] = {key: m for key, m in stored["memories"].items() if m["text"] != "Alpha"}
    home.store.write_text(json.dumps(stored))
    burst.close()
    assert curated(home) == {"global": ["Bravo"]}


@pytest.mark.parametrize("failing", [1, 2], ids=["history", "journal"])
def test_a_full_disk_changes_nothing(curator, memories, burst, statuses, failing):
    verdicts.judge(curator, Verb.APPROVED, [memories[0]])
    calls = iter(range(1, 99))

    def flush(_):
        if next(calls) == failing:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("curator.base.platform.flush_to_disk", flush)
        with pytest.raises(WriteError, match="Nothing was changed"):
            verdicts.judge(curator, Verb.APPROVED, [memories[1]])
    assert statuses() == "app"
    verdicts.judge(curator, Verb.REJECTED, [memories[2]])
    assert statuses() == "apr"
    assert [entry.verb for entry in undo.log(curator)] == [Verb.REJECTED, Verb.APPROVED]


@pytest.mark.parametrize("is_reworded", [False, True], ids=["in-a-memory", "only-in-the-journal"])
def test_a_redaction_leaves_no_copy_in_the_journal(home, curator, propose, burst, is_reworded):
    memory = propose("The host is zanzibarqx.")
    if is_reworded:
        verdicts.edit(curator, [memory], verdicts.Edit(text="There is a host."))
    assert home.journal in files_holding(home.root, "zanzibarqx")
    redact(curator, RedactionTarget("zanzibarqx"))
    assert files_holding(home.root, "zanzibarqx") == []
