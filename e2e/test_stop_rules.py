"""Stop rules, commands, failures and receipts in the real clients."""

import json
from pathlib import Path

import pytest

from tests.support.releases import PROGRAM_PLACEHOLDER

DONE = {"text": "Done."}
PROMPT = "Say hello."
RULE = "The ledger is sealed until the audit."


@pytest.fixture
def add(connected):
    """Approves a memory that only its command or its error can bring in full."""

    def add(text, *options):
        fillers = [{"text": f"Filler {n}.", "cwd": str(connected.repo)} for n in range(3)]
        memory_id = connected.run("add", text, "--approve", *options)
        (connected.home / ".memcurator/pending/fillers.json").write_text(json.dumps(fillers))
        connected.run("sync")  # Being newer, these take the briefing's three places.
        pending = json.loads(connected.run("list", "--status", "pending", "--json"))
        connected.run("approve", *(memory["id"] for memory in pending))
        return memory_id

    return add


def news(client, words):
    """How often the last request has some words, beyond those in the first request with tools."""
    bodies = [json.dumps(request["body"]) for request in client.model.requests]
    first = next(body for body in bodies if PROMPT in body and "Filler 0" in body)
    return max(body.count(words) for body in bodies) - first.count(words)


def test_a_stop_rule_keeps_its_command_from_running(connected, client, add):
    rule = add(RULE, "--command", "touch ledger*", "--stop")
    commands = ("cd src && CI=1 touch ledger.txt", "echo 'touch ledger.txt' > quoted.txt")
    client.ask(PROMPT, *map(client.shell, commands), DONE)
    assert not (connected.repo / "src/ledger.txt").exists()
    assert list(connected.repo.rglob("quoted.txt"))
    assert news(client, RULE) >= 1
    assert "Has stopped 1 call." in connected.run("show", rule)


def test_a_stop_rule_keeps_its_files_from_being_written(connected, client, add):
    add(RULE, "--file", "ledger/**", "--stop")
    (connected.repo / "ledger").mkdir()
    sealed, other = connected.repo / "ledger/2026.txt", connected.repo / "notes.txt"
    client.ask(PROMPT, client.write(sealed, "42\n"), client.write(other, "42\n"), DONE)
    assert (sealed.exists(), other.exists()) == (False, True)
    assert news(client, RULE) >= 1


def test_a_failure_brings_its_fix(connected, client, add):
    fix = "Run the unwedge target."
    add(f"Problem: the build prints `widget cache is locked`.\nSolution: {fix}")
    (connected.repo / "build.sh").write_text("echo 'error: widget cache is locked' >&2; exit 3\n")
    client.ask(PROMPT, client.shell("sh build.sh"), DONE)
    assert news(client, fix) == 1


def test_a_command_brings_its_memory(connected, client, add):
    add("Listing is slow. It goes through the archive.", "--command", "ls")
    client.ask(PROMPT, client.shell("ls src"), DONE)
    assert news(client, "through the archive") == 1


def test_a_stop_rule_that_cannot_be_read_stops_nothing(connected, client, add):
    add(RULE, "--command", "touch", "--stop")
    connected.program.unlink()
    client.ask(PROMPT, client.shell("touch ledger.txt"), DONE)
    assert (connected.repo / "ledger.txt").exists()


def test_a_receipt_costs_no_context(connected, client):
    connected.run("add", "Never deploy on Fridays.", "--kind", "directive", "--approve")
    connected.run("add", "Unreviewed words.")
    sent = client.ask(PROMPT, DONE) + client.ask("Say more.", DONE, resume=True)
    assert "on Fridays" in sent
    assert "awaits your review" not in sent
    assert "Gave 1 memory" not in sent


def test_hooks_of_the_last_release_work_and_stay_trusted(machine):
    codex = machine.clients["codex"]
    released = Path(__file__).parents[1] / "tests/compatibility/615ac4a/user/dot-codex/hooks.json"
    machine.run("install", "codex", "--yes")
    hooks = released.read_text().replace(PROGRAM_PLACEHOLDER, str(machine.program))
    (machine.home / codex.settings).write_text(hooks)
    codex.trust_hooks()
    assert "Installing again would add stop rules." in machine.run("doctor")
    machine.run("install", "codex", "--yes")
    assert "1 hook that you have not reviewed" in machine.run("doctor", code=1)
    machine.run("add", "Never deploy on Fridays.", "--kind", "directive", "--approve")
    assert "on Fridays" in codex.ask(PROMPT, DONE)
