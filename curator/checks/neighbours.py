"""Finds the memories that are closest to a proposal. They are only ever shown, never merged."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from heapq import nlargest
from typing import NamedTuple

from curator.base.errors import InputError
from curator.base.home import Home
from curator.checks import conflicts
from curator.memory.model import Kind, Memory, Place, Scope, Status
from curator.recall import vectors
from curator.search import keywords, model_files
from curator.search.similarity import SimilarityIndex, words_of
from curator.search.stopwords import STOPWORDS

MOST = 2
_SHORTLIST = 30
_MOST_REMEMBERED = 64
_CLOSE_BY_WORDS = 0.25
_CLOSE_BY_MEANING = 0.52
_RUNNER_UP = 0.8
_EVERYDAY = 0.3
_MOST_UNREAD = 0.3
"""The share of a text that may be in a script which the model cannot read."""


class Neighbour(NamedTuple):
    memory: Memory
    conflict: str | None
    """What has changed, if the two are likely to contradict each other."""


class Neighbours:
    """Remembers its work, so that it is cheap to ask again. For one thread."""

    def __init__(self, home: Home, pause: Callable[[], None] = lambda: None) -> None:
        """`pause` is called often during long work, and may hold it up for a moment."""
        self._home, self._pause = home, pause
        self._indexes: dict[Place, SimilarityIndex] = {}
        self._indexed: dict[Place, object] = {}
        self._found: dict[Hashable, list[str]] = {}

    def of(self, proposal: Memory, memories: Mapping[str, Memory]) -> list[Neighbour]:
        """Closest first. Progress notes have none: a new one takes the place of the last."""
        if not _is_comparable(proposal):
            return []
        places = dict.fromkeys((proposal.place, Scope.GLOBAL))
        indexes = [self._index_of(place, memories) for place in places]
        close = [memories[key] for key in self._close_to(proposal, indexes)]
        # What agents are being told matters more than another proposal that says it too.
        served = [other for other in close if other.status is Status.APPROVED]
        shown = close[:MOST] if not served or served[0] in close[:MOST] else [close[0], served[0]]
        return [Neighbour(other, conflicts.hint(other.text, proposal.text)) for other in shown]

    def _index_of(self, place: Place, memories: Mapping[str, Memory]) -> SimilarityIndex:
        if place not in self._indexes:
            self._indexes[place] = SimilarityIndex(
                partial(vectors.stored, self._home, place), self._pause
            )
        if self._indexed.get(place) is not memories:
            there = [m for m in memories.values() if (m.project_id or m.scope) == place]
            self._indexes[place].update({m.id: m for m in there if _is_comparable(m)})
            self._indexed[place] = memories
        return self._indexes[place]

    def _close_to(self, proposal: Memory, indexes: Sequence[SimilarityIndex]) -> list[str]:
        has_model = model_files.is_present(self._home.model)
        states = tuple((index, index.revision) for index in indexes)
        if (question := (proposal.id, proposal.text, has_model, states)) not in self._found:
            if len(self._found) >= _MOST_REMEMBERED:
                self._found.clear()
            own = frozenset(words_of(proposal))
            by_words = _by_words(own, indexes)
            is_readable = has_model and keywords.non_latin_share(own) <= _MOST_UNREAD
            by_meaning = self._by_meaning(proposal, indexes, by_words) if is_readable else {}
            self._found[question] = _closest(proposal, by_words, by_meaning)
        return self._found[question]

    def _by_meaning(
        self, proposal: Memory, indexes: Sequence[SimilarityIndex], likeliest: Iterable[str]
    ) -> dict[str, float]:
        """Empty if the model does not load."""
        with suppress(InputError, ImportError):
            from curator.search import embedder

            loaded, known = embedder.load(self._home.model), dict[str, bytes]()
            for index in indexes:
                index.embed(loaded.packed, (proposal.id, *likeliest))
                known |= index.vectors
            own = known.get(proposal.id) or loaded.packed(keywords.subject(vars(proposal)))
            cosines = embedder.unpacked(list(known.values())) @ embedder.unpacked([own])[0]
            return dict(zip(known, cosines.tolist(), strict=True))
        return {}


def _closest(
    proposal: Memory, by_words: Mapping[str, float], by_meaning: Mapping[str, float]
) -> list[str]:
    def closeness(key: str) -> float:
        words = by_words.get(key, 0) / _CLOSE_BY_WORDS
        meaning = by_meaning[key] / _CLOSE_BY_MEANING if key in by_meaning else words
        return (words + 3 * meaning) / 4

    likely = {*by_words, *nlargest(_SHORTLIST, by_meaning, key=by_meaning.__getitem__)}
    ranked = sorted(likely - {proposal.id}, key=lambda key: (-closeness(key), key))
    least = max(1, _RUNNER_UP * closeness(ranked[0])) if ranked else 1
    return [key for key in ranked if closeness(key) >= least]


def _by_words(own: frozenset[str], indexes: Sequence[SimilarityIndex]) -> dict[str, float]:
    """Cosines of the texts' keywords, of which the rare ones weigh more. The likeliest first."""
    total = sum(len(index.words) for index in indexes)

    @cache
    def weight(word: str) -> float:
        others = sum(len(index.holders.get(word, ())) for index in indexes) - (word in own)
        return keywords.rarity(others, total) * (_EVERYDAY if word in STOPWORDS else 1)

    cosines, own_size = {}, sum(map(weight, own))
    for index in indexes:
        shared = Counter[str]()
        for word in own:
            shared.update(index.holders.get(word, ()))
        for key, _ in shared.most_common(3 * _SHORTLIST):
            words = index.words[key]
            common, size = (sum(map(weight, each)) for each in (own.intersection(words), words))
            cosines[key] = common / math.sqrt(own_size * size)
    return dict(sorted(cosines.items(), key=lambda pair: -pair[1]))


def _is_comparable(memory: Memory) -> bool:
    """An expired memory has had its say."""
    return not (memory.status is Status.EXPIRED or memory.kind is Kind.PROGRESS or memory.retires)
