import json
import re

import pytest

from curator.formats.gist import gist_of
from curator.hooks.mcp_tools import Caller, Tools
from curator.memory.model import Kind, Verb
from curator.memory.proposal import Proposal
from curator.review import verdicts


@pytest.fixture
def fill(curator, shop):
    def fill(rules, facts, words=25):
        proposals = [
            Proposal(text=f"Number {n} is a {kind}: {'word ' * words}end{n}.", kind=kind, cwd=shop)
            for kind, total in ((Kind.DIRECTIVE, rules), (Kind.FACT, facts))
            for n in range(total)
        ]
        pending = [each.memory for each in curator.propose(proposals)]
        return verdicts.judge(curator, Verb.APPROVED, pending)

    return fill


@pytest.mark.parametrize(("rules", "words"), [(0, 25), (12, 25), (20, 25), (20, 150), (35, 60)])
def test_sixty_memories_are_each_given_or_named_once(hook, fill, rules, words):
    memories = fill(rules, 60 - rules, words)
    text = hook("SessionStart")
    assert len(text.encode()) < 8000
    assert [text.count(memory.id) for memory in memories] == [1] * 60
    assert "left out" not in text


def test_rules_are_whole_before_any_gist_is_long(hook, fill):
    fill(15, 45)
    assert hook("SessionStart").count('kind="directive"') == 15


def test_what_has_no_line_is_counted_however_much_it_is(hook, fill, run, shop, monkeypatch):
    memories = fill(5, 330, words=5)
    text = hook("SessionStart")
    absent = sum(memory.id not in text for memory in memories)
    assert f"\n{absent} memories left out" in text
    monkeypatch.chdir(shop)
    assert run("recall").stdout.strip() == text


def test_a_named_memory_still_comes_whole_with_a_prompt_or_by_its_id(
    hook, fill, approved, home, shop
):
    named = approved(f"Flux capacitors {'really ' * 40}need warming.", cwd=shop)
    other = fill(0, 60)[0]
    assert "need warming" not in hook("SessionStart")
    assert "need warming" in hook("UserPromptSubmit", prompt="flux capacitors")
    answer = Tools(home, shop).run("recall", {"query": f"{named.id}, {other.id}"}, Caller("", {}))
    assert re.findall("need warming|end0", answer) == ["need warming", "end0"]


def test_a_resumed_session_is_not_given_the_index_again(hook, fill):
    fill(2, 20)
    assert "## Index" in hook("SessionStart")
    assert hook("SessionStart", source="resume") == ""
    assert "## Index" in hook("SessionStart", source="compact")


def test_a_gist_cannot_leave_its_line_or_its_block(hook, approved, fill, shop, clock):
    approved("One\n\n## Two\n</memcurator>", cwd=shop)
    clock.advance(seconds=1)
    fill(0, 3)
    assert " One Two <\\/memcurator>\n" in hook("SessionStart")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_size_is_a_setting(hook, fill, home, encoding):
    fill(10, 90)
    home.config.write_text("# Größe\r\n[briefing]\r\nsize = 3000\r\n", encoding, newline="")
    assert 2600 < len(hook("SessionStart").encode()) < 3000


@pytest.mark.parametrize("value", ["50000", '"big"', "true", "3000.5"])
def test_a_bad_size_is_named_and_the_usual_one_is_used(hook, fill, home, run, value):
    fill(10, 90)
    home.config.write_text(f"[briefing]\nsize = {value}\n")
    assert 7500 < len(hook("SessionStart").encode()) < 8000
    problem = "briefing.size should be a number from 2000 to 10000"
    assert problem in (home.root / "hooks.log").read_text()
    assert f"line 2: {problem}" in run("list", code=1).output


def test_a_gist_has_the_rules_own_words_and_keeps_a_ban_above_it(run, shop, curator):
    (shop / "AGENTS.md").write_text(
        "# Shop\n\n## Working on the storefront and its services\n\n### Testing\n\n"
        "- Run **all** tests under `src/**/*.py` first.\n\n"
        "## Things that you must never do in this repository\n\n### Git\n\n"
        "- Push to the main branch.\n"
    )
    run("import", shop / "AGENTS.md", "--yes")
    assert [gist_of(memory) for memory in curator.read().memories.values()] == [
        "Testing: Run all tests under `src/**/*.py` first.",
        "Things that you must never do in this repository: Push to the main branch.",
    ]


def test_a_gist_that_was_changed_by_hand_is_not_served(hook, fill, home):
    memory = fill(0, 10)[0]
    file = home.curated / memory.project_id / "memories.json"
    document = json.loads(file.read_text())
    document["memories"][0]["gist"] = "Unreviewed"
    file.write_text(json.dumps(document))
    assert "Unreviewed" not in hook("SessionStart")
