import re

import pytest

from curator.agents.sessions import open_transcript
from curator.capture.distillers.distiller import DistillJob
from curator.capture.distillers.rules import RulesDistiller
from curator.instructions.known_rules import KnownRules
from curator.memory import kinds
from tests.support.transcripts import Conversation, agent, edit, plan, run, user

NOT_FOUND = "sh: 1: it: not found"


@pytest.fixture
def distil(tmp_path):
    def distil(*turns):
        transcript = open_transcript(Conversation(list(turns)).write(tmp_path / "a.jsonl"))
        (portion,) = RulesDistiller().distil(DistillJob(transcript.turns, 1, [], str))
        return [(finding.kind, finding.text) for finding in portion.findings]

    return distil


@pytest.mark.parametrize(
    ("said", "kind", "text"),
    [
        (
            "Fix the menu. From now on, write commit messages in English please",
            "directive",
            "Write commit messages in English.",
        ),
        ("ok and never push to main", "directive", "Never push to main."),
        (
            "No, we use pnpm here. pnpm keeps the workspace linked. Try again.",
            "directive",
            "We use pnpm here. pnpm keeps the workspace linked.",
        ),
        ("no, use pathlib instead of os.path", "directive", "Use pathlib instead of os.path."),
        ("I prefer small commits", "directive", "I prefer small commits."),
        (
            "Whenever you add a route, update the sitemap.",
            "directive",
            "Whenever you add a route, update the sitemap.",
        ),
        ("dont put emojis in commit messages", "directive", "Don't put emojis in commit messages."),
        (
            "We chose Vite because builds were too slow before",
            "decision",
            "Decision: We chose Vite.\nReason: builds were too slow before.",
        ),
        (
            "Never push to main. Except for hotfixes.",
            "directive",
            "Never push to main. Except for hotfixes.",
        ),
        (
            "No, we use pnpm here. npm breaks links.",
            "directive",
            "We use pnpm here. npm breaks links.",
        ),
        ("use uv instead of pip in this repo", "directive", "Use uv instead of pip in this repo."),
        (
            "Always run these first:\n- ruff check\n- pytest",
            "directive",
            "Always run these first: ruff check, pytest.",
        ),
        ("以后回复一律使用中文。", "directive", "以后回复一律使用中文。"),
        ("Remember that staging runs on port 8443.", "fact", "Staging runs on port 8443."),
        (
            "Let's go with SQLite because we have one writer.",
            "decision",
            "Decision: Go with SQLite.\nReason: We have one writer.",
        ),
        (
            "The API docs are at https://docs.example.com/v2",
            "reference",
            "The API docs are at https://docs.example.com/v2",
        ),
    ],
)
def test_what_a_user_states_for_good(distil, said, kind, text):
    assert distil(user(said)) == [(kind, text)]


@pytest.mark.parametrize(
    "said",
    [
        "let's use https://example.com/team/app as a test repo then, that's public",
        "There's a crash in this repo",
        "Avoid inventing our own.",
        "Always avoid inventing our own.",
        "Create a release script in this repository",
        "Users should be able to sort the list.",
        "12:5 error A `require()` style import is forbidden",
        "Use a switch instead of nested ifs",
        "You are a reviewer. Never edit files.",
        "Always answer briefly. " + "Check the next thing. " * 20,
        "Add a retry to the upload function.",
        "The test always fails on CI.",
        "Never mind, I fixed it.",
        "Do we always run the linter first?",
        "Never do that again.",
        "Don't commit yet.",
        "No, use the other one instead of this.",
        "Use the mock server for now, not the real one.",
        "Remember to bump the version.",
        "I remember that it used to work.",
        "Let's go with option two because it is simpler.",
        "Always use yarn. Sorry, scratch that, I meant bun.",
        "Write a prompt for my bot. It should say:\nAlways answer in French.",
        "Let's use a red button because it looks nicer.",
        "The buttons should be blue.",
        "Find all the dead code in this repo",
        "Update the docs in README.md",
        "The review is at https://example.com/team/app/pull/12",
        "Here is the log:\n```\nAlways run migrations first.\n```",
        "> Never share tokens in chat.\nIs that from our handbook?",
    ],
)
def test_what_is_not_a_memory(distil, said):
    assert distil(user(said), agent("From now on, always use tabs.")) == []


