"""Lays out one turn of an open session, passage by passage."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from textual.content import Content

from curator.base.words import count, shorten
from curator.memory.excerpt import Role
from curator.sessions import passages
from curator.transcripts.turn import Turn
from curator.tui import themes
from curator.tui.widgets.text import BLANK, plain, wrapped
from curator.tui.widgets.turns import GUTTER, speaker, with_matches, with_quote

_SPOKEN = (Role.USER, Role.AGENT, Role.PLAN)
_FOLDED_CHARACTERS = 160
_EMPHASIS = re.compile(r"(?m)\*\*[^*\n]+\*\*|^#{1,4} .*")
_INDENT = re.compile(r" *(?:(?:[-*+]|\d{1,3}[.)]) )?")


class Passage(NamedTuple):
    text: str
    lines: range
    """Among the lines of its turn, without the blank ones around it."""


class TurnLayout(NamedTuple):
    lines: list[Content]
    """Each starts with a space, in which the cursor's bar is drawn."""
    passages: list[Passage]


def lay_out(
    turn: Turn,
    width: int,
    *,
    is_first: bool,
    is_unfolded: bool,
    quote: str | None,
    words: Sequence[str],
) -> TurnLayout:
    is_spoken = turn.role in _SPOKEN
    is_whole = is_spoken or is_unfolded or quote is not None
    texts = passages.split(turn.text)
    content = with_quote(turn.text if is_whole else shorten(turn.text, _FOLDED_CHARACTERS), quote)
    if is_spoken:
        content = content.highlight_regex(_EMPHASIS, style="bold")
    elif quote is None:
        content = content.stylize_before(themes.MUTED)
    if turn.output and not is_unfolded:
        output_lines = turn.output.count("\n") + 1
        content += plain(f"  ▸ {count(output_lines, 'line')}", themes.CODE)
    source_lines = iter(with_matches(content, words).split("\n", allow_blank=True))

    lines = [BLANK] if is_spoken and not is_first else []
    label = plain(" ") + speaker(turn.role, turn.failed)
    laid_out = []
    for text in texts if is_whole else texts[:1]:
        start = end = len(lines)
        for line in islice(source_lines, text.count("\n") + 1):
            lines += _wrapped(line, width, label)
            label = plain(" " * GUTTER)
            if line.plain.strip():
                end = len(lines)
        laid_out.append(Passage(text, range(start, max(end, start + 1))))
    if turn.output and is_unfolded:
        gutter = plain(f"{' ' * GUTTER}│ ", themes.MUTED)
        output = with_matches(plain(turn.output, themes.MUTED), words)
        lines += wrapped(output, width, gutter, gutter)
        last = laid_out.pop()
        laid_out.append(Passage(last.text, range(last.lines.start, len(lines))))
    return TurnLayout(lines, laid_out)


def _wrapped(line: Content, width: int, label: Content) -> list[Content]:
    """Wrapped lines are indented to the end of a list's marker."""
    indent = _INDENT.match(line.plain)
    lead = min(indent.end() if indent else 0, width // 3)
    return wrapped(line[lead:], width, label + line[:lead])
