"""Finds the turn that a memory quotes, or failing that the one most like it."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from curator.memory.quotes import holds, span_of
from curator.memory.stemming import shared_start
from curator.memory.terms import terms
from curator.transcripts.turn import Role, Turn

_SHOWN = (Role.USER, Role.AGENT, Role.COMMAND, Role.EDIT)
_COMPARED_CHARACTERS = 4000
_MAX_COMPARED_TERMS = 40
_MIN_SHARED = 0.3
# Scores. A turn that is only similar scores from 0 to 1.
_QUOTED = 2.0
_QUOTED_FROM_USER = 2.5
_QUOTED_WHERE_EXPECTED = 3.0


@dataclass(frozen=True)
class CitationRequest:
    text: str
    quote: str = ""
    turn: int | None = None
    """Where the quote is said to be."""
    by_user: bool = False
    """Whether the user's words are to be preferred to a likelier turn of somebody else's."""


@dataclass
class Citation:
    turn: Turn
    is_quoted: bool
    around: list[Turn] = field(default_factory=list)
    """The turn, with the two before it and the one after."""


class _Search:
    """The best turn so far for one request."""

    def __init__(self, request: CitationRequest, only_turn: int | None = None) -> None:
        self.request = request
        self.best: Citation | None = None
        self._only_turn = only_turn
        self._score = 0.0

    @cached_property
    def _terms(self) -> set[str]:
        return terms(self.request.text)

    @cached_property
    def _term_starts(self) -> list[str]:
        return [shared_start(term) for term in self._terms]

    @property
    def is_sure(self) -> bool:
        return self._score >= _QUOTED_WHERE_EXPECTED

    @property
    def is_over(self) -> bool:
        return self.is_sure and not self._lacks_next_turn

    @property
    def _lacks_next_turn(self) -> bool:
        return self.best is not None and self.best.around[-1] is self.best.turn

    def see(self, turn: Turn, earlier: Sequence[Turn]) -> None:
        if self.best and self._lacks_next_turn and turn.role in _SHOWN:
            self.best.around.append(turn)
        if self.is_sure or self._only_turn not in (None, turn.number):
            return
        score = self._quote_score(turn) or self._similarity(turn)
        if score > self._score:
            self.best = Citation(turn, score >= _QUOTED, [*earlier, turn])
            self._score = score

    def _quote_score(self, turn: Turn) -> float:
        request = self.request
        quote = request.quote
        if not quote or not (holds(turn.text, quote) or holds(turn.output, quote)):
            return 0
        if turn.role is Role.USER:
            is_expected = request.turn in (None, turn.number)
            return _QUOTED_WHERE_EXPECTED if is_expected else _QUOTED_FROM_USER
        is_expected = request.turn == turn.number and not request.by_user
        return _QUOTED_WHERE_EXPECTED if is_expected else _QUOTED

    def _similarity(self, turn: Turn) -> float:
        if self._score >= _QUOTED or turn.role not in _SHOWN:
            return 0
        text = turn.text[:_COMPARED_CHARACTERS].casefold().replace("’", "'")
        # Searching for substrings is far quicker than stemming, and misses no term.
        if sum(start in text for start in self._term_starts) < _MIN_SHARED * len(self._terms):
            return 0
        share = len(self._terms & terms(text)) / max(1, min(len(self._terms), _MAX_COMPARED_TERMS))
        if share < _MIN_SHARED:
            return 0
        is_preferred = self.request.by_user and turn.role is Role.USER and share > 0.5
        return min(share, 1) / 2 + (0.5 if is_preferred else 0)


def cite(
    read: Callable[[], Iterable[Turn]], requests: Sequence[CitationRequest]
) -> list[Citation | None]:
    """A citation for each request. A full search is slow, so the turn it names is tried first."""
    searches = [_Search(request, only_turn=request.turn) for request in requests]
    _run(read, [search for search in searches if search.request.quote and search.request.turn])
    searches = [search if search.is_sure else _Search(search.request) for search in searches]
    _run(read, [search for search in searches if not search.is_sure])
    return [search.best for search in searches]


def _run(read: Callable[[], Iterable[Turn]], searches: Sequence[_Search]) -> None:
    if not searches:
        return
    earlier: deque[Turn] = deque(maxlen=2)
    for turn in read():
        for search in searches:
            search.see(turn, earlier)
        if all(search.is_over for search in searches):
            break
        if turn.role in _SHOWN:
            earlier.append(turn)


def around(text: str, focus: str, length: int) -> str:
    """About `length` characters of a text, around the quote or else the likeliest sentence."""
    if len(text) <= length:
        return text
    first, last = span_of(text, focus) or _likeliest_sentence(text, focus)
    room = max(0, length - (last - first))
    start = max(0, first - min(length // 4, room))
    space = text.rfind(" ", max(0, start - 30), start + 1)
    if start and space >= 0:  # Start at a whole word.
        start = space + 1
    end = max(start + length, min(last, start + 2 * length))
    before = "… " if start else ""
    after = " …" if end < len(text) else ""
    return before + text[start:end].strip() + after


def _likeliest_sentence(text: str, focus: str) -> tuple[int, int]:
    wanted = terms(focus)
    sentences = re.finditer(r"[^\n.!?。]+", text)
    best = max(sentences, key=lambda sentence: len(terms(sentence[0]) & wanted), default=None)
    return best.span() if best else (0, 0)
