import json
from pathlib import Path

import pytest

from tests.support.fakes import github_token
from tests.support.looking import contents, files_holding

CLAUDE = """# CLAUDE.md

This file provides guidance to Claude Code when working in this repository.

@docs/style.md
@../outside.md

## Testing

- Always run the tests first.
  - Even for docs.
- Postgres is on 5433. <!-- ask ops -->

Start it like this:

```sh
# not a heading

- make db @docs/secret.md
```

### Release

1. Tag.
2. Push.

When you touch billing:
* Never round twice in one calculation.
* Amounts are whole minor units here.

Supported:
- Linux
- macOS

<!-- A note to people. -->

| Command | Does |
|---|---|
| `make` | Builds |
"""
RULES = {
    "Testing: Always run the tests first.\n- Even for docs.": "directive",
    "Testing: Postgres is on 5433.": "fact",
    "Testing: Start it like this:\n```sh\n# not a heading\n\n- make db @docs/secret.md\n```": "fact",
    "Testing › Release:\n1. Tag.\n2. Push.": "procedure",
    "Testing › Release: When you touch billing:\nNever round twice in one calculation.": "directive",
    "Testing › Release: When you touch billing:\nAmounts are whole minor units here.": "fact",
    "Testing › Release: Supported:\n- Linux\n- macOS": "fact",
    "Testing › Release:\n| Command | Does |\n|---|---|\n| `make` | Builds |": "fact",
    "Style: Use tabs.": "directive",
}


@pytest.fixture(autouse=True)
def _in_the_shop(shop, monkeypatch):
    monkeypatch.chdir(shop)


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n")])
def test_each_rule_is_one_memory(shop, put, imported, encoding, newline):
    put(
        {
            "docs/style.md": "# Style\nUse tabs.\n\n@../CLAUDE.md",
            "docs/secret.md": "No.",
            "../outside.md": "No.",
        },
        shop,
    )
    (shop / "CLAUDE.md").write_text(CLAUDE, encoding, newline=newline)
    (shop / "AGENTS.md").symlink_to("CLAUDE.md")
    (shop / "GEMINI.md").symlink_to("../outside.md")
    memories = imported()
    assert {text: memory["kind"] for text, memory in memories.items()} == RULES
    assert {memory["project"] for memory in memories.values()} == {"shop"}


@pytest.mark.parametrize(
    ("written", "rules"),
    [
        ("**Don't**\n- Mock the database in tests", ["**Don't**\nMock the database in tests"]),
        (
            "Avoid these.\n\n- Default exports in modules",
            ["Avoid these.\nDefault exports in modules"],
        ),
        ("## Git\n### NEVER push to main\n### Other\n", ["Git: NEVER push to main"]),
        ("This file provides guidance to Claude Code (claude.ai/code). Ask first.", ["Ask first."]),
        ("- @tanstack/react-query\n- [x]\u00a0Done", ["@tanstack/react-query", "[x] Done"]),
        ("## Editing CHANGELOG.md\nNever by hand.", ["Editing CHANGELOG.md: Never by hand."]),
        ("- Keep `<!-- x -->` there <!-- why -->", ["Keep `<!-- x -->` there"]),
        ("1. Build:\n```\nmake\n```\n2. Tag.", ["1. Build:\n```\nmake\n```\n2. Tag."]),
    ],
)
def test_no_rule_is_lost_or_turned_around(shop, put, imported, written, rules):
    assert list(imported(put({"AGENTS.md": written}, shop))) == rules


def test_what_was_kept_from_the_team_is_not_exported(shop, put, run):
    put({"CLAUDE.local.md": "I am away on Fridays.", "GEMINI.md": "Use pnpm."}, shop)
    run("import", "--yes")
    run("approve", "--all")
    assert "Left out 1 personal memory" in run("export", "agents-md").stderr
    assert "Fridays" not in (shop / "AGENTS.md").read_text()


