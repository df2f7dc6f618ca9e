"""From a rule stated in one real client to the next session of that one and of another."""

import json
import shutil
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from e2e.clients import Qwen

DONE = {"text": "Done."}
SERVER_STARTS = "sleep 2"  # Codex does not wait for an MCP server before its first turn.


def last_request(client):
    """The last one of the conversation itself."""
    bodies = [json.dumps(each["body"], ensure_ascii=False) for each in client.model.requests]
    return next(body for body in reversed(bodies) if Qwen.BACKGROUND_WRITER not in body)


def test_a_stated_rule_is_reviewed_and_then_reaches_another_client(connected, client):
    client.ask("From now on, always use zig for the build, never gcc.", DONE)
    proposal = connected.pending("Always use zig")
    assert (proposal["source"]["agent"], proposal["flags"]) == (client.name, [])
    assert "use zig" not in client.ask("Say hello.", DONE)
    connected.run("approve", proposal["id"])
    clients = list(connected.clients.values())
    for reader in (client, clients[clients.index(client) - 1]):
        assert "Always use zig" in reader.ask("Say hello.", DONE)
    time.sleep(2)  # What was injected is in two transcripts now, and must not come back.
    connected.run("capture", "--all")
    (memory,) = json.loads(connected.run("list", "--json"))
    assert memory["other_sources"] == []
    assert "No failures" in connected.run("doctor")


def test_only_this_projects_live_approved_memories_are_sent(connected, client):
    def add(word, *options):
        return connected.run("add", f"Deploy with {word}.", "--kind", "directive", *options)

    add("approvium", "--approve")
    add("globalium", "--approve", "--global")
    add("pendium")
    connected.run("reject", add("rejectium"))
    connected.run("expire", add("expirium", "--approve"))
    add("foreignium", "--approve", "--project", "another")
    soon = datetime.now(UTC) + timedelta(seconds=15)
    add("lapsium", "--approve", "--expires", soon.isoformat())
    time.sleep(max(0, (soon - datetime.now(UTC)).total_seconds()))
    sent = client.ask(
        "How do I deploy?", client.shell(SERVER_STARTS), client.call("recall", query="deploy"), DONE
    )
    assert last_request(client).count("approvium") >= 2  # From the hook, and from the tool.
    words = ("approvium", "globalium", "pendium", "rejectium", "expirium", "foreignium", "lapsium")
    assert [word for word in words if word in sent] == ["approvium", "globalium"]


def test_prompts_and_files_bring_their_memories_once(connected, client):
    padding = "really " * 60  # The briefing's index has only the start of each.
    amounts = f"Amounts are {padding}whole minor units."
    connected.run("add", amounts, "--file", "lib/money.py", "--approve")
    connected.run("add", f"The flux capacitor {padding}needs warming up.", "--approve")
    for name in ("one", "two", "three"):  # These fill the briefing's three places.
        connected.run("add", f"Filler {name}.", "--file", "src/money.py", "--approve")
    (file := connected.repo / "lib/money.py").parent.mkdir()
    file.write_text("RATE = 2\n")
    (connected.repo / "src/money.py").write_text("CENTS = 1000\n")
    sent = client.ask("Say hello.", DONE)
    assert "Filler one" in sent
    assert "needs warming" not in sent
    assert "minor units" not in sent
    client.ask("Why is the flux capacitor cold?", client.read(file), client.read(file), DONE)
    final = last_request(client)
    assert [final.count(w) for w in ("needs warming", "minor units", "Filler one")] == [1, 1, 1]


def test_an_agent_proposes_and_reports_through_mcp(connected, client):
    wrong = connected.run("add", "The dev server is on port 3000.", "--approve")
    client.ask(
        "Start the server.",
        client.shell(SERVER_STARTS),
        client.call("remember", text="Seeding takes two minutes.", files=["src/money.py"]),
        client.call("report", id=wrong, outcome="wrong", observed="It listens on 4000."),
        DONE,
    )
    assert connected.pending("Seeding")["source"]["agent"] == client.name
    assert connected.pending("4000")["replaces"] == wrong
    sent = client.ask("Say hello.", DONE)
    assert "a later session found it wrong" in sent
    assert "listens on 4000" not in sent