def test_a_command_that_was_run_the_wrong_way(distil):
    ((kind, text),) = distil(run("pytest -q", NOT_FOUND, 127), run("ls"), run("uv run pytest -q"))
    assert kinds.details_of(kind, text) == {
        "steps": ["Run `uv run pytest -q`."],
        "checks": [],
        "dead_ends": ["`pytest -q` fails: it: not found"],
    }


@pytest.mark.parametrize(
    ("failed", "error", "worked", "lesson"),
    [
        (
            "go vet",
            NOT_FOUND,
            "mise exec -- go vet 2>&1 | grep x",
            "Run `go` as `mise exec -- go`.",
        ),
        ("npm install", "Unsupported URL Type", "pnpm install", "Use `pnpm`, not `npm`."),
        ("npm test", "Missing script", "npm run test:js", "Use `npm run test:js`, not `npm test`."),
        ("go vet", "permission denied", "env CACHE=/c go vet", "Set `CACHE=/c` when running `go`."),
    ],
)
def test_each_remedy_gives_its_lesson(distil, failed, error, worked, lesson):
    ((_, text),) = distil(run(failed, error, 1), run(worked))
    assert text.partition("\n")[0] == lesson
    assert "grep" not in text


def test_a_command_that_needed_another_before_it(distil):
    failed = run("npm test", "Error: connect ECONNREFUSED :5433", 1)
    ((_, text),) = distil(failed, run("docker compose up -d db"), run("npm test"))
    assert text.startswith("Run `docker compose up -d db` before `npm test`.")


def test_a_command_that_needed_a_build_before_it(distil):
    failed = run("bun test", "error: Cannot find module '@shop/core'", 1)
    ((_, text),) = distil(failed, run("bun run build"), run("bun test"))
    assert text.startswith("Run `bun run build` before `bun test`.")


@pytest.mark.parametrize(
    "turns",
    [
        [run("pytest", "1 failed: assert 1 == 2", 1), run("pytest tests/test_a.py")],
        [run("pytest", "No module named menu", 1), edit("menu.py"), run("uv run pytest")],
        [run("make deploy", "connection refused", 1), run("make deploy")],
        [run("cat a.txt", "permission denied", 1), run("sudo cat a.txt")],
        [run("terraform plan", NOT_FOUND, 127), run("npm run dev")],
        [run("pytest", NOT_FOUND, 127), run("uv run pytest | tail -3", "uv: command not found")],
        [run("bun run test", "Cannot find module 'x'", 1), run("bun test src | grep pass")],
        [run("bun run test", "Cannot find module 'x'", 1), run("bun install"), run("bun run test")],
        [run("pytest", NOT_FOUND, 127), run("uv add pytest")],
    ],
    ids=["failure", "edit", "luck", "look", "unrelated", "pipe", "filter", "install", "add"],
)
def test_other_failures_are_no_procedure(distil, turns):
    assert distil(*turns) == []


def test_an_unfinished_plan_is_progress_until_it_is_finished_or_forgotten(distil):
    begun = [
        user("Can you add PDF invoices?"),
        plan(Template="completed", Fonts="in_progress", Tests="pending"),
    ]
    ((kind, text),) = distil(*begun)
    details = kinds.details_of(kind, text)
    assert (details["objective"], details["next_step"]) == ("Add PDF invoices.", "Fonts")
    assert (details["completed"], details["pending"]) == (["Template"], ["Tests"])
    assert distil(*begun, plan(Template="completed", Fonts="completed")) == []
    assert distil(*begun, *[user("Something else entirely")] * 3) == []
    assert distil(*begun, edit("fonts.py"), edit("test_fonts.py")) == []
    assert distil(*begun, plan(Fonts="completed", Run_the_linter="in_progress")) == []


def test_a_request_that_names_no_piece_of_work_is_no_objective(distil):
    steps = plan(Template="completed", Fonts="pending")
    ((kind, text),) = distil(user("Give me a PR description"), steps)
    assert kinds.details_of(kind, text)["objective"] == ""


