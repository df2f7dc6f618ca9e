import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curator.formats.rules.classifier import kind_of, kinds_of
from curator.formats.rules.document import Document
from tests.support.rules import rules_in

PUSH = "Push to the main branch"


def texts(markdown):
    return [rule.text for rule in rules_in(markdown)]


@pytest.mark.parametrize(
    ("markdown", "prohibition"),
    [
        (f"# What you must never do\n## Git\n- {PUSH}", "never"),
        (f"# CLAUDE.md - never do this\n## Git\n- {PUSH}", "never"),
        (f"# Shop\n# Forbidden\n## Git\n- {PUSH}", "Forbidden"),
        (f"None of this is allowed here.\n\n- {PUSH}", "None of"),
        (f"Agents may not\n\n- {PUSH}", "may not"),
        (f"Do not do these:\n- Skip the slow tests\n\n```\nx\n```\n\n- {PUSH}", "Do not"),
        (
            f"## Git\nAvoid all of the following.\n### History\nA note.\n#### Main\n- {PUSH}",
            "Avoid",
        ),
        (f"**Do:**\n- Write small commits\n**Don't:**\n- {PUSH}", "Don't"),
        (f"Do:\n- Write small commits\nDon't:\n- {PUSH}", "Don't"),
        (f"- **Always:**\n- Write small commits\n- **Never:**\n- {PUSH}", "Never"),
        (f"- {PUSH}\n- Skip the slow tests\n\nNone of the above is allowed.", "None of"),
        (f"Never do these:\n\n**Data**\n- Drop a table\n\n**Git**\n- {PUSH}", "Never"),
        (f"Never do these:\n\n---\n\n- {PUSH}", "Never"),
        (
            f"The following are forbidden.\n\nThey broke the shop. Twice. Badly.\n\n- {PUSH}",
            "forbidden",
        ),
        (f"Do not do the following:\n\nSkip the slow tests.\n\n{PUSH}.", "Do not"),
        (f"**Never:**\n\nSkip the slow tests.\n\n{PUSH}.", "Never"),
        (f"<never>\n- {PUSH}\n</never>", "never"),
        (f"## Prohibited\n1. Skip the slow tests\n2. {PUSH}", "Prohibited"),
        (f"以下は禁止です。\n\n- {PUSH}", "禁止"),
    ],
)
def test_a_prohibition_stays_with_what_it_forbids(markdown, prohibition):
    [rule] = [text for text in texts(markdown) if PUSH in text]
    assert prohibition in rule


@pytest.mark.parametrize(
    "above",
    [
        "**Never:**\n- Skip the slow tests\n\n",
        "**Don't**\n- Skip the slow tests\n\n---\n\n- ",
        "Never commit secrets.\n\n- ",
        "Avoid these: tabs, and long lines.\n\n- ",
        "<never>\n- Skip the slow tests\n</never>\n- ",
    ],
)
def test_a_prohibition_does_not_reach_further(above):
    assert texts(f"{above}Write small commits.")[-1] == "Write small commits."


def test_items_keep_their_bold_line():
    markdown = "**API** (Go)\n\nIt is old.\n\n- Indent with tabs\n\n**Web**\n- Indent with spaces"
    assert texts(markdown)[-2:] == ["**API** (Go)\nIndent with tabs", "**Web**\nIndent with spaces"]


@pytest.mark.parametrize(
    "markdown",
    [
        "Do not change prices without:\n- Running the backtest again\n- Telling the finance team",
        "- `api/`: the server\n- `web/`: the shop\n- `db/`: migrations",
        "Retry once.\n\n**Why:** the gateway charges for each call.",
        "Build first.\n\n**Why this matters:**\n- Broken types show early\n- Deploys rarely fail",
        "- Call `next_job` to get some work.\n- Respects the order of the queue",
        "- Use the cache if it is warm.\n- Otherwise ask the database.",
        "Wrap errors.\n\n**Example:**\n```go\nreturn wrap(err)\n```",
        "Index the users:\n```\nby_id = index(users)\n```\n\nThe lookup is then constant.",
        "1. **Build**\n- Run the compiler\n2. **Ship**\n- Upload the image",
    ],
)
def test_what_only_makes_sense_together_is_one_rule(markdown):
    assert [text.removeprefix("- ") for text in texts(markdown)] == [markdown.removeprefix("- ")]


@pytest.mark.parametrize(
    ("markdown", "rules"),
    [
        ("- Use pnpm\n- Use tabs\n- Ask first", ["Use pnpm", "Use tabs", "Ask first"]),
        ("1. Never guess.\n2. Always ask.", ["Never guess.", "Always ask."]),
        ("---\n**TEAM**\nNever guess.\n---\n- Use make.", ["**TEAM**\nNever guess.", "Use make."]),
        ("---\nWARNING: never guess.\n---\n- Use make.", ["WARNING: never guess.", "Use make."]),
        ("## Gemini Added Memories\n- Tea\n- Vim\n- Go", ["Tea", "Vim", "Go"]),
    ],
)
def test_rules_that_stand_alone_stay_apart(markdown, rules):
    assert texts(markdown) == rules


