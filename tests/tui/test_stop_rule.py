import pytest

from curator.memory.model import Kind
from tests.support.fakes import github_token
from tests.support.transcripts import Conversation, edit, user
from tests.support.transcripts import run as ran

TOKEN = github_token()


@pytest.fixture
def rule(approved, shop, tmp_path):
    turns = [
        user("Set it up."),
        ran("cd web && npm install"),
        ran("npm install"),
        ran(f"npm login --token {TOKEN} [/bold]"),
        ran('git commit -m "npm install"'),
        edit(str(shop / "gen/api.py")),
    ]
    sessions = tmp_path / "user/.claude/projects/p"
    Conversation(turns, cwd=str(shop)).write(sessions / "ours.jsonl")
    Conversation([user("Hi."), ran("npm publish")], cwd="/gone/other").write(
        sessions / "another-project.jsonl"
    )
    return approved("Use pnpm, never npm.", kind=Kind.DIRECTIVE, cwd=shop)


async def test_one_key_shows_what_a_rule_would_have_stopped_and_sets_it(open_pane, rule, curator):
    async with open_pane() as user:
        await user.press("2", "$")
        await user.sees("It would have stopped 3 of 5 calls in 1 recent session")
        assert "2×  npm install" in user.screen
        assert "npm login --token [masked] [/bold]" in user.screen
        assert "every write" not in user.screen
        await user.press("tab", *"gen/**")
        await user.sees("a write to gen/api.py")
        await user.sees("It also refuses every write to gen/**.")
        await user.press("ctrl+s")
        await user.sees("Stops these commands and writes")
        assert "> ■ rule" in user.screen
        saved = curator.read().memories[rule.id]
        assert (saved.commands, saved.files, saved.stop) == (("npm",), ("gen/**",), True)
        await user.press("u")
    assert not curator.read().memories[rule.id].stop


async def test_the_approved_view_opens_on_a_memory_that_was_just_written(open_pane, rule, clock):
    clock.advance(minutes=1)
    async with open_pane() as user:
        await user.press("n", *"Use tabs", "ctrl+s")
        await user.press("2")
        assert user.state.current.text == "Use tabs"


async def test_a_pasted_command_line_sets_nothing(open_pane, rule, curator):
    async with open_pane() as user:
        await user.press("2")
        await user.type("$ npm test\n")
    assert curator.read().memories[rule.id] == rule


async def test_a_pattern_that_cannot_work_is_not_saved(open_pane, rule, curator):
    async with open_pane() as user:
        await user.press("2", "$")
        await user.press(*" | tail")
        await user.press("ctrl+s")
        await user.sees("is matched against")
    assert curator.read().memories[rule.id] == rule


def test_the_command_line_shows_the_same_preview(rule, run):
    said = run("edit", rule.id, "--command", "npm install", "--stop").stderr
    assert "It would have stopped 2 of 5 calls in 1 recent session:\n    2×  npm install" in said


def test_it_warns_that_a_rule_about_commands_stops_writes_to_its_files_too(rule, run):
    said = run("edit", rule.id, "--command", "npm", "--file", "web/**", "--stop").stderr
    assert "It also refuses every write to web/**." in said


def test_it_says_which_agents_cannot_be_stopped_yet(rule, run, tmp_path):
    run("install", "claude", "--yes", "--no-model")
    assert "stops nothing" not in run("edit", rule.id, "--command", "npm", "--stop").stderr
    settings = tmp_path / "user/.claude/settings.json"
    settings.write_text(settings.read_text().replace("PreToolUse", "Unused"))
    assert "stops nothing in Claude Code" in run("edit", rule.id, "--command", "yarn").stderr
    assert "Installing again would add stop rules." in run("doctor").stdout
