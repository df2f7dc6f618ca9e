"""The part of a card that shows where a memory came from."""

import re
from datetime import datetime
from typing import NamedTuple

from textual.content import Content

from curator.base.home import abbreviate
from curator.base.words import shorten
from curator.memory.excerpt import Excerpt, Passage
from curator.memory.model import Memory, Source
from curator.review import describe
from curator.tui import themes
from curator.tui.widgets.text import BLANK, highlighted, joined, plain, wrapped
from curator.tui.widgets.turns import GUTTER, QUOTE, first_line_with, turn_lines, with_quote

_ASIDE = f"italic {themes.MUTED}"
_CITED_LINES = 2


class Evidence(NamedTuple):
    lines: list[Content]
    gist: list[Content]
    """What to show where there is no room for the rest: the heading, and the cited words."""
    cited_end: int
    """The number of lines up to the end of the cited words."""


def evidence(memory: Memory, excerpt: Excerpt | None, now: datetime, width: int) -> Evidence:
    first = _source("Source", memory.source, excerpt, now, width)
    lines = [BLANK, *first.lines, *other_sources(memory, now, width)]
    return Evidence(lines, first.gist, first.cited_end + 1)


def other_sources(memory: Memory, now: datetime, width: int) -> list[Content]:
    lines = []
    for other in reversed(memory.other_sources):
        if other.origin and not (other.session_id or other.quote or other.transcript):
            also = plain("Also", themes.HEADING) + plain(f" from {other.origin}", themes.MUTED)
            lines += wrapped(also, width)
        else:
            lines += _source("Also", other, None, now, width).lines
    return lines


def _source(
    title: str, source: Source, excerpt: Excerpt | None, now: datetime, width: int
) -> Evidence:
    parts = [plain(title, themes.HEADING)]
    parts += (plain(part, themes.MUTED) for part in describe.source(source, now))
    if source.speaker and not source.quote:
        parts.insert(1, plain(source.speaker))
    elif not (source.session_id or source.quote or source.transcript):
        parts.append(plain("no session given", _ASIDE))
    below = []
    if len(parts) > 2 and joined(parts).cell_length > width:
        # The last part, such as a session's id, moves below the quote.
        below.append(plain(parts.pop().plain, themes.FAINT))
    heading = wrapped(joined(parts), width)
    words = _turns(source, excerpt, width) if excerpt else _unchecked(source, width)
    arrival = describe.arrival(source)
    if arrival:
        below.append(plain(arrival, themes.FAINT))
    if source.transcript and not excerpt:
        below.append(plain(abbreviate(source.transcript), themes.FAINT))
    footing = wrapped(joined(below), width) if below else []
    return Evidence(
        [*heading, *words.lines, *footing],
        [heading[0], *words.gist],
        len(heading) + words.cited_end,
    )


def _turns(source: Source, excerpt: Excerpt, width: int) -> Evidence:
    lines: list[Content] = []
    if excerpt.is_match and source.quote:
        lines += _quoted("not found", source.quote, width)
    if excerpt.is_match:
        lines += wrapped(plain("The closest match, not a quote:", _ASIDE), width)
    gist = lines[-1:]
    cited_end = 0
    for passage in excerpt.passages:
        drawn = _passage(passage, None if excerpt.is_match else source.quote, width)
        if passage.is_cited:
            start = first_line_with(QUOTE, drawn)
            gist += [drawn[0][:GUTTER] + drawn[start][GUTTER:], *drawn[start + 1 :]]
            cited_end = len(lines) + min(start + _CITED_LINES, len(drawn))
        lines += drawn
    return Evidence(lines, gist, cited_end)


def _passage(passage: Passage, quote: str | None, width: int) -> list[Content]:
    if passage.is_cited:
        text = with_quote(re.sub(r"\n{2,}", "\n", passage.text), quote)
    else:
        text = plain(shorten(passage.text, max(20, 2 * width - 24)), themes.MUTED)
    return turn_lines(passage.role, text, width, failed=passage.failed, is_cited=passage.is_cited)


def _unchecked(source: Source, width: int) -> Evidence:
    """A source that no transcript has confirmed."""
    lines: list[Content] = []
    if source.quote:
        lines += _quoted(source.speaker or "unknown speaker", source.quote, width)
        lines += wrapped(plain("Not seen in a transcript.", _ASIDE), width)
    elif source.session_id or source.transcript:
        lines += wrapped(plain("No transcript was found that bears on it.", _ASIDE), width)
    return Evidence(lines, lines, min(len(lines), _CITED_LINES))


def _quoted(label: str, quote: str, width: int) -> list[Content]:
    bar = plain("▎", themes.MUTED)
    speaker = plain(f"{label}  ", "bold")
    if speaker.cell_length > GUTTER:
        return wrapped(speaker + highlighted(quote), width, bar, bar)
    return wrapped(highlighted(quote), width, bar + speaker, bar + " " * speaker.cell_length)
