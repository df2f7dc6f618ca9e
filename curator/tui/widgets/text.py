"""Builds lines of styled text. All outside text enters through `plain`, and so is never markup."""

import math
import re
from collections.abc import Iterable
from functools import lru_cache

from rich.cells import cell_len
from textual.content import Content

from curator.guard.hidden import visible
from curator.guard.spans import MARKER
from curator.memory import kinds
from curator.memory.model import Kind
from curator.tui import themes

BLANK = Content("")
_PLACEHOLDER = re.compile(r"⟨U\+[0-9A-F]+⟩|[\u2400-\u241f]")
_CODE = re.compile(r"`[^`\n]+`")


@lru_cache(maxsize=1024)
def plain(text: str, style: str = "") -> Content:
    return Content.styled(visible(text).expandtabs(4), style)


def highlighted(text: str) -> Content:
    """Outside text, with its code spans, masks and hidden characters in colour."""
    return with_alerts(plain(text).highlight_regex(_CODE, style=themes.CODE))


def with_alerts(content: Content) -> Content:
    """The content with its masks and hidden characters in colour."""
    content = content.highlight_regex(MARKER, style=themes.ALERT)
    return content.highlight_regex(_PLACEHOLDER, style=f"bold {themes.BAD}")


def kind_label(kind: Kind) -> Content:
    """A kind's short name, in its colour and padded to a column."""
    return plain(f"{kinds.SHORT_NAMES[kind]:<5}", themes.KINDS[kind])


def joined(parts: Iterable[Content], gap: str = " · ") -> Content:
    return plain(gap, themes.MUTED).join(parts)


def fitted(content: Content, width: int) -> Content:
    """Cut or padded to exactly `width` cells."""
    return content.truncate(max(0, width), ellipsis=True, pad=True)


def spread(left: Content, right: Content, width: int) -> Content:
    """One line with something at each end. The left is cut if they do not fit."""
    return fitted(left, width - right.cell_length) + right


def wrapped(
    content: Content, width: int, first: Content = BLANK, rest: Content | None = None
) -> list[Content]:
    """Lines that fit, after a prefix: `first` on the first, and `rest` or spaces on the others."""
    rest = Content(" " * first.cell_length) if rest is None else rest
    room = max(4, width - first.cell_length)
    fits = content.cell_length <= room and "\n" not in content.plain
    lines = [content] if fits else content.wrap(room)
    if not first:
        return lines
    return [(rest if index else first) + line for index, line in enumerate(lines)]


def labelled(
    label: str, value: Content, width: int, column: int, style: str = themes.MUTED
) -> list[Content]:
    return wrapped(value, width, plain(label + " " * max(1, column - cell_len(label)), style))


def warning_lines(warning: str, width: int, sign: str = "!") -> list[Content]:
    return wrapped(plain(warning, themes.WARNING), width, plain(f"{sign} ", themes.ALERT))


@lru_cache(maxsize=64)
def key_hints(*hints: tuple[str, str]) -> Content:
    return joined(
        (plain(key, themes.KEY) + plain(f" {label}", themes.MUTED) for key, label in hints), "  "
    )


def meter(share: float, length: int, style: str) -> Content:
    filled = min(length, math.ceil(share * length))
    return plain("━" * filled, style) + plain("┄" * (length - filled), themes.FAINT)


def changed_lines(difference: Iterable[str], width: int) -> list[Content]:
    """The added and removed lines of a unified diff."""
    lines = []
    for line in difference:
        sign, text = line[:1], line[1:]
        if sign in ("+", "-"):
            style = themes.GOOD if sign == "+" else themes.BAD
            lines += wrapped(plain(text, style), width, plain(f"{sign} ", themes.MUTED))
    return lines
