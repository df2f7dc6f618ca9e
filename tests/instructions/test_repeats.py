"""An agent gets each rule once, however many files and exports could bring it."""

import json

import pytest

from curator.agents.folder_names import dashed
from curator.formats.instruction_lines import InstructionLines

RULES = """\
# Shop

## Testing

- Keep each test under a second.
- The fixtures live in `tests/data`.

Never do these:

- Mock the payment gateway in a test.
- Share a database between two tests.
"""


@pytest.fixture(autouse=True)
def _in_the_shop(shop, monkeypatch):
    monkeypatch.chdir(shop)


@pytest.fixture
def imported(shop, run):
    def imported(name, text=RULES):
        (shop / name).parent.mkdir(parents=True, exist_ok=True)
        (shop / name).write_text(text)
        run("import", name)
        run("approve", "--all", "--yes")

    return imported


@pytest.mark.parametrize(
    ("text", "is_said"),
    [
        ("Testing: Keep each test under a second.", True),
        ("keep each test under a second", True),
        ("Testing: Never do these:\nShare a database between two tests.", True),
        ("Testing: Keep each test under a [masked].", True),
        ("Keep each test", False),
        ("Benchmarks: Keep each test under a second.", False),
        ("Testing: Keep each test under a second.\nUnless it is marked slow.", False),
        ("[masked]", False),
    ],
)
def test_a_file_says_a_memory_only_in_whole_lines(text, is_said):
    assert InstructionLines([RULES.replace("\n", "\r\n")]).include(text) is is_said


def test_a_rule_that_the_agent_imports_is_not_exported_beside_it(run, shop, imported):
    (shop / "CLAUDE.md").write_text("@docs/rules.md\n")
    imported("docs/rules.md")
    assert "Left out 4 memories that rules.md says" in run("export", "claude-rules").stderr
    assert not (shop / ".claude").exists()
    run("export", "gemini-md")
    assert "under a second" in (shop / "GEMINI.md").read_text()


def test_two_exports_for_one_agent_hold_a_memory_once(run, shop):
    run("add", "Deploy to gimli.", "--approve")
    run("export", "claude-rules")
    run("export", "claude-md")
    run("add", "Use pnpm.", "--approve")
    assert "Use pnpm." in (shop / "CLAUDE.md").read_text()
    assert not (shop / ".claude").exists()
    run("export", "claude-md", "--remove")
    assert "Use pnpm." in (shop / ".claude/rules/memcurator/facts.md").read_text()


def test_a_shared_heading_and_lead_are_written_once(run, shop, imported, hook):
    imported("CLAUDE.md")
    run("export", "agents-md")
    text = (shop / "AGENTS.md").read_text()
    assert (text.count("Testing"), text.count("Never do these")) == (1, 1)
    assert text.index("fixtures") < text.index("Never do these") < text.index("Mock the")
    assert "gateway" not in hook("SessionStart", "codex")
    run("add", "Use pnpm.", "--approve")
    assert json.loads(run("list", "--status", "pending", "--json").stdout) == []


def test_a_hand_edit_under_a_shared_lead_keeps_its_meaning(run, shop, imported):
    imported("CLAUDE.md")
    run("export", "agents-md")
    file = shop / "AGENTS.md"
    file.write_text(file.read_text().replace("payment gateway", "clock"))
    run("sync")
    (edit,) = json.loads(run("list", "--status", "pending", "--json").stdout)
    assert edit["text"] == "Testing: Never do these:\nMock the clock in a test."
    assert len(edit["absorbs"]) == 1


def test_a_hook_sends_no_rule_that_its_agent_loads(run, shop, imported, hook):
    (shop / "CLAUDE.md").write_text("@docs/rules.md\n")
    imported("docs/rules.md")
    prompt = "should I mock the payment gateway in this test"
    assert "gateway" not in hook("SessionStart") + hook("UserPromptSubmit", prompt=prompt)
    assert "gateway" in hook("SessionStart", "codex")
    (shop / "CLAUDE.md").write_text("Nothing.\n")
    assert "gateway" in hook("SessionStart")


@pytest.mark.parametrize(
    ("name", "front_matter"),
    [("api/CLAUDE.md", ""), (".claude/rules/api.md", "---\npaths: api/**\n---\n")],
)
def test_a_hook_leaves_a_scoped_rule_to_the_file_that_has_it(imported, hook, name, front_matter):
    imported(name, f"{front_matter}- Always version each route.\n")
    touch = {"tool_input": {"file_path": "api/routes.py"}}
    assert "each route" not in hook("SessionStart") + hook("PostToolUse", **touch)
    assert "each route" in hook("PostToolUse", "codex", **touch)


def test_a_hook_sends_nothing_from_the_agents_own_memory_index(
    run, shop, tmp_path, imported, hook, monkeypatch
):
    index = tmp_path / "user/.claude/projects" / dashed(shop) / "memory/MEMORY.md"
    imported(index, "- Always answer in English.\n")
    assert "English" not in hook("SessionStart")
    monkeypatch.setenv("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1")
    assert "English" in hook("SessionStart")