def test_paths_and_places_are_kept(shop, put, imported):
    put(
        {
            ".claude/CLAUDE.md": "Be brief.",
            ".gemini/GEMINI.md": "## Gemini Added Memories\n- I like tea.",
        }
    )
    rules = {
        ".claude/rules/api.md": '---\npaths:\n  - "src/api/**/*.{ts,tsx}"\n---\nValidate input.',
        ".claude/rules/deep/sql.md": "---\npaths: *.sql, db/**\nnot yaml at all\n---\nNo stars.",
        "web/AGENTS.md": "Use hooks.",
        "PROGRESS.md": "# Progress\n## Completed\n- Cart\n## Next step\nTax",
    }
    put(rules, shop)
    assert {text[:12]: (m["scope"], m["files"]) for text, m in imported().items()} == {
        "Be brief.": ("global", []),
        "I like tea.": ("global", []),
        "Validate inp": ("project", ["src/api/**/*.{ts,tsx}"]),
        "No stars.": ("project", ["*.sql", "db/**"]),
        "Use hooks.": ("project", ["web"]),
        "# Progress\n#": ("project", []),
    }


def test_counts_come_first_and_the_files_are_only_read(shop, put, run, home):
    token = github_token()
    put({"AGENTS.md": f"- Use pnpm here.\n- The token is {token}."}, shop)
    before = contents(shop)
    assert run("import", code=1).stdout == "Instruction files: 2 memories in 1 file\n"
    assert not home.store.exists()
    run("import", "--yes")
    assert contents(shop) == before
    assert files_holding(home.root, token[:24]) == []


def test_a_second_import_brings_only_changes_and_never_our_own(shop, put, run):
    put({"AGENTS.md": "- Use pnpm.\n- Use tabs.\n"}, shop)
    run("import", "--yes")
    first, second = (memory["id"] for memory in json.loads(run("list", "--json").stdout))
    assert "Codex still loads the original" in run("show", second).stdout
    run("edit", first, "--text", "Use pnpm 9.")
    run("approve", "--all")
    for target in ("agents-md", "claude-md", "claude-rules"):
        run("export", target)
    assert "nothing new" in run("import").stderr
    (shop / "AGENTS.md").write_text(
        (shop / "AGENTS.md").read_text().replace("- Use tabs.\n", "- Use spaces.\n", 1)
    )
    assert "Imported 1 memory" in run("import", shop).stderr
    assert "still loads" not in run("show", second).stdout


def test_a_bad_file_is_named_and_holds_up_nothing(shop, put, run):
    put(
        {
            "CLAUDE.md": "- Fine.\n- " + "long " * 9000,
            "picture.png": "x",
            "big.md": "- a\n" * 60_000,
        },
        shop,
    )
    (shop / "AGENTS.md").write_bytes(b"\0\1\2" * 99)
    said = run(
        "import", "CLAUDE.md", "AGENTS.md", "picture.png", "gone.md", "big.md", code=1
    ).stderr
    for words in (
        "the limit is 32 KB",
        "AGENTS.md: is not a text",
        "png: is not Markdown",
        "gone.md: does not exist",
        "big.md: is too long",
        "Imported 1",
    ):
        assert words in said
    assert not Path("gone.md").exists()


def test_other_tools_files_are_found(shop, put, imported):
    files = {
        ".cursor/rules/ui.mdc": "---\nglobs: app/**\nalwaysApply: true\n---\nUse the tokens.",
        ".cursor/rules/go.mdc": "---\nglobs:\n  - **/*.go  # backend\n---\nWrap errors.",
        ".github/copilot-instructions.md": "Add a test.",
        ".github/instructions/all.instructions.md": '---\napplyTo: "**"\n---\nBe brief.',
        "memory-bank/techContext.md": "# Tech\n## API\nThe API is in Go.\n\nJobs are in Redis.",
    }
    put(files, shop)
    assert {text: memory["files"] for text, memory in imported().items()} == {
        "Use the tokens.": [],
        "Wrap errors.": ["**/*.go"],
        "Add a test.": [],
        "Be brief.": [],
        "Tech › API: The API is in Go.\n\nJobs are in Redis.": [],
    }


@pytest.mark.parametrize(
    ("heading", "files"),
    [
        ("Frontend (apps/web)", ["apps/web"]),
        ("`api`", ["api"]),
        ("Tests in `jobs/**/*.py`", ["jobs/**/*.py"]),
        ("`*.sql` files", ["**/*.sql"]),
        ("`web/`", ["**/web/**"]),
        ("CI/CD and Node.js", []),
        ("The api", []),
        ("Outside `apps/web`", []),
    ],
)
def test_a_heading_that_names_a_path_gives_the_files(shop, put, imported, heading, files):
    put(
        {"apps/web/a.ts": "", "api/a.go": "", "AGENTS.md": f"## {heading}\n### Style\nBe brief."},
        shop,
    )
    assert [memory["files"] for memory in imported().values()] == [files]


