"""The exports to Cursor's and Copilot's folders of rules."""

import pytest

from curator.agents import registry
from curator.agents.loading import Loader
from tests.support.looking import contents, files_holding


@pytest.fixture(autouse=True)
def _two_memories(shop, run, monkeypatch):
    monkeypatch.chdir(shop)
    run("add", "Deploy to gimli.", "--approve")
    run("add", "Pages are static.", "--file", "*.{ts,tsx}", "--file", "app/", "--approve")


@pytest.mark.parametrize(
    ("agent", "target"), [("cursor", "cursor-rules"), ("copilot", "copilot-instructions")]
)
def test_a_memory_is_loaded_always_or_with_its_files(run, shop, agent, target):
    before = contents(shop)
    run("export", target)
    run("add", "Use pnpm.", "--approve")
    files = registry.get(agent).loaded_files(Loader(shop))
    scopes = {
        words: [file.patterns for file in files if words in file.text]
        for words in ("gimli", "pnpm", "static")
    }
    assert scopes == {"gimli": [()], "pnpm": [()], "static": [("**/*.ts", "**/*.tsx", "app/**")]}
    assert "nothing new" in run("import").stderr
    run("export", target, "--remove")
    assert contents(shop) == before


def test_cursor_is_told_whether_to_apply_a_rule_always(run, shop):
    run("export", "cursor-rules")
    (always,), (scoped,) = files_holding(shop, "gimli"), files_holding(shop, "Pages are")
    assert always == shop / ".cursor/rules/memcurator-facts.mdc"
    assert always.read_text().startswith("---\nalwaysApply: true\n---\n")
    assert scoped.read_text().startswith(
        "---\nglobs: **/*.ts,**/*.tsx,app/**\nalwaysApply: false\n"
    )


@pytest.mark.parametrize("other", ["agents-md", "claude-md", "claude-rules", "gemini-md"])
def test_copilot_is_not_given_what_it_reads_in_another_export(run, shop, other):
    run("export", "copilot-instructions")
    run("export", other)
    run("add", "Use pnpm.", "--approve")
    assert [len(files_holding(shop, words)) for words in ("gimli", "use pnpm")] == [1, 1]
    run("export", other, "--remove")
    assert files_holding(shop, "gimli") == [
        shop / ".github/instructions/memcurator-facts.instructions.md"
    ]