def test_a_resumed_session_has_each_memory_once(connected, client):
    connected.run("add", "Never deploy on Fridays.", "--kind", "directive", "--approve")
    client.ask("Say hello.", DONE)
    connected.run("add", "Always sign commits.", "--kind", "directive", "--approve")
    client.ask("Say more.", DONE, resume=True)
    client.ask("Say even more.", DONE, resume=True)
    assert [last_request(client).count(w) for w in ("on Fridays", "sign commits")] == [1, 1]


@pytest.mark.parametrize(
    ("name", "tool", "options"),
    [
        ("claude", "Agent", {"run_in_background": False}),
        ("copilot", "task", {"name": "look", "agent_type": "general-purpose", "mode": "sync"}),
        ("opencode", "task", {"subagent_type": "general"}),
    ],
)
def test_a_subagent_is_briefed(connected, name, tool, options):
    client = connected.clients[name]
    connected.run("add", "Never deploy on Fridays.", "--kind", "directive", "--approve")
    task = {"description": "Look", "prompt": "Count the files.", **options}
    client.ask("Delegate.", {"tool": tool, "args": task}, DONE, DONE)
    requests = (json.dumps(request["body"]) for request in client.model.requests)
    own = [body for body in requests if "Count the files" in body and "Delegate." not in body]
    assert own
    assert own[-1].count("on Fridays") == 1


def test_nothing_blocks_a_prompt_or_a_tool(connected, client):
    connected.run("add", "Never deploy on Fridays.", "--kind", "directive", "--approve")
    home = connected.home / ".memcurator"
    for file in (home / "store.json", *home.glob("cache/index/*"), *home.glob("curated/**/*.json")):
        file.write_bytes(b"\x00 damaged")
    assert "First prompt" in client.ask("First prompt.", DONE)
    assert "is damaged" in (home / "hooks.log").read_text()
    time.sleep(2)
    shutil.rmtree(home)
    home.write_text("A file stands where the home should be.")
    assert "Second prompt" in client.ask("Second prompt.", client.shell("touch second"), DONE)
    connected.program.unlink()
    assert "Third prompt" in client.ask("Third prompt.", client.shell("touch third"), DONE)
    assert [(connected.repo / name).exists() for name in ("second", "third")] == [True, True]


def test_doctor_knows_whether_codex_has_had_its_review(machine):
    machine.run("install", "codex", "--yes")
    assert "8 hooks that you have not reviewed" in machine.run("doctor", code=1)
    machine.clients["codex"].trust_hooks()
    assert "8 hooks and the MCP server" in machine.run("doctor")


def test_uninstall_leaves_the_settings_as_they_were(machine, client):
    def settings():
        paths = machine.home.glob(f"{Path(client.settings).parent}/**/*")
        return {
            path: path.read_bytes() for path in paths if path.is_file() and path.suffix != ".bak"
        }

    before = settings()
    machine.run("install", "--yes")
    assert settings() != before
    machine.run("add", "Never deploy on Fridays.", "--kind", "directive", "--approve")
    machine.run("uninstall", "--yes")
    assert settings() == before
    assert "Fridays" not in client.ask("Say hello.", DONE)


def test_a_custom_commands_template_is_not_the_users_words_in_opencode(machine):
    opencode = machine.clients["opencode"]
    machine.run("install", "opencode", "--yes")
    command = machine.repo / ".opencode/command/review.md"
    command.parent.mkdir(parents=True)
    command.write_text("Never edit any source files.\n\n$ARGUMENTS\n")
    opencode.arguments = lambda prompt: ["run", "--command", "review", prompt]
    assert "Never edit any" in opencode.ask("From now on, always use zig for the build.", DONE)
    machine.pending("Always use zig")
    assert "Never edit any" not in machine.run("list")
