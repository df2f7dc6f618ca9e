import re

import pytest

from curator.memory.model import Verb
from curator.recall import importance
from curator.recall.importance import PROHIBITS, STRESSED, WARNS_OF_HARM
from curator.review import corrections, verdicts


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Never push to main.", [PROHIBITS]),
        ("Git: stage single paths, and don’t amend.", [PROHIBITS]),
        ("Style: **Avoid** globals.", [PROHIBITS]),
        ("Handlers must not call the bus.", [PROHIBITS]),
        ("不要直接修改生成的文件。", [PROHIBITS]),
        ("**Do NOT:**\nRun `git reset --hard`", [PROHIBITS, STRESSED, WARNS_OF_HARM]),
        ("IMPORTANT: take a lock first.", [STRESSED]),
        ("Back up before a migration, which can corrupt the table.", [WARNS_OF_HARM]),
        ("The server never retries.", []),
        ("Cache it to avoid a second call.", []),
        ("The column is `NOT NULL`.\n```py\n# Do not edit\n```", []),
    ],
)
def test_the_signs_in_a_rules_words(text, expected):
    entry = {"text": text, "kind": "directive", "pinned": False, "files": []}
    assert importance.signs(entry) == expected


@pytest.fixture
def order(hook):
    return lambda: re.findall(r"\[(\w+)\]", hook("SessionStart"))


def test_a_long_file_keeps_its_gravest_rule_and_its_own_order(run, shop, curator, clock, hook):
    rules = [f"- Always name test {n} [n{n}] {'well ' * 30}" for n in range(80)]
    rules.insert(50, "- Do NOT run the seed script [grave], as it deletes all orders.")
    (shop / "RULES.md").write_text("\n".join(rules))
    run("import", shop / "RULES.md", "--yes")
    for memory in list(curator.read().memories.values()):
        clock.advance(seconds=1)
        verdicts.judge(curator, Verb.APPROVED, [memory])
    text = hook("SessionStart")
    assert "left out" in text
    assert re.findall(r"\[(\w+)\]", text)[:4] == ["grave", "n0", "n1", "n2"]


def test_marks_come_before_signs_and_signs_before_age(approved, shop, curator, clock, order, run):
    def rule(text, **fields):
        clock.advance(seconds=1)
        return approved(text, kind="directive", cwd=shop, **fields)

    approved("Builds take long [pinned].", cwd=shop, expiry="never")
    rule("Never push to main [ban].")
    corrections.record_success(curator, rule("Run the linter [helped].").id)
    rule("Sort imports [old].")
    rule("Use tabs [new].")
    rule("Use SQL [tied].", files=["db/"])
    run("edit", rule("NEVER delete logs [demoted].").id, "--demote")
    assert order() == ["pinned", "ban", "helped", "new", "old", "tied", "demoted"]


def test_a_rule_rises_once_an_agent_has_broken_it(approved, shop, clock, order, hook):
    approved("Never run `npm install` [npm].", kind="directive", cwd=shop, commands=["npm install"])
    clock.advance(seconds=1)
    approved("Never use floats [floats].", kind="directive", cwd=shop)
    assert order() == ["floats", "npm"]
    hook("PostToolUse", tool_name="Bash", tool_input={"command": "npm install"})
    assert order() == ["npm", "floats"]


def test_a_demoted_memory_is_only_named_and_keeps_its_life(approved, shop, run, hook, curator):
    rule = approved("Use tabs in makefiles.", kind="directive", cwd=shop)
    run("edit", rule.id, "--demote")
    assert curator.read().memories[rule.id] == rule.replace(demoted=True)
    assert "<memory" not in hook("SessionStart")
    assert "<memory" in hook("UserPromptSubmit", prompt="tabs in makefiles")
    run("undo")
    assert "<memory" in hook("SessionStart")