SUMMARY = """This session is being continued from a previous conversation.

Summary:
1. Primary Request and Intent:
   The user asked to add PDF invoices to the shop. They also wanted tests.

2. Errors and fixes:
   - A font was missing.

3. Pending Tasks:
{pending}

4. Current Work:
   Editing fonts.py.

5. Optional Next Step:
   Load the bold font in `fonts.py`. The user said "go on".
"""
PENDING = """\
   - ✅ Template
   - **Embed the fonts** for:
     1. Greek
     2. Hebrew
   - Email the invoice"""


@pytest.mark.parametrize("heading", [r"\1. \2:", r"\1. **\2:**", r"## \1. \2"])
def test_a_compaction_summary_gives_a_progress_note(distil, heading):
    summary = re.sub(r"(?m)^(\d)\. (.+):$", heading, SUMMARY.format(pending=PENDING))
    assert distil(user("Give me a PR description"), user(summary), agent("Right.")) == [
        (
            "progress",
            "Objective: Add PDF invoices to the shop.\n"
            "Pending:\n- Embed the fonts for: Greek; Hebrew\n- Email the invoice\n"
            "Next step: Load the bold font in `fonts.py`.",
        )
    ]


def test_a_later_plan_takes_its_objective_from_the_summary(distil):
    summary = user(SUMMARY.format(pending=PENDING))
    ((_, text),) = distil(summary, edit("fonts.py"), plan(Fonts="completed", Email="pending"))
    assert text.startswith("Objective: Add PDF invoices to the shop.\nCompleted:\n- Fonts")


@pytest.mark.parametrize(
    ("pending", "after"),
    [
        ("   - None. Everything is merged.", []),
        ("   - Run the tests\n   - Commit and push", []),
        (PENDING, [edit("fonts.py"), edit("mail.py")]),
    ],
    ids=["nothing-left", "only-wrapping-up", "overtaken"],
)
def test_a_summary_with_no_work_left_gives_no_note(distil, pending, after):
    assert distil(user(SUMMARY.format(pending=pending)), *after) == []


@pytest.mark.parametrize(
    ("text", "is_said"),
    [
        ("Always use pnpm, never npm. It keeps links.", True),
        ("Always run the linter before committing.", True),
        ("Sign every commit.", True),
        ("Use npm, not pnpm.", False),
        ("Never run the linter before committing.", False),
        ("Tests need Postgres on port 5433.", False),
    ],
)
def test_what_instruction_files_already_say(tmp_path, text, is_said):
    (tmp_path / "more.md").write_text("Sign commits.")
    (tmp_path / "AGENTS.md").write_text(
        "# Rules\n- Use `pnpm`, not `npm`.\n- Run the linter\n  before you commit.\n\n"
        "Tests need Postgres on port 5432. See @more.md"
    )
    assert KnownRules(tmp_path, tmp_path).already_say(text) is is_said


@pytest.mark.parametrize(
    ("first", "then", "left"),
    [
        ("Remember that the bug is in the cache.", "No, I was wrong. It was DNS.", []),
        ("Never push to main. Fix the menu.", "Scratch that, pushing to main is fine.", []),
        (
            "Never push to main. Fix the menu.",
            "Never mind, fix the footer.",
            ["Never push to main."],
        ),
        ("Always use yarn.", "Use pnpm instead of yarn.", ["Use pnpm instead of yarn."]),
        (
            "Always rebase on main.",
            "Never push to main.",
            ["Always rebase on main.", "Never push to main."],
        ),
    ],
)
def test_what_is_taken_back_later_is_not_proposed(distil, first, then, left):
    assert [text for _, text in distil(user(first), agent("Right."), user(then))] == left


@pytest.mark.parametrize(
    ("rule", "then"),
    [
        ("Never commit secrets.", "Don't forget that the tests need Docker."),
        ("Never edit generated files.", "I meant it: never edit generated files!"),
        ("Never push to main.", "My mistake, the file is called utils.py."),
        ("Never push to main.", "I was wrong, the port is 8080."),
        ("Always run the linter.", "Never mind the failing test, it is flaky."),
        ("Always write tests for new code.", "Always put new tests in tests/unit, not tests/e2e."),
        ("Always use type hints.", "Always use Protocol instead of ABC for type hints."),
        ("Always use pytest.", "Always use pytest fixtures instead of pytest setup methods."),
    ],
)
def test_a_rule_outlasts_talk_that_only_sounds_like_taking_it_back(distil, rule, then):
    assert ("directive", rule) in distil(user(rule), agent("Right."), user(then))
