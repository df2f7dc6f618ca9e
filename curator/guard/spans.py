"""Stretches of a text that are to be hidden."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from curator.base.words import MASKED, REDACTED

MARKER = re.compile(f"{re.escape(MASKED)}|{re.escape(REDACTED)}")


class Span(NamedTuple):
    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]

    def is_within(self, other: "Span") -> bool:
        return other.start <= self.start and self.end <= other.end


def matches(pattern: re.Pattern[str], text: str) -> Iterator[Span]:
    """Where a pattern matches: its last matched group, or the whole if it has none."""
    return (Span(*match.span(match.lastindex or 0)) for match in pattern.finditer(text))


def outside(spans: Iterable[Span], spared: Iterable[Span]) -> list[Span]:
    spared = list(spared)
    return [span for span in spans if not any(span.is_within(other) for other in spared)]


def cover(text: str, spans: Iterable[Span], marker: str) -> str:
    """The text with a marker in place of each span. Earlier markers are not covered again."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(outside(spans, matches(MARKER, text))):
        if start >= done:
            pieces += text[done:start], marker
        done = max(done, end)
    return "".join((*pieces, text[done:]))
