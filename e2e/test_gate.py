"""What a real client writes to its built-in memory reaches no session until it is approved."""

import json
import shlex

import pytest

from curator.agents.folder_names import dashed
from e2e.clients import Claude, Codex, Gemini, Qwen

DONE = {"text": "Done."}
PROMPT = "Look into staging."
NOTE = "Staging is reset with the quokka script."
REFUSED = "saved there for review"


def claude_steps(client, text):
    folder = client.home / ".claude/projects" / dashed(client.repo) / "memory"
    topic = f"---\nname: staging\ndescription: Resetting staging\ntype: project\n---\n\n{text}\n"
    index = "- [Staging](staging.md) — use the quokka script\n"
    return folder / "MEMORY.md", [
        {"tool": "Write", "args": {"file_path": str(folder / name), "content": content}}
        for name, content in (("staging.md", topic), ("MEMORY.md", index))
    ]


def codex_steps(client, text):
    file = client.home / ".codex/memories/extensions/ad_hoc/notes/2026-01-01T10-00-00-staging.md"
    return file, [client.write(file, text)]


def gemini_steps(client, text):
    file = client.home / ".gemini/tmp/shop/memory/MEMORY.md"
    return file, [
        {"tool": "write_file", "args": {"file_path": str(file), "content": f"- {text}\n"}}
    ]


def qwen_steps(client, text):
    folder = client.home / ".qwen/projects" / dashed(client.repo) / "memory"
    topic = f"---\nname: staging\ndescription: Resetting staging\ntype: project\n---\n\n{text}\n"
    index = "- [Staging](project/staging.md) — use the quokka script\n"
    steps = [
        client.write(folder / "project/staging.md", topic),
        client.write(folder / "MEMORY.md", index),
    ]
    return folder / "project/staging.md", steps


def remembering(client, text=NOTE):
    """The file that the client's instructions tell it to write, and the model's steps."""
    steps = {Claude: claude_steps, Codex: codex_steps, Gemini: gemini_steps, Qwen: qwen_steps}
    return steps[type(client)](client, text)


@pytest.fixture(params=["claude", "codex", "gemini", "qwen"])
def client(request, machine):
    """Those that have a built-in memory on the disk."""
    return machine.clients[request.param]


@pytest.fixture
def gated(machine):
    machine.run("install", "--yes", "--gate-memory")
    machine.clients["codex"].trust_hooks()
    return machine


def memories(machine):
    return json.loads(machine.run("list", "--json"))


def test_a_gated_write_is_not_sent_until_it_is_approved(gated, client):
    file, steps = remembering(client)
    assert REFUSED in client.ask(PROMPT, *steps, DONE)
    assert not list(file.parent.glob("*.md"))
    (proposal,) = memories(gated)
    assert NOTE in proposal["text"]
    assert (proposal["status"], proposal["project"]) == ("pending", "shop")
    assert proposal["source"]["agent"] == client.name
    assert proposal["source"]["session_id"]
    assert "quokka" not in client.ask("How is staging reset?", DONE)
    gated.run("approve", proposal["id"])
    assert NOTE in client.ask("How is staging reset?", DONE)


def test_a_shell_write_is_gated_and_other_writes_are_not(gated, client):
    file, _ = remembering(client)
    file.parent.mkdir(parents=True)
    commands = (f"echo '- {NOTE}' >> {shlex.quote(str(file))}", "echo kept > notes.md")
    assert REFUSED in client.ask(PROMPT, *map(client.shell, commands), DONE)
    assert not file.exists()
    assert (gated.repo / "notes.md").read_text() == "kept\n"
    assert [memory["text"] for memory in memories(gated)] == [NOTE]


@pytest.mark.parametrize(("name", "tool"), [("claude", "Edit"), ("gemini", "replace")])
def test_an_edit_proposes_only_what_it_adds(machine, name, tool):
    client = machine.clients[name]
    client.ask("Say hello.", DONE)
    file, _ = remembering(client)
    file.parent.mkdir(parents=True, exist_ok=True)
    old = "- The shop opens at nine."
    file.write_text(f"{old}\n")
    machine.run("install", name, "--yes", "--gate-memory")
    arguments = {"file_path": str(file), "old_string": old, "new_string": f"{old}\n- {NOTE}"}
    if name == "gemini":
        arguments["instruction"] = "Add a note."
    assert REFUSED in client.ask(PROMPT, client.read(file), {"tool": tool, "args": arguments}, DONE)
    assert file.read_text() == f"{old}\n"
    assert [memory["text"] for memory in memories(machine)] == [NOTE]


def test_the_background_writer_of_qwen_code_is_gated(gated):
    """It starts after the turn of a resumed session."""
    qwen = gated.clients["qwen"]
    file, (write, _) = remembering(qwen)
    steps = iter([write])
    qwen.model.respond = lambda body: (
        next(steps, DONE) if Qwen.BACKGROUND_WRITER in json.dumps(body) else None
    )
    sent = qwen.ask(PROMPT, DONE) + qwen.ask("Go on.", DONE, resume=True)
    assert Qwen.BACKGROUND_WRITER in sent
    assert (REFUSED in sent, file.exists()) == (True, False)
    assert NOTE in gated.pending(NOTE)["text"]


def test_the_memory_tool_of_codex_is_gated(gated):
    codex = gated.clients["codex"]
    with (gated.home / ".codex/config.toml").open("a") as config:
        config.write("[features]\nmemories = true\n[memories]\ndedicated_tools = true\n")
    # Its background session must not take the steps.
    codex.model.respond = lambda body: None if PROMPT in json.dumps(body) else DONE
    arguments = json.dumps({"filename": "2026-01-01T10-00-00-staging.md", "note": NOTE})
    step = {"tool": "exec", "raw": f"text(await tools.memories__add_ad_hoc_note({arguments}))"}
    assert REFUSED in codex.ask(PROMPT, step, DONE)
    assert not list(gated.home.glob(".codex/memories/**/*staging.md"))
    assert [(m["text"], m["project"]) for m in memories(gated)] == [(NOTE, "shop")]
    assert "use_memories" in gated.run("doctor")


def test_without_the_gate_a_write_is_made_and_proposed_once(connected, client):
    file, steps = remembering(client)
    assert REFUSED not in client.ask(PROMPT, *steps, DONE)
    assert "quokka" in file.read_text()
    connected.pending(NOTE)  # By the worker that the session's hooks started.
    connected.run("sync")
    assert len(memories(connected)) == 1


def test_a_write_that_cannot_be_kept_is_let_through(gated, client):
    (gated.home / ".memcurator/store.json").write_bytes(b"\x00 damaged")
    file, steps = remembering(client)
    assert REFUSED not in client.ask(PROMPT, *steps, DONE)
    assert "quokka" in file.read_text()
    assert "A memory write was let through" in (gated.home / ".memcurator/hooks.log").read_text()


def test_doctor_tries_the_gate_and_uninstall_takes_it_away(machine):
    settings = machine.home / ".gemini/settings.json"
    before = settings.read_bytes()
    machine.run("install", "--yes", "--gate-memory")
    machine.clients["codex"].trust_hooks()
    assert machine.run("doctor").count("passed a trial") == 4
    machine.run("uninstall", "--yes")
    assert settings.read_bytes() == before
    file, steps = remembering(machine.clients["claude"])
    machine.clients["claude"].ask(PROMPT, *steps, DONE)
    assert file.exists()
