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
from curator.tui.widgets.turns import GUTTER, QUOTE, turn_lines, with_quote

_ASIDE = f"italic {themes.MUTED}"
_CITED_LINES = 2


class Evidence(NamedTuple):
    lines: list[Content]
    gist: list[Content]
    """What to show where there is no room for the rest: the heading, and the cited words."""
    cited_end: int
    """How many of the lines it takes to reach those words."""


def evidence(memory: Memory, excerpt: Excerpt | None, now: datetime, width: int) -> Evidence:
    first = _source("Source", memory.source, excerpt, now, width)
    others = (_source("Also", other, None, now, width) for other in reversed(memory.other_sources))
    lines = [BLANK, *first.lines, *(line for other in others for line in other.lines)]
    return Evidence(lines, first.gist, first.cited_end + 1)


def _source(
    title: str, source: Source, excerpt: Excerpt | None, now: datetime, width: int
) -> Evidence:
    parts = [plain(title, themes.HEADING)]
    parts += (plain(part, themes.MUTED) for part in describe.source(source, now))
    if source.speaker and not source.quote:
        parts.insert(1, plain(source.speaker))
    elif not (source.session_id or source.quote or source.transcript):
        parts.append(plain("no session given", _ASIDE))
    # The words matter more than a session's id, which goes below them where the line is short.
    below = [parts.pop()] if len(parts) > 2 and joined(parts).cell_length > width else []
    heading = wrapped(joined(parts), width)
    words = _turns(source, excerpt, width) if excerpt else _unchecked(source, width)
    transcript = abbreviate(source.transcript) if source.transcript and not excerpt else None
    below += (plain(part, themes.MUTED) for part in (describe.arrival(source), transcript) if part)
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
    gist, cited_end = lines[-1:], 0
    for passage in excerpt.passages:
        drawn = _passage(passage, None if excerpt.is_match else source.quote, width)
        if passage.is_cited:
            quoted = (
                y for y, line in enumerate(drawn) if any(s.style == QUOTE for s in line.spans)
            )
            start = next(quoted, 0)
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
    """A source of which we have only its file's word."""
    lines = (
        _quoted(source.speaker or "unknown speaker", source.quote, width) if source.quote else []
    )
    if source.quote or source.session_id or source.transcript:
        remark = (
            "Not seen in a transcript."
            if source.quote
            else "No transcript was found that bears on it."
        )
        lines += wrapped(plain(remark, _ASIDE), width)
    return Evidence(lines, lines, min(len(lines), _CITED_LINES))


def _quoted(label: str, quote: str, width: int) -> list[Content]:
    bar = plain("▎", themes.MUTED)
    return wrapped(plain(f"{label}  ", "bold") + highlighted(quote), width, bar, bar)
