"""The real clients load what is exported for them, once."""

import json

import pytest

DONE = {"text": "Done."}


def final(client, *steps):
    client.ask("Say hello.", *steps, DONE)
    return json.dumps(client.model.requests[-1]["body"])


@pytest.mark.parametrize(
    ("name", "export"),
    [
        ("codex", "agents-md"),
        ("claude", "agents-md"),
        ("claude", "claude-md"),
        ("claude", "claude-md --link"),
        ("claude", "claude-rules"),
        ("gemini", "gemini-md"),
        ("copilot", "copilot-instructions"),
        ("copilot", "claude-rules"),
        ("opencode", "agents-md"),
        ("qwen", "agents-md"),
        ("gemini", "gemini-md --link"),
    ],
)
def test_an_export_is_loaded_and_no_hook_repeats_it(machine, name, export):
    client = machine.clients[name]
    (machine.repo / "private.md").write_text("The private words.")
    (machine.repo / "Notes").write_text("The private words.")
    text = "Never deploy on Fridays. @private.md **@Notes** ` @./private.md\n```\n@private.md\n```"
    machine.run("add", text, "--kind", "directive", "--approve")
    machine.run("export", *export.split())
    assert final(client).count("on Fridays") == 1
    machine.run("install", name, "--yes")
    client.trust_hooks()
    sent = final(client)
    assert ("At milestones" in sent, sent.count("on Fridays")) == (True, 1)
    assert "private words" not in sent


def test_a_scoped_rule_comes_only_with_its_file(machine):
    claude = machine.clients["claude"]
    for name in ("other.py", "app/[id]/page.tsx"):
        (machine.repo / name).parent.mkdir(parents=True, exist_ok=True)
        (machine.repo / name).write_text("x = 1\n")
    machine.run("add", "Amounts are minor units.", "--file", "src/*.py", "--approve")
    machine.run("add", "Pages are static.", "--file", "app/[id]/page.tsx", "--approve")
    machine.run("export", "claude-rules")
    machine.run("install", "claude", "--yes")
    for name, expected in (
        ("other.py", [0, 0]),
        ("src/money.py", [1, 0]),
        ("app/[id]/page.tsx", [0, 1]),
    ):
        sent = final(claude, claude.read(machine.repo / name))
        assert [sent.count("minor units"), sent.count("are static")] == expected


def test_a_long_agents_md_still_reaches_codex_and_claude_code(machine):
    lines = "".join(f"Their line {number}.\n" for number in range(2500))
    (machine.repo / "AGENTS.md").write_text(lines)
    machine.run("add", "Never deploy on Fridays.", "--kind", "directive", "--approve")
    machine.run("export", "agents-md")
    machine.run("export", "claude-md")
    for name in ("codex", "claude"):
        sent = final(machine.clients[name])
        assert ("Their line 7." in sent, sent.count("on Fridays")) == (True, 1)


def test_copilot_gets_a_scoped_rule_only_with_its_file(machine):
    copilot = machine.clients["copilot"]
    machine.run("add", "Amounts are minor units.", "--file", "src/*.{py,pyi}", "--approve")
    machine.run("export", "copilot-instructions")
    assert "minor units" not in final(copilot)
    assert final(copilot, copilot.read(machine.repo / "src/money.py")).count("minor units") == 1
