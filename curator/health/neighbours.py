"""Finds the memories that are closest to a proposal. They are only ever shown, never merged."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from heapq import nlargest
from itertools import chain
from typing import NamedTuple

from curator.digest import digest
from curator.errors import InputError
from curator.health import conflict
from curator.home import Home
from curator.memory.model import Kind, Memory, Place, Scope, Status
from curator.recall import everyday, keywords, model, vectors

MOST = 2
_SHORTLIST = 30
_MOST_EMBEDDED = 100
"""For one answer. The rest are embedded for later ones, those with words in common first."""
_CLOSE_BY_WORDS = 0.25
_CLOSE_BY_MEANING = 0.52
_RUNNER_UP = 0.8
_EVERYDAY = 0.3


class Neighbour(NamedTuple):
    memory: Memory
    conflict: str | None
    """What has changed, if the two are likely to contradict each other."""


class _Entry(NamedTuple):
    memory: Memory
    words: frozenset[str]


class _Shelf:
    """One place's memories by their keywords, kept up to date at the cost of what has changed."""

    def __init__(self) -> None:
        self.entries: dict[str, _Entry] = {}
        self.holders: dict[str, set[str]] = defaultdict(set)
        self.vectors: dict[str, bytes] = {}

    def update(self, memories: Sequence[Memory]) -> None:
        entries = self.entries
        for memory in memories:
            if (known := entries.get(memory.id)) is None or known.memory is not memory:
                self._remove(memory.id)
                entries[memory.id] = _Entry(memory, words := _keywords(memory))
                for word in words:
                    self.holders[word].add(memory.id)
        if len(entries) > len(memories):
            for key in entries.keys() - {memory.id for memory in memories}:
                self._remove(key)

    def _remove(self, key: str) -> None:
        self.vectors.pop(key, None)
        if known := self.entries.pop(key, None):
            for word in known.words:
                self.holders[word].discard(key)


class Neighbours:
    """Remembers its work, so that it is cheap to ask again. For one thread."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._shelves: dict[Place, _Shelf] = defaultdict(_Shelf)
        self._shelved: dict[Place, object] = {}
        self._published: dict[Place, Mapping[str, bytes]] = {}

    def of(self, proposal: Memory, memories: Mapping[str, Memory]) -> list[Neighbour]:
        """Closest first. Progress notes have none: a new one takes the place of the last."""
        if not _is_comparable(proposal):
            return []
        shelves = [self._shelf(place, memories) for place in {proposal.place, Scope.GLOBAL}]
        by_words = _by_words(proposal, shelves)
        by_meaning = self._by_meaning(proposal, shelves, first=by_words)

        def closeness(key: str) -> float:
            words = by_words.get(key, 0) / _CLOSE_BY_WORDS
            meaning = by_meaning[key] / _CLOSE_BY_MEANING if key in by_meaning else words
            return (words + 3 * meaning) / 4

        likely = {*by_words, *nlargest(_SHORTLIST, by_meaning, key=by_meaning.__getitem__)}
        ranked = sorted(likely - {proposal.id}, key=lambda key: (-closeness(key), key))
        least = max(1, _RUNNER_UP * closeness(ranked[0])) if ranked else 1
        close = [memories[key] for key in ranked if closeness(key) >= least]
        # What agents are being told matters more than another proposal that says it too.
        served = [other for other in close if other.status is Status.APPROVED]
        shown = close[:MOST] if not served or served[0] in close[:MOST] else [close[0], served[0]]
        return [Neighbour(other, conflict.hint(other.text, proposal.text)) for other in shown]

    def _shelf(self, place: Place, memories: Mapping[str, Memory]) -> _Shelf:
        if self._shelved.get(place) is not memories:
            there = [m for m in memories.values() if (m.project_id or m.scope) == place]
            self._shelves[place].update(list(filter(_is_comparable, there)))
            self._shelved[place] = memories
        return self._shelves[place]

    def _by_meaning(
        self, proposal: Memory, shelves: Sequence[_Shelf], first: Iterable[str]
    ) -> dict[str, float]:
        """Empty without a model, and for a script that the model cannot read."""
        if not model.is_present(self._home.model) or keywords.unread(_keywords(proposal)) > 0.3:
            return {}
        with suppress(InputError, ImportError):
            from curator.recall import embedder

            loaded, known = embedder.load(self._home.model), dict[str, bytes]()
            for shelf in shelves:
                self._embed(shelf, loaded.packed, first)
                known |= shelf.vectors
            own = loaded.embed(keywords.subject(vars(proposal)))
            return dict(
                zip(known, (embedder.unpacked(list(known.values())) @ own).tolist(), strict=True)
            )
        return {}

    def _embed(self, shelf: _Shelf, pack: Callable[[str], bytes], first: Iterable[str]) -> None:
        lacking, budget = shelf.entries.keys() - shelf.vectors.keys(), _MOST_EMBEDDED
        for key in dict.fromkeys((*(key for key in first if key in lacking), *lacking)):
            memory = shelf.entries[key].memory
            if memory.place not in self._published:
                self._published[memory.place] = vectors.stored(self._home, memory.place)
            subject = keywords.subject(vars(memory))
            if packed := self._published[memory.place].get(digest(subject)):
                shelf.vectors[key] = packed
            elif (budget := budget - 1) >= 0:
                shelf.vectors[key] = pack(subject)


def _by_words(proposal: Memory, shelves: Sequence[_Shelf]) -> dict[str, float]:
    """Cosines of the texts' keywords, of which the rare ones weigh more. The likeliest first."""
    own, total = _keywords(proposal), sum(len(shelf.entries) for shelf in shelves)

    @cache
    def weight(word: str) -> float:
        others = sum(len(shelf.holders.get(word, ())) for shelf in shelves) - (word in own)
        return keywords.rarity(others, total) * (_EVERYDAY if word in everyday.WORDS else 1)

    cosines = {}
    for shelf in shelves:
        shared = Counter(chain.from_iterable(shelf.holders.get(word, ()) for word in own))
        for key, _ in shared.most_common(3 * _SHORTLIST):
            words = shelf.entries[key].words
            sizes = (sum(map(weight, each)) for each in (own & words, own, words))
            cosines[key] = next(sizes) / math.sqrt(math.prod(sizes))
    return dict(sorted(cosines.items(), key=lambda pair: -pair[1]))


def _keywords(memory: Memory) -> frozenset[str]:
    return frozenset(keywords.of_text(memory.text[:2000]))


def _is_comparable(memory: Memory) -> bool:
    """An expired memory has had its say."""
    return not (memory.status is Status.EXPIRED or memory.kind is Kind.PROGRESS or memory.retires)
