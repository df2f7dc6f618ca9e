import pytest

from curator.checks.wording import Wording, is_placeholder


@pytest.mark.parametrize(
    "text",
    [
        "Call `subject` first.",
        "Never guess; call `subject`.",
        "Do not use print. Call `subject`.",
        "Do not use print, call `subject`.",
        "Never merge without running `subject`.",
        "Don't forget `subject`.",
        "Use short names (e.g. `a`), and call `subject`.",
        "The no-cache build calls `subject`.",
        "Use `subject` since the old one was removed.",
        "Use the mock\nproviders to avoid real calls:\n```\nsubject()\n```",
    ],
)
def test_what_a_text_asserts(text):
    assert "subject" in Wording(text).asserted


@pytest.mark.parametrize(
    "text",
    [
        "Name them as questions, e.g. `subject`.",
        "Use verbs (such as `load` or `subject`).",
        "Give it an owner. Example:\n```python\nsubject()\n```",
        "Never call `other`, `another` or `subject`.",
        "Prefer `load` over `subject`.",
        "Use `load` instead of `subject`.",
        "**Do NOT use:**\n`subject` for this",
        "❌ `subject()`",
        "The `subject` helper has been fully removed.",
        "`subject` (deleted)",
        "See https://example.com/subject.",
    ],
)
def test_examples_bans_and_history_assert_nothing(text):
    assert "subject" not in Wording(text).asserted


def test_commands_come_from_shell_code_and_from_examples_but_not_from_bans():
    text = (
        "Never run `make wipe`. For example `CI=1 npx nx build`.\n"
        "```sh\n$ cd web && make all  # make it\n```\n```python\nmake x\n```"
    )
    assert Wording(text).commands == [["nx", "build"], ["cd", "web"], ["make", "all"]]


def test_placeholders():
    assert all(
        map(
            is_placeholder,
            ["tests/path/to/a.py", "YourModel", "src/<area>", "my_tool", "AreaNameTests"],
        )
    )
    assert not any(map(is_placeholder, ["src/myth.py", "FooterView", "db/rename.sql"]))
