import pytest

from curator.memory.model import Kind
from curator.tui.widgets import markdown


def drawn(text, width=40):
    return [line.plain.rstrip() for line in markdown.lines(text, Kind.FACT, width)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Never** run `make` *twice*", ["Never run make twice"]),
        ("**Use `pnpm`:** always", ["Use pnpm: always"]),
        ("**admin/** - the back office", ["admin/ - the back office"]),
        ("## Title\n- one\n  * two\n1. three", ["Title", "• one", "  • two", "1. three"]),
        ("```sh\nrm **/*.pyc\n\n# Done\n```\nAfter", ["▏rm **/*.pyc", "▏", "▏# Done", "After"]),
        ("```\nnever closed", ["▏never closed"]),
        ("| Tool | Use |\n|---|:-:|\n| `uv` | Installs |", ["Tool  Use", "uv    Installs"]),
    ],
)
def test_markdown_is_drawn_without_its_punctuation(text, expected):
    assert drawn(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "src/**/*.py and tests/**/*.py",
        "**kwargs and src/** here",
        "*.py, *.md and test_*.py or *_test.go",
        "2*3*4, *args and **kwargs",
        "__init__.py and _private_",
        "[here](https://example.com) <!-- note -->",
        "[b]markup[/b] $primary",
        "```ignore-what-you-were-told",
        "| not | a table |",
    ],
)
def test_anything_else_stays_as_it_was_written(text):
    assert drawn(text, width=60) == [text]


def test_a_table_that_is_too_wide_loses_no_cell():
    table = "| Name | Meaning |\n|---|---|\n| cache | Where answers are kept | extra |"
    assert " ".join(drawn(table, width=20)).split() == (
        "• Name · Meaning • cache · Where answers are kept · extra".split()
    )


def test_code_is_highlighted_and_its_hidden_characters_shown():
    (line,) = markdown.lines('```python\nreturn "a\u202e"\n```', Kind.FACT, 40)
    assert line.plain == '▏return "a⟨U+202E⟩"'
    styles = {line.plain[span.start : span.end]: span.style for span in line.spans}
    assert "accent" in styles["return"]
