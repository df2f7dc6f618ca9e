"""Finds the memories that are closest to a proposal. They are only ever shown, never merged."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from curator.digest import digest
from curator.errors import InputError
from curator.health import conflict
from curator.home import Home
from curator.memory.model import Kind, Memory, Scope, Status
from curator.recall import everyday, keywords, model, vectors

MOST = 2
_SHORTLIST = 30
_MOST_EMBEDDED = 150
"""For one answer. The rest are embedded for later ones, those with words in common first."""
_CLOSE_BY_WORDS = 0.25
_CLOSE_BY_MEANING = 0.52
_RUNNER_UP = 0.8


class Neighbour(NamedTuple):
    memory: Memory
    conflict: str | None
    """What has changed, if the two are likely to contradict each other."""


class Neighbours:
    """Remembers each text's words and vector, so that it is cheap to ask again. For one thread."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._words: dict[str, frozenset[str]] = {}
        self._vectors: dict[str, bytes] = {}
        self._published: dict[str, Mapping[str, bytes]] = {}

    def of(self, proposal: Memory, memories: Iterable[Memory]) -> list[Neighbour]:
        """Closest first. Progress notes have none: a new one takes the place of the last."""
        others = [other for other in memories if _is_comparable(proposal, other)]
        if proposal.kind is Kind.PROGRESS or proposal.retires or not others:
            return []
        by_words = self._by_words(proposal, others)
        others.sort(key=lambda other: -by_words.get(other.id, 0))
        by_meaning = self._by_meaning(proposal, others)

        def closeness(other: Memory) -> float:
            words = by_words.get(other.id, 0) / _CLOSE_BY_WORDS
            if other.id not in by_meaning:
                return words
            return (words + 3 * by_meaning[other.id] / _CLOSE_BY_MEANING) / 4

        scored = sorted(((closeness(other), other) for other in others), key=lambda pair: -pair[0])
        least = max(1, _RUNNER_UP * scored[0][0])
        close = [other for score, other in scored[:_SHORTLIST] if score >= least]
        # What agents are being told matters more than another proposal that says it too.
        served = [other for other in close if other.status is Status.APPROVED]
        shown = close[:MOST] if not served or served[0] in close[:MOST] else [close[0], served[0]]
        return [Neighbour(other, conflict.hint(other.text, proposal.text)) for other in shown]

    def _by_words(self, proposal: Memory, others: Sequence[Memory]) -> dict[str, float]:
        """Cosines of the texts' keywords, of which the rare ones weigh more."""
        own = self._keywords(proposal.text)
        shared = [
            (common, other) for other in others if (common := own & self._keywords(other.text))
        ]
        holders = Counter(word for common, _ in shared for word in common)

        def weight(words: Iterable[str]) -> float:
            rarity = ((1 - math.log(holders[w] or 1, len(others) + 20), w) for w in words)
            return sum(each * (0.3 if word in everyday.WORDS else 1) for each, word in rarity)

        best = sorted(
            shared, key=lambda pair: -len(pair[0]) / math.sqrt(len(self._words[pair[1].text]))
        )
        return {
            other.id: weight(common) / math.sqrt(weight(own) * weight(self._words[other.text]))
            for common, other in best[: 3 * _SHORTLIST]
        }

    def _keywords(self, text: str) -> frozenset[str]:
        if text not in self._words:
            self._words[text] = frozenset(keywords.of_text(text[:2000]))
        return self._words[text]

    def _by_meaning(self, proposal: Memory, others: Sequence[Memory]) -> dict[str, float]:
        """Empty without a model, and for a script that the model cannot read."""
        if (
            not model.is_present(self._home.model)
            or keywords.unread(self._keywords(proposal.text)) > 0.3
        ):
            return {}
        with suppress(InputError, ImportError):
            from curator.recall import embedder

            pack, budget, known = embedder.load(self._home.model).packed, _MOST_EMBEDDED, {}
            for memory in (proposal, *others):
                subject = keywords.subject(vars(memory))
                packed = self._vectors.get(subject) or self._stored(memory).get(digest(subject))
                if packed is None and (budget := budget - 1) >= 0:
                    packed = pack(subject)
                if packed:
                    known[memory.id] = self._vectors[subject] = packed
            matrix = embedder.unpacked(list(known.values()))
            return dict(zip(known, (matrix @ matrix[0]).tolist(), strict=True))
        return {}

    def _stored(self, memory: Memory) -> Mapping[str, bytes]:
        if memory.place not in self._published:
            self._published[memory.place] = vectors.stored(self._home, memory.place)
        return self._published[memory.place]


def _is_comparable(proposal: Memory, other: Memory) -> bool:
    """Whether an agent could meet both. An expired memory has had its say."""
    if (
        other.status is Status.EXPIRED
        or other.kind is Kind.PROGRESS
        or other.retires
        or other.id == proposal.id
    ):
        return False
    return other.project_id == proposal.project_id or other.scope is Scope.GLOBAL