def test_an_imported_file_is_as_private_or_as_global_as_what_imports_it(shop, put, run, imported):
    put({".claude/CLAUDE.md": "@~/dotfiles/git.md", "dotfiles/git.md": "Sign commits."})
    put({"dotfiles/lang/go.md": "Run gofmt.", ".claude/rules/empty.md": ""})
    (Path.home() / ".claude/rules/lang").symlink_to(Path.home() / "dotfiles/lang")
    put({"CLAUDE.local.md": "@me.md @team.md", "GEMINI.md": "@team.md"}, shop)
    put({"me.md": "I am away in March.", "team.md": "We ship on Mondays."}, shop)
    memories = imported()
    assert memories["Sign commits."]["scope"] == memories["Run gofmt."]["scope"] == "global"
    run("approve", "--all")
    run("export", "agents-md")
    exported = (shop / "AGENTS.md").read_text()
    assert ("Mondays" in exported, "March" in exported) == (True, False)


def test_what_is_passed_over_is_named_until_it_is_imported(shop, put, run):
    files = {
        "CLAUDE.md": "@README.md @style.md @package.json @../outside.md",
        "README.md": "\n\n".join(f"Feature {number} is fast." for number in range(30)),
        "style.md": "\n".join(f"- Keep module {number} small." for number in range(30)),
        "package.json": "{}",
        "../outside.md": "Be brief.",
        "../AGENTS.md": "Sign commits.",
    }
    put(files, shop)
    result = run("import", "--yes")
    assert result.stdout == "Instruction files: 30 memories in 1 file\n"
    for name in ("README.md", "package.json", "outside.md", "AGENTS.md"):
        assert f"{name}: " in result.stderr
    assert "Imported 30" in run("import", "README.md").stderr
    assert "README.md" not in run("import").stderr


@pytest.mark.parametrize("newest_first", [True, False])
def test_a_long_progress_file_keeps_the_present_and_its_next_step(shop, put, run, newest_first):
    log = [f"## Session {number}\n\n- {'Tidied a module. ' * 9}\n" for number in range(300)]
    entries = "\n".join(reversed(log) if newest_first else log)
    put(
        {"PROGRESS.md": f"# Shop\n\n{entries}\n## 🎯 What's next (v2)\n\nWire the webhook.\n"}, shop
    )
    assert "Passed over part of" in run("import", "--yes").stderr
    [note] = json.loads(run("list", "--json").stdout)
    assert ("Session 299" in note["text"], "Session 7\n" in note["text"]) == (True, False)
    run("approve", "--all")
    assert "Wire the webhook." in run("recall").stdout


@pytest.mark.parametrize(
    ("names", "files"),
    [
        (["admin/AGENTS.md", "admin/CLAUDE.md", "web/AGENTS.md"], ["admin", "web"]),
        ([".apps/AGENTS.md", "AGENTS.md"], []),
        (["AGENTS.md", "web/AGENTS.md"], []),
    ],
)
def test_a_rule_in_several_files_applies_wherever_one_does(shop, put, imported, names, files):
    put(dict.fromkeys(names, "Never round twice.\n"), shop)
    assert imported(*(shop / name for name in names))["Never round twice."]["files"] == files


def test_a_rule_in_several_files_is_counted_once(shop, put, run):
    put(dict.fromkeys(("AGENTS.md", "CLAUDE.md"), "- Never round twice.\n- Use tabs.\n"), shop)
    result = run("import", shop)
    assert "2 memories in 2 files, not counting 2 repeats" in result.stdout
    assert result.stderr.strip().endswith("Imported 2 memories for review.")


def test_the_instructions_of_an_example_are_passed_over(shop, put, run):
    files = {"examples/AGENTS.md": "Keep examples short.", "examples/cafe/AGENTS.md": "Say hello."}
    put(files | {"tests/fixtures/bar/CLAUDE.md": "Say goodbye."}, shop)
    result = run("import", "--yes")
    assert result.stdout == "Instruction files: 1 memory in 1 file\n"
    assert (result.stderr.count("Passed over"), "like 1 other." in result.stderr) == (1, True)
    assert "cafe/AGENTS.md: it seems to be part of an example" in result.stderr
    assert "Imported 1" in run("import", "examples/cafe/AGENTS.md").stderr