@pytest.mark.parametrize(
    "markdown",
    [
        "- [Setup](#setup)\n- [Tests](#tests)",
        "# Shop\nRules and best practices for the shop's backend.",
        "*Last updated: 2025-03-01*",
        "[![CI](ci.svg)](https://example.org)",
        "_Add your build commands here_\n```\n# make\n```",
        "<claude-mem-context>\n# Recent\n\n*Nothing*\n</claude-mem-context>",
        "## Parts\nThere are two:\n### One\n### Two",
        "---\npermalink: a\n---\n\n---\nname: b\n---",
    ],
)
def test_what_says_nothing_gives_no_rule(markdown):
    assert texts(markdown) == []


@pytest.mark.parametrize(
    ("markdown", "kind"),
    [
        ("## Prohibited\n- Separate scripts for each app", "directive"),
        ("## Naming\n- Files in kebab-case", "directive"),
        ("## Guidelines\n### Layout\nThe API is in `api/`.", "fact"),
        ("1. **Cart**: holds an order\n2. **Ledger**: records payments", "fact"),
        ("1. Tag the commit.\n2. Push the tag.", "procedure"),
        ("A bad report:\n```\n1. Open it\n2. Run it\n```", "fact"),
        ("It is a queue. Jobs are rows. Workers poll. Each has a lease. Do not share one.", "fact"),
        ("## 2. Keep functions small\nLong ones hide bugs.", "directive"),
        ("## Use cases\nShops sell things.", "fact"),
        ("Before committing, ensure:\n1. Code is formatted\n2. Tests are green", "directive"),
        ("For deploys, see docs/deploy.md.", "reference"),
        ("## Rules\n### Folder structure\n```\napi/\nweb/\n```", "fact"),
        ("## Conventions\n**Framework**: pytest", "fact"),
        ("## Code style\n```bash\nmake lint\n```", "fact"),
        ("## Features\n- Export any invoice to PDF", "fact"),
        ("**Completed:**\n- Switch to the new gateway\n- Store seven days of rates", "fact"),
        ("## Never build\n### Features\n- Export to PDF", "directive"),
        ("When adding an endpoint:\n- **Location**: beside the other handlers", "directive"),
        ("## Features\n- Never remove an export format", "directive"),
        ("- **Main**: windows\n- **Bridge**: secure channel\n- **View**: the canvas", "fact"),
        ("Before committing:\n- `make lint`\n- `make test`", "directive"),
        ("Goal: a shop.\nNext: payments.", "fact"),
    ],
)
def test_kinds(markdown, kind):
    assert [kind_of(rule) for rule in rules_in(markdown)] == [kind]


def form(name):
    return f"## {name}\n- **Tool:** `{name}`\n- **Advice:** Run it after you have made a backup.\n"


def test_sections_that_fill_in_the_same_form_are_one_rule_each():
    names = ["load", "dump", "wipe"]
    rules = rules_in("".join(map(form, names)))
    assert [f"## {rule.headings[0]}\n{rule.words}\n" for rule in rules] == list(map(form, names))


def test_rules_that_only_share_a_label_or_two_stay_apart():
    others = "- Use tabs here.\n- Ask first here.\n- Keep it short here.\n"
    assert len(rules_in("".join(form(name) + others for name in ("load", "dump", "wipe")))) == 15


def test_a_phrase_in_a_list_of_orders_is_an_order():
    rules = rules_in(
        "- Mock nothing.\n- Keep tests short.\n- Fixtures for data\n- Run the suite.\n- CI is slow."
    )
    assert kinds_of(rules) == [*["directive"] * 4, "fact"]


def test_imports_come_with_their_lines():
    markdown = "See\n@a.md and `@b.md`.\n\n```\n@c.md\n```\n- @my\\ d.md <!-- @e.md -->"
    assert Document(markdown).import_lines() == [("a.md", 2), ("my d.md", 7)]


SHAPES = (
    "# {}",
    "### {}",
    "**{}**",
    "**Never {}:**",
    "Avoid these {}:",
    "Use {}.",
    "These are {}.",
    "- Use {}.",
    "- **{}:**",
    "  - It is {}.",
    "1. Never {}.",
    "2. Run {}.",
    "```\n{}\n```",
    "| {} |\n|---|",
    "---",
    "",
    "",
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(SHAPES), max_size=12))
def test_no_statement_is_lost_and_no_two_rules_share_a_line(shapes):
    markdown = "\n".join(["Start.", "", *(each.format(f"w{n}x") for n, each in enumerate(shapes))])
    rules = rules_in(markdown)
    numbers = [number for rule in rules for number in rule.lines.numbers]
    assert len(numbers) == len(set(numbers))
    said = "\n".join(rule.text for rule in rules)
    statements = [f"w{n}x" for n, shape in enumerate(shapes) if shape.endswith((".", "```"))]
    assert [word for word in statements if word not in said] == []
