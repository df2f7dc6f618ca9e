"""One place's memories, by their keywords and their vectors."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from curator.base.hashing import digest
from curator.memory.model import Memory
from curator.search import keywords

_MOST_EMBEDDED = 100
"""For one answer. The rest are embedded for later ones."""


class SimilarityIndex:
    """Kept up to date at the cost of what has changed."""

    def __init__(
        self, published: Callable[[], Mapping[str, bytes]], pause: Callable[[], None]
    ) -> None:
        """`published` gives the vectors that exist already, by the digest of their subject."""
        self.words: dict[str, tuple[str, ...]] = {}
        self.holders: dict[str, set[str]] = defaultdict(set)
        self.vectors: dict[str, bytes] = {}
        self.revision = 0
        """Rises whenever a search could come out differently. A verdict alone does not do that."""
        self._subjects: dict[str, str] = {}
        self._memories: dict[str, Memory] = {}
        self._published, self._pause = cache(published), pause

    def update(self, memories: Mapping[str, Memory]) -> None:
        for key in self._memories.keys() - memories.keys():
            self._remove(key)
        for key, memory in memories.items():
            if self._memories.get(key) is not memory:
                self._pause()
                self._put(memory)

    @property
    def is_embedded(self) -> bool:
        return len(self.vectors) == len(self.words)

    def embed(self, pack: Callable[[str], bytes], first: Iterable[str]) -> None:
        """Add some of the vectors that are lacking, those of the `first` ids before any other."""
        if self.is_embedded:
            return
        lacking, budget = self.words.keys() - self.vectors.keys(), _MOST_EMBEDDED
        for key in dict.fromkeys((*(key for key in first if key in lacking), *lacking)):
            if packed := self._published().get(self._subjects[key]):
                self.vectors[key] = packed
            elif (budget := budget - 1) >= 0:
                self._pause()
                self.vectors[key] = pack(keywords.subject(vars(self._memories[key])))
        self.revision += 1

    def _put(self, memory: Memory) -> None:
        key, subject = memory.id, digest(keywords.subject(vars(memory)))
        if self._subjects.get(key) != subject:
            self._remove(key)
            self._subjects[key], self.words[key] = subject, words_of(memory)
            for word in self.words[key]:
                self.holders[word].add(key)
        self._memories[key] = memory

    def _remove(self, key: str) -> None:
        self.revision += 1
        for word in self.words.pop(key, ()):
            self.holders[word].discard(key)
        for known in (self.vectors, self._subjects, self._memories):
            known.pop(key, None)


def words_of(memory: Memory) -> tuple[str, ...]:
    """A tuple of shared strings: thousands of sets would take far more memory, and collecting."""
    return tuple(map(sys.intern, keywords.of_text(memory.text[:2000])))
