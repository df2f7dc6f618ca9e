"""After review and `apply --split`, each real client gets every approved rule once."""

import json

import pytest

REASON = "It was agreed after an incident, and reviewers will ask about any exception. " * 4
GENERAL = [f"general-{number}" for number in range(5)]
REJECTED = [f"obsolete-{number}" for number in range(5)]
FOLDERS = ("src", "web", "api", "docs", "infra", "jobs", "mail", "search", "admin", "tools", "data")
SCOPED = {folder: [f"{folder}-{number}" for number in range(5)] for folder in FOLDERS}


def section(title, names):
    """A rule's name comes last, so that its line in a briefing's index does not have it."""
    rules = (f"- Always mind the house style. {REASON}See policy <{name}>.\n" for name in names)
    return f"## {title}\n\n{''.join(rules)}\n"


@pytest.fixture
def reviewed(machine):
    text = "# Shop\n\n" + section("General", GENERAL) + section("History", REJECTED)
    text += "".join(section(f"The {folder} team", names) for folder, names in SCOPED.items())
    (machine.repo / "CLAUDE.md").write_text(text)
    machine.run("import", "CLAUDE.md")
    memories = json.loads(machine.run("list", "--json"))

    def ids(names):
        return [m["id"] for m in memories if any(f"<{name}>" in m["text"] for name in names)]

    machine.run("reject", *ids(REJECTED), "--yes")
    machine.run("approve", "--all", "--yes")
    for folder, names in SCOPED.items():
        machine.run("edit", *ids(names), "--file", f"{folder}/**")
    return len(text)


def counts(client, names):
    sent = json.dumps(client.model.requests[-1]["body"])
    sent = sent.replace("&lt;", "<").replace("&gt;", ">")
    return {sent.count(f"<{name}>") for name in names}


def test_the_file_shrinks_and_every_rule_arrives_once(machine, client, reviewed):
    machine.run("install", "--yes")
    client.trust_hooks()
    machine.run("apply", "--split", "--yes")
    assert reviewed > 20_000
    assert (machine.repo / "CLAUDE.md").stat().st_size < reviewed * 2 / 3

    client.ask("Say hello.", client.read(machine.repo / "src/money.py"), {"text": "Done."})
    assert counts(client, GENERAL + SCOPED["src"]) == {1}
    assert counts(client, REJECTED) == {0}
    if client.name in ("claude", "copilot"):  # The others may get these in their briefing.
        assert counts(client, SCOPED["web"]) == {0}
