"""Finds the memories that are closest to a proposal. They are only ever shown, never merged."""

import math
import threading
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cache, partial
from heapq import nlargest
from itertools import filterfalse
from typing import NamedTuple

from curator.base import log
from curator.base.errors import InputError
from curator.base.home import Home
from curator.conflicts import hints
from curator.memory.model import Kind, Memory, Place, Scope, Status
from curator.recall import vectors
from curator.search import keywords, model_files
from curator.search.similarity import SimilarityIndex, words_of
from curator.search.stopwords import STOPWORDS
from curator.store.snapshot import changed_records

_MAX_SHOWN = 2
_MAX_CANDIDATES = 30
_MAX_COMPARED = 8
_MAX_CACHED_ANSWERS = 64
# From these cosines on, two texts count as close.
_MIN_COSINE_BY_WORDS = 0.25
_MIN_COSINE_BY_MEANING = 0.52
_MIN_SHARE_OF_BEST_SCORE = 0.8
_STOPWORD_WEIGHT = 0.3
_MAX_NON_LATIN_SHARE = 0.3
"""The model reads only the Latin script."""


class Neighbour(NamedTuple):
    memory: Memory
    conflict: str | None
    """What has changed, if the two are likely to contradict each other."""


class Neighbours:
    """Caches its work, so that it is cheap to ask again. Not safe to share between threads."""

    def __init__(self, home: Home, is_quiet: threading.Event | None = None) -> None:
        """Work on a whole project is done only while `is_quiet` is set, as it would slow keys."""
        self._home = home
        self._is_quiet = is_quiet
        self._indexes: dict[Place, SimilarityIndex] = {}
        self._indexed_memories: dict[Place, Mapping[str, Memory]] = {}
        self._answers: dict[Hashable, list[str]] = {}

    def of(self, proposal: Memory, memories: Mapping[str, Memory]) -> list[Neighbour]:
        """Conflicts first, then the closest.

        Progress notes have none: a new one takes the place of the last.
        """
        if not _is_comparable(proposal):
            return []
        indexes = self._indexes_for(proposal, memories)
        by_words = _by_words(proposal, indexes)
        close = {near.memory.id: near for near in _conflicts(proposal, by_words, memories)}
        for memory_id in self._close_to(proposal, indexes, by_words):
            close.setdefault(memory_id, Neighbour(memories[memory_id], None))
        shown = list(close.values())[:_MAX_SHOWN]
        # The closest approved memory is always shown, because agents are being told that one.
        approved = [near for near in close.values() if near.memory.status is Status.APPROVED]
        if approved and approved[0] not in shown:
            shown[-1] = approved[0]
        return shown

    def by_words(self, proposal: Memory, memories: Mapping[str, Memory]) -> list[Neighbour]:
        """Conflicts, and the closest by their words. Without the model, it suits a list."""
        if not _is_comparable(proposal):
            return []
        by_words = _by_words(proposal, self._indexes_for(proposal, memories))
        close = {near.memory.id: near for near in _conflicts(proposal, by_words, memories)}
        for memory_id in _closest(proposal, by_words, by_meaning={})[:_MAX_SHOWN]:
            close.setdefault(memory_id, Neighbour(memories[memory_id], None))
        return list(close.values())

    def conflicts_of(self, proposal: Memory, memories: Mapping[str, Memory]) -> list[Neighbour]:
        """The likely conflicts alone."""
        if not _is_comparable(proposal):
            return []
        by_words = _by_words(proposal, self._indexes_for(proposal, memories))
        return _conflicts(proposal, by_words, memories)

    def _indexes_for(
        self, proposal: Memory, memories: Mapping[str, Memory]
    ) -> list[SimilarityIndex]:
        places = dict.fromkeys((proposal.place, Scope.GLOBAL))
        return [self._index_of(place, memories) for place in places]

    def _index_of(self, place: Place, memories: Mapping[str, Memory]) -> SimilarityIndex:
        if place not in self._indexes:
            stored_vectors = partial(vectors.stored, self._home, place)
            self._indexes[place] = SimilarityIndex(stored_vectors)
        index = self._indexes[place]
        indexed = self._indexed_memories.get(place, {})
        if indexed is not memories:
            for memory in changed_records(indexed, memories):
                if self._is_quiet and not indexed:
                    self._is_quiet.wait()
                if memory.place == place and _is_comparable(memory):
                    index.put(memory)
                else:
                    index.remove(memory.id)
            for memory_id in filterfalse(memories.__contains__, list(index.words)):
                index.remove(memory_id)  # A hand edit has deleted it.
            self._indexed_memories[place] = memories
        return index

    def _close_to(
        self, proposal: Memory, indexes: Sequence[SimilarityIndex], by_words: Mapping[str, float]
    ) -> list[str]:
        has_model = model_files.is_usable(self._home.model)
        revisions = tuple((index, index.revision) for index in indexes)
        question = (proposal.id, proposal.text, has_model, revisions)
        if question in self._answers:
            return self._answers[question]
        if len(self._answers) >= _MAX_CACHED_ANSWERS:
            self._answers.clear()

        by_meaning = {}
        if has_model and keywords.non_latin_share(words_of(proposal)) <= _MAX_NON_LATIN_SHARE:
            with log.ignoring(InputError, ImportError, because="words do without the model"):
                by_meaning = self._by_meaning(proposal, indexes, by_words)
        self._answers[question] = _closest(proposal, by_words, by_meaning)
        return self._answers[question]

    def _has_time(self) -> bool:
        return self._is_quiet is None or self._is_quiet.is_set()

    def _by_meaning(
        self, proposal: Memory, indexes: Sequence[SimilarityIndex], likeliest: Iterable[str]
    ) -> dict[str, float]:
        from curator.search import embedder

        model = embedder.load(self._home.model)
        known: dict[str, bytes] = {}
        for index in indexes:
            index.embed(model.packed, (proposal.id, *likeliest), self._has_time)
            known |= index.vectors
        own = known.get(proposal.id) or model.packed(keywords.subject(vars(proposal)))
        cosines = embedder.unpacked(list(known.values())) @ embedder.unpacked([own])[0]
        return dict(zip(known, cosines.tolist(), strict=True))


