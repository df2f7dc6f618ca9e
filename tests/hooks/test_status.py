"""`memcurator status`, and the receipts that hooks show."""

import json
import subprocess
import sys
from datetime import timedelta

import pytest

from curator.formats import status
from curator.hooks import hook as hooks
from curator.memory.model import Kind, Source
from curator.review import corrections, status_publisher


def in_a_process(*arguments):
    """What it prints, and whether it managed without opening the store."""
    command = [sys.executable, "-X", "importtime", "-m", "curator", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    return done.stdout, "pydantic" not in done.stderr


def test_it_counts_what_awaits_the_user(approved, propose, curator, clock, hook, shop, home):
    clock.advance(days=-100)
    approved("An old fact.")
    clock.advance(days=100)
    wrong = approved("The port is 3000.", cwd=shop)
    corrections.report(curator, wrong.id, "It is 4000.", "The port is 4000.", Source(), shop)
    propose("Another.")
    hook("UserPromptSubmit", prompt="which port is 3000?")
    assert in_a_process("status") == ("2 pending, 2 stale, 1 in doubt, 1 given today\n", True)
    printed, is_quick = in_a_process("--home", str(home.root), "status", "--json")
    assert json.loads(printed) == {"pending": 2, "stale": 2, "in_doubt": 1, "given_today": 1}
    assert is_quick


@pytest.mark.parametrize("saved", [b"", b"[[1, 2, 3], 4]", b"\xff"])
def test_damaged_counts_are_made_again(propose, home, run, saved):
    propose()
    home.status.write_bytes(saved)
    assert status.load(home) is None
    assert run("status").stdout == "1 pending\n"
    assert status.load(home).is_current(home)


def test_saved_counts_last_until_the_store_changes_or_a_date_falls_due(
    approved, propose, curator, home, clock
):
    approved()
    saved = status.load(home)
    assert saved.valid_until == (clock() + timedelta(days=90)).timestamp()
    with curator.deferring():
        propose("Another.")
        assert not saved.is_current(home)
        assert status_publisher.recount(curator) == (1, 0, 0)
    clock.advance(days=90)
    assert status_publisher.recount(curator) == (1, 1, 0)
    clock.advance(days=90)
    assert status_publisher.recount(curator) == (1, 0, 0)


def test_it_makes_no_home(tmp_path):
    assert in_a_process("status", f"--home={tmp_path / 'none'}")[0] == "0 pending\n"
    assert not (tmp_path / "none").exists()


def test_a_receipt_says_what_was_given_and_how_many_wait(approved, propose, home, shop, workers):
    def receipt(event, session, **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(shop), **fields}
        answer = json.loads(hooks.respond(home, "claude", json.dumps(payload).encode()))
        assert "await" not in answer["hookSpecificOutput"]["additionalContext"]
        return answer.get("systemMessage")

    assert receipt("SessionStart", "empty") is None
    approved("Deploy with zig.", kind=Kind.DIRECTIVE, cwd=shop)
    assert receipt("SessionStart", "one") == "memcurator: Gave 1 memory."
    propose("Unreviewed words.")
    assert receipt("UserPromptSubmit", "two", prompt="deploy with zig") == (
        'memcurator: Gave 1 memory: "Deploy with zig." 1 proposal awaits your review.'
    )
    assert receipt("SubagentStart", "three") is None
    home.config.write_text("[briefing]\nreceipts = false\n")
    assert receipt("SessionStart", "four") is None
