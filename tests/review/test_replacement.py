import json
from datetime import timedelta
from pathlib import Path

import pytest

from curator.memory.model import Kind, Source, Status
from curator.review import corrections


@pytest.fixture
def now(curator):
    return lambda memory: curator.read().memories[memory.id]


@pytest.fixture
def wrong(approved):
    return approved("The port is 3000.", files=["web/server.js"])


@pytest.fixture
def correction(curator, wrong):
    corrections.report(curator, wrong.id, "Saw 4000.", "The port is 4000.", Source(), Path.cwd())
    return list(curator.read().memories.values())[-1]


def test_approving_a_correction_archives_the_old_memory_with_a_link(run, wrong, correction, now):
    assert wrong.id in run("check", code=1).stdout
    assert 'in place of "The port is 3000"' in run("approve", correction.id).stderr
    assert (now(wrong).status, now(wrong).replaced_by) == (Status.EXPIRED, correction.id)
    assert 'the approval of "The port is 4000"' in run("undo").stderr
    assert (now(wrong).replaced_by, now(correction).status) == (None, Status.PENDING)
    run("check", code=1)


@pytest.mark.parametrize("verdict", [["reject"], ["expire"], ["approve", "--keep-both"]])
def test_any_other_verdict_on_it_lifts_the_doubt(run, wrong, correction, now, verdict):
    run(*verdict, correction.id)
    assert (now(wrong).status, now(wrong).concerns) == (Status.APPROVED, ())


def test_a_report_that_repeats_an_approved_memory_is_not_lost(curator, wrong, approved, now):
    right = approved("The port is 4000.")
    corrections.report(curator, wrong.id, "Saw 4000.", right.text, Source(), Path.cwd())
    assert now(wrong).doubts


def test_a_second_correction_replaces_the_first_but_not_in_bulk(
    run, curator, wrong, correction, now
):
    corrections.report(curator, wrong.id, "Saw 5000.", "The port is 5000.", Source())
    second = list(curator.read().memories)[-1]
    run("approve", correction.id)
    assert "Left out 1" in run("approve", "--all").stderr
    run("approve", second)
    assert now(correction).replaced_by == second


def test_a_proposal_can_replace_any_approved_memory(run, wrong, propose, now):
    new, pending = propose("The port is 5000."), propose("Another.")
    assert "cannot be replaced" in run("approve", new.id, "--replace", pending.id, code=1).stderr
    run("approve", new.id, "--replace", wrong.id)
    assert f"replaced by {new.id}" in run("show", wrong.id).stdout
    run("restore", wrong.id)
    assert now(wrong).replaced_by is None


def test_a_progress_note_replaces_the_last_of_its_branch(run, propose, now, clock):
    def note(text, branch, hours):
        source = Source(date=clock() - timedelta(hours=hours))
        return propose(text, kind=Kind.PROGRESS, project="shop", branch=branch, source=source)

    notes = [
        note("First", "a", 3),
        note("Third", "a", 1),
        note("Second", "a", 2),
        note("Other", "b", 4),
    ]
    run("approve", "--all")
    assert [now(each).status[0] for each in notes] == list("eaea")
    run("undo")
    assert {now(each).status for each in notes} == {Status.PENDING}


def test_corrections_are_logged_and_show_where_they_cluster(run, wrong, correction, propose):
    run("reject", propose("Junk.", source=Source(agent="codex")).id)
    assert f"reported   {wrong.id}" in run("log").stdout
    stats = json.loads(run("stats", "--json").stdout)
    assert stats["corrections"] == {"web/": 1}
    assert stats["approvals"]["Codex"] == {"approved": 0, "rejected": 1}
    assert (stats["by_kind"], stats["by_age"]["this week"]) == ({"fact": 1}, 1)
    assert "web/  ━━" in run("stats").stdout
