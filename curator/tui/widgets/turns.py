"""Draws the turns of a session, on the card and in the session view."""

import re
from collections.abc import Sequence

from textual.content import Content

from curator.guard.hidden import visible
from curator.memory.excerpt import Role
from curator.memory.quotes import span_of
from curator.tui import themes
from curator.tui.widgets.text import highlighted, plain, wrapped

QUOTE = f"italic {themes.CURSOR}"
MATCH = "reverse"
HIGHLIGHT = plain("◆", "$text-accent")
_LABELS = {Role.COMMAND: "run", Role.CONTEXT: "note"}
_LABEL_WIDTH = 6
GUTTER = _LABEL_WIDTH + 1


def turn_lines(
    role: Role, text: Content, width: int, *, failed: bool | None = None, is_cited: bool = False
) -> list[Content]:
    """A turn after its speaker. A bar marks the one that is cited."""
    bar = plain("▎" if is_cited else " ", themes.KEY)
    return wrapped(text, width, bar + speaker(role, failed, is_cited), bar + " " * _LABEL_WIDTH)


def speaker(role: Role, failed: bool | None = None, is_cited: bool = False) -> Content:
    """Who a turn is from, padded to a column."""
    label = _LABELS.get(role, role.value)
    style = "bold" if is_cited else themes.MUTED
    if role is Role.USER:
        style = f"bold {themes.GOOD}"
    elif role is Role.COMMAND and failed:
        label = "fails"
        style = themes.BAD
    return plain(f"{label:<{_LABEL_WIDTH}}", style)


def with_quote(text: str, quote: str | None) -> Content:
    content = highlighted(text)
    span = span_of(content.plain, visible(quote)) if quote else None
    return content.stylize(QUOTE, *span) if span else content


def with_matches(content: Content, words: Sequence[str]) -> Content:
    pattern = re.compile("|".join(map(re.escape, words)), re.IGNORECASE)
    return content.highlight_regex(pattern, style=MATCH) if words else content


def first_line_with(style: str, lines: list[Content]) -> int:
    """The index of the first line that has something in that style, or else 0."""
    for index, line in enumerate(lines):
        if any(span.style == style for span in line.spans):
            return index
    return 0
