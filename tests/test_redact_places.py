"""What a redaction says that it will change, and what must go on working after it."""

import json

import pytest

from curator.memory.model import Kind, Source
from tests.support.looking import contents, files_holding
from tests.support.transcripts import Conversation, agent, user


def lines_after(label, result):
    lines = result.stderr.splitlines()
    return [line.removeprefix(label) for line in lines if line.startswith(label)]


def test_the_preview_names_every_kind_of_place_and_changes_none(
    home, approved, run, repository, git, tmp_path, monkeypatch
):
    root = repository("acmecorp-shop")
    monkeypatch.chdir(root)
    git(root, "checkout", "-b", "acmecorp/login")
    memory = approved(
        "Acmecorp pays monthly, unlike the acmecorporation.",
        cwd=root,
        files=["acmecorp/billing.py"],
        tags=["acmecorp"],
        source=Source(quote="acmecorp pays us monthly"),
    )
    run("export", "agents-md", "--yes")
    turns = [user("This is for acmecorp."), agent("OK."), user("Never push to main for acmecorp.")]
    run("capture", Conversation(turns, cwd=str(root)).write(tmp_path / "session.jsonl"))
    (home.pending / "broken.json").write_text('{"text": "acmecorp')
    (home.root / "acmecorp.txt").write_text("Only its name holds the text.")
    run("sync", code=1)
    before = contents(home.root) | contents(root)

    refused = run("redact", memory.id, stdin="acmecorp", code=1)
    assert lines_after("Will change: ", refused) == [
        "the text of 2 memories",
        "the files of 1 memory, which those paths will then no longer bring",
        "the branch name of 1 memory",
        "the tags of 1 memory",
        "the quotes and other details of 2 memories",
        "the kept session excerpts of 1 memory",
        "the name or folders of the project acmecorp-shop",
        str(home.pending / "broken.json"),
        "history and backups",
        "the curated set and its search index",
        "your exported and shared files, but not git's history of them",
    ]
    assert lines_after("Will not change: ", refused) == [
        f"{home.root / 'acmecorp.txt'}: edit it yourself",
        "longer words: acmecorporation",
    ]
    assert contents(home.root) | contents(root) == before


def test_the_preview_names_no_place_that_lacks_the_text(propose, run):
    refused = run("redact", propose("Acmecorp pays monthly.").id, stdin="acmecorp", code=1)
    assert lines_after("Will change: ", refused) == ["the text of 1 memory", "history and backups"]
    assert lines_after("Will not change: ", refused) == []


def test_a_setting_that_holds_the_text_is_named_and_keeps_working(home, approved, run, tmp_path):
    watched = tmp_path / "acmecorp-notes"
    watched.mkdir()
    settings = f'watch = ["{watched}"]\n'
    home.config.write_text(settings)
    done = run("redact", approved("Acmecorp pays monthly.").id, "--yes", stdin="acmecorp")
    assert str(home.config) in lines_after("Not changed, and may still hold it: ", done)
    assert home.config.read_text() == settings
    (watched / "note.md").write_text("Invoices go out on Mondays.")
    run("sync")
    assert "Invoices go out on Mondays." in run("list").stdout


def test_a_comment_in_the_settings_is_redacted(home, approved, run):
    home.config.write_text('theme = "nord" # as acmecorp likes it\n')
    run("redact", approved("Acmecorp pays monthly.").id, "--yes", stdin="acmecorp")
    assert home.config.read_text() == 'theme = "nord" # as [redacted] likes it\n'


@pytest.fixture
def note_on_redacted_branch(shop, git, approved, run, monkeypatch):
    monkeypatch.chdir(shop)
    git(shop, "checkout", "-b", "acmecorp/login")
    git(shop, "commit", "--allow-empty", "-m", "Begin the login page")
    note = approved("Objective: login page\nNext step: wire the form", kind=Kind.PROGRESS, cwd=shop)
    run("redact", note.id, "--yes", stdin="acmecorp")
    return note


def test_a_progress_note_stays_with_a_branch_whose_name_was_redacted(
    home, shop, git, hook, run, note_on_redacted_branch
):
    run("check")
    assert "wire the form" in hook("SessionStart")
    assert json.loads(run("list", "--json").stdout)[0]["concerns"] == []
    git(shop, "checkout", "main")
    assert "wire the form" not in hook("SessionStart", session_id="two")
    assert files_holding(home.root, "acmecorp") == []


def test_the_end_of_a_branch_whose_name_was_redacted_is_noticed(
    home, shop, git, run, note_on_redacted_branch
):
    git(shop, "checkout", "main")
    git(shop, "merge", "acmecorp/login")
    assert "Its branch, [redacted]/login, was merged into main" in run("check", code=1).stdout
    assert files_holding(home.root, "acmecorp") == []


def test_a_memory_is_still_checked_on_a_branch_whose_name_was_redacted(
    shop, git, approved, run, monkeypatch
):
    monkeypatch.chdir(shop)
    git(shop, "checkout", "-b", "acmecorp/login")
    (shop / "login.py").write_text("def log_in(): ...\n")
    git(shop, "add", ".")
    git(shop, "commit", "-m", "Add the login page")
    memory = approved("The login page has no tests.", files=["login.py"], cwd=shop)
    run("redact", memory.id, "--yes", stdin="acmecorp")
    run("check")
    git(shop, "rm", "login.py")
    git(shop, "commit", "-m", "Drop the login page")
    assert "login.py" in run("check", code=1).stdout


def test_the_next_progress_note_replaces_one_whose_branch_was_redacted(
    home, shop, approved, hook, clock, curator, note_on_redacted_branch
):
    clock.advance(hours=1)
    newer = approved("Objective: login page\nNext step: add tests", kind=Kind.PROGRESS, cwd=shop)
    assert curator.read().memories[note_on_redacted_branch.id].replaced_by == newer.id
    assert "add tests" in hook("SessionStart")
    assert files_holding(home.root, "acmecorp") == []


def test_restoring_a_backup_applies_its_redactions(approved, run, tmp_path):
    laptop = tmp_path / "laptop"
    backup = tmp_path / "backup.json"
    memory = approved("Host zebra-db-7 is primary.")
    backup.write_text(run("export", "json").stdout)
    run("--home", laptop, "import", backup, "--yes")
    own = run("--home", laptop, "add", "Restart zebra-db-7 weekly.", "--global").stdout.strip()
    run("--home", laptop, "edit", own, "--text", "Restart ZEBRA-DB-7 daily.")

    run("redact", memory.id, "--yes", stdin="zebra-db-7")
    backup.write_text(run("export", "json").stdout)
    run("--home", laptop, "import", backup, "--yes")
    assert files_holding(laptop, "zebra-db-7") == []
    assert "Host [redacted] is primary." in run("--home", laptop, "recall").stdout


def test_the_command_needs_no_id_and_does_not_repeat_a_text_given_as_one(run, approved):
    approved("Acmecorp pays monthly.")
    assert "acmecorp" not in run("redact", "acmecorp", code=1).stderr
    assert "Redacted from 1 memory" in run("redact", "--yes", stdin="acmecorp").stderr
    assert "[redacted] pays monthly." in run("list", "--status", "approved").stdout