def _conflicts(
    proposal: Memory, by_words: Mapping[str, float], memories: Mapping[str, Memory]
) -> list[Neighbour]:
    """Only the closest by their words are compared."""
    likeliest = [memories[memory_id] for memory_id in by_words if memory_id != proposal.id]
    compared = [Neighbour(other, _conflict(other, proposal)) for other in likeliest[:_MAX_COMPARED]]
    return [near for near in compared if near.conflict]


def _conflict(other: Memory, proposal: Memory) -> str | None:
    side_by_side = False
    if other.original and proposal.original:
        if other.files and proposal.files and set(other.files).isdisjoint(proposal.files):
            return None  # They are rules for different parts of the project.
        side_by_side = other.received_at == proposal.received_at
    return hints.hint(other.text, proposal.text, side_by_side=side_by_side)


def _closest(
    proposal: Memory, by_words: Mapping[str, float], by_meaning: Mapping[str, float]
) -> list[str]:
    """The ids of those that are close, and not far behind the closest."""
    candidates = {*by_words, *nlargest(_MAX_CANDIDATES, by_meaning, key=by_meaning.__getitem__)}
    scores = {}  # 1 is just close enough.
    for memory_id in candidates - {proposal.id}:
        word_score = by_words.get(memory_id, 0) / _MIN_COSINE_BY_WORDS
        meaning_score = word_score
        if memory_id in by_meaning:
            meaning_score = by_meaning[memory_id] / _MIN_COSINE_BY_MEANING
        scores[memory_id] = (word_score + 3 * meaning_score) / 4
    threshold = max(1, _MIN_SHARE_OF_BEST_SCORE * max(scores.values(), default=0))
    close = [memory_id for memory_id, score in scores.items() if score >= threshold]
    return sorted(close, key=lambda memory_id: (-scores[memory_id], memory_id))


def _by_words(proposal: Memory, indexes: Sequence[SimilarityIndex]) -> dict[str, float]:
    """Cosines of the texts' keywords, of which the rare ones weigh more. The highest first."""
    words = frozenset(words_of(proposal))
    total = sum(len(index.words) for index in indexes)

    @cache
    def weight(word: str) -> float:
        holders = sum(len(index.holders.get(word, ())) for index in indexes)
        if word in words:
            holders -= 1  # The proposal itself.
        return keywords.rarity(holders, total) * (_STOPWORD_WEIGHT if word in STOPWORDS else 1)

    own_weight = sum(map(weight, words))
    cosines = {}
    for index in indexes:
        shared_counts = Counter[str]()
        for word in words:
            shared_counts.update(index.holders.get(word, ()))
        for memory_id, _ in shared_counts.most_common(3 * _MAX_CANDIDATES):
            other_words = index.words[memory_id]
            shared_weight = sum(map(weight, words.intersection(other_words)))
            other_weight = sum(map(weight, other_words))
            cosines[memory_id] = shared_weight / math.sqrt(own_weight * other_weight)
    return dict(sorted(cosines.items(), key=lambda pair: -pair[1]))


def _is_comparable(memory: Memory) -> bool:
    return not (memory.status is Status.EXPIRED or memory.kind is Kind.PROGRESS or memory.retires)
