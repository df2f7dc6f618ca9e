"""Finds the turn that a memory quotes, or failing that the one most like it."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from curator.memory.quotes import holds, span_of
from curator.memory.terms import terms
from curator.transcripts.turn import Role, Turn

_SHOWN = (Role.USER, Role.AGENT, Role.COMMAND, Role.EDIT)
_COMPARED_LENGTH = 4000
_PERFECT = 3.0


@dataclass(frozen=True)
class Statement:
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
    def __init__(self, claim: Statement, only: int | None = None) -> None:
        self.claim, self._only = claim, only
        self.best: Citation | None = None
        self.score = 0.0

    @cached_property
    def _terms(self) -> set[str]:
        return terms(self.claim.text)

    @property
    def is_sure(self) -> bool:
        return self.score >= _PERFECT

    @property
    def is_over(self) -> bool:
        return self.is_sure and not self._lacks_next_turn

    @property
    def _lacks_next_turn(self) -> bool:
        return self.best is not None and self.best.around[-1] is self.best.turn

    def see(self, turn: Turn, earlier: Sequence[Turn]) -> None:
        if self.best and self._lacks_next_turn and turn.role in _SHOWN:
            self.best.around.append(turn)
        if (
            self._only in (None, turn.number)
            and not self.is_sure
            and (score := self._score(turn)) > self.score
        ):
            self.best, self.score = Citation(turn, score > 1, [*earlier, turn]), score

    def _score(self, turn: Turn) -> float:
        """Above 1 for a turn that holds the quote, and up to 1 for one that is merely alike."""
        claim, is_users = self.claim, turn.role is Role.USER
        if claim.quote and (holds(turn.text, claim.quote) or holds(turn.output, claim.quote)):
            is_fit = is_users or not claim.by_user
            is_where_said = turn.number == claim.turn or (claim.turn is None and is_users)
            return _PERFECT if is_fit and is_where_said else 2.0 + is_users / 2
        if self.score > 1 or turn.role not in _SHOWN:
            return 0
        start = turn.text[:_COMPARED_LENGTH].casefold()
        if sum(term in start for term in self._terms) < 0.3 * len(self._terms):
            return 0  # Far quicker than finding a turn's terms, and never too low.
        share = len(self._terms & terms(start)) / max(1, min(len(self._terms), 40))
        if share < 0.3:
            return 0
        return min(share, 1) / 2 + (0.5 if claim.by_user and is_users and share > 0.5 else 0)


def cite(read: Callable[[], Iterable[Turn]], claims: Sequence[Statement]) -> list[Citation | None]:
    """A citation for each claim. Searching is slow, so each is first sought where it says."""
    expected = [_Search(claim, only=claim.turn or 0) for claim in claims]
    _run(read, [search for search in expected if search.claim.quote and search.claim.turn])
    searches = [each if each.is_sure else _Search(each.claim) for each in expected]
    _run(read, [search for search in searches if not search.is_sure])
    return [search.best for search in searches]


def _run(read: Callable[[], Iterable[Turn]], searches: Sequence[_Search]) -> None:
    earlier: deque[Turn] = deque(maxlen=2)
    for turn in read() if searches else ():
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
    wanted = terms(focus)
    sentences = re.finditer(r"[^\n.!?。]+", text)
    likeliest = max(sentences, key=lambda found: len(terms(found[0]) & wanted), default=None)
    first, last = span_of(text, focus) or (likeliest.span() if likeliest else (0, 0))
    start = max(0, first - max(0, min(length // 4, length - (last - first))))
    if start and (space := text.rfind(" ", max(0, start - 30), start + 1)) >= 0:
        start = space + 1
    end = max(start + length, min(last, start + 2 * length))
    return f"{'… ' if start else ''}{text[start:end].strip()}{' …' if end < len(text) else ''}"
