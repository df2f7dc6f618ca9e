"""An editor, a damaged file or a wrong clock costs no decision."""

import json

import pytest

from curator.memory.model import Kind, Status
from tests.support.looking import contents, curated, files_holding


def statuses(run):
    return {each["text"]: each["status"] for each in json.loads(run("list", "--json").stdout)}


@pytest.fixture
def outdated_save(home, approved, run):
    """`store.json` is opened in an editor, and saved with one word changed after more verdicts."""
    rule = approved("Deploy on Fridays.", kind=Kind.DIRECTIVE)
    host = approved("Host zebra-db-7 is primary.")
    in_the_editor = home.store.read_text()
    approved("Never force-push.", kind=Kind.DIRECTIVE)
    run("expire", rule.id)
    run("redact", host.id, "--yes", stdin="zebra-db-7")
    home.store.write_text(in_the_editor.replace("is primary", "is the primary"))


def test_an_outdated_store_is_refused_and_both_versions_are_kept(home, outdated_save, run):
    before = contents(home.root)
    for command in (["sync"], ["add", "More"], ["list"], ["undo"]):
        message = run(*command, code=1).stderr
        assert f"{home.store} is an outdated copy" in message
        assert str(home.backups / "store.json") in message
    assert "outdated copy" in run("doctor", code=1).stdout
    assert contents(home.root) == before


def test_agents_are_not_served_from_an_outdated_store(outdated_save, hook):
    briefing = hook("SessionStart")
    assert "Never force-push." in briefing
    assert "Fridays" not in briefing
    assert "zebra-db-7" not in briefing


def test_copying_the_backup_over_an_outdated_store_brings_every_verdict_back(
    home, outdated_save, run
):
    home.store.write_bytes((home.backups / "store.json").read_bytes())
    assert statuses(run) == {
        "Deploy on Fridays.": "expired",
        "Host [redacted] is primary.": "approved",
        "Never force-push.": "approved",
    }


def test_deleting_the_backup_accepts_an_outdated_store(home, outdated_save, run):
    (home.backups / "store.json").unlink()
    run("sync")
    assert statuses(run)["Host zebra-db-7 is the primary."] == "approved"


def test_a_newer_store_is_left_untouched_with_its_journal(home, approved, run, hook):
    approved("Deploy with zig.")
    tables = json.loads(home.store.read_bytes())
    tables["meta"]["1"]["version"] += 1
    home.store.write_text(json.dumps(tables))
    home.journal.write_text('{"a line": "in a format of the future"}\n')
    before = contents(home.root)
    for command in (["sync"], ["add", "More"], ["export", "json"]):
        assert "upgrade memcurator" in run(*command, code=1).stderr
    assert contents(home.root) == before
    assert "zig" in hook("SessionStart")


@pytest.mark.parametrize(
    "damage",
    [lambda line: line[:40], lambda line: b"#" + line, lambda line: b""],
    ids=["cut-off", "garbled", "deleted"],
)
def test_undo_does_not_take_a_damaged_last_verdict_for_the_one_before(home, approved, run, damage):
    approved("First")
    approved("Second")
    first_line, last_line = home.history.read_bytes().splitlines(keepends=True)
    home.history.write_bytes(first_line + damage(last_line))
    assert f"Entry 2 of {home.history} is damaged or missing" in run("undo", code=1).stderr
    assert statuses(run) == {"First": "approved", "Second": "approved"}

    approved("Third")
    assert "Third" in run("undo").stderr
    assert "Entry 2" in run("undo", code=1).stderr
    assert "First" in run("undo", 1).stderr


def test_a_redaction_reaches_a_damaged_history_line(home, approved, run):
    memory = approved("The host is zanzibarqx.")
    run("edit", memory.id, "--text", "There is a host.")
    home.history.write_bytes(home.history.read_bytes()[:-5])
    assert home.history in files_holding(home.root, "zanzibarqx")
    run("redact", memory.id, "--yes", stdin="zanzibarqx")
    assert files_holding(home.root, "zanzibarqx") == []


def test_one_run_with_a_wrong_clock_archives_nothing_for_good(home, approved, reopen, clock, run):
    memory = approved("Use pnpm.")
    clock.advance(days=730)
    assert reopen().read().memories[memory.id].status is Status.EXPIRED
    clock.advance(days=-730)
    assert reopen().read().memories[memory.id] == memory
    assert curated(home) == {"global": ["Use pnpm."]}
    assert "Undid the approval" in run("undo").stderr


def test_exported_and_shared_files_outlast_a_wrong_clock(
    approved, reopen, clock, run, shop, monkeypatch
):
    monkeypatch.chdir(shop)
    (shop / "AGENTS.md").write_text("Mine.\n")
    run("share", approved("Use pnpm.", cwd=shop).id)
    run("export", "agents-md", "--yes")
    before = contents(shop)
    clock.advance(days=730)
    reopen().refresh()
    assert "pnpm" not in (shop / "AGENTS.md").read_text()
    run("sync")
    assert contents(shop) == before


def test_a_corrected_clock_does_not_restore_what_the_user_expired(approved, reopen, clock, run):
    run("expire", approved("Unwanted").id)
    approved("Wanted")
    clock.advance(days=730)
    reopen().refresh()
    assert statuses(run) == {"Unwanted": "expired", "Wanted": "approved"}
