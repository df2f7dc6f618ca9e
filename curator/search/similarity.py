"""An in-memory index of one project's memories, by keyword and by vector."""

import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from curator.base.hashing import digest
from curator.memory.model import Memory
from curator.search import keywords

_MAX_EMBEDDED_AT_ONCE = 100


class SimilarityIndex:
    """An update handles only the memories that changed."""

    def __init__(self, published: Callable[[], Mapping[str, bytes]]) -> None:
        """`published` gives the vectors that exist already, by the digest of their subject."""
        self.words: dict[str, tuple[str, ...]] = {}
        self.holders: dict[str, set[str]] = defaultdict(set)
        self.vectors: dict[str, bytes] = {}
        self.revision = 0
        """Rises whenever a search could come out differently. A verdict alone does not do that."""
        self._digests: dict[str, str] = {}
        self._memories: dict[str, Memory] = {}
        self._published = cache(published)

    def update(self, memories: Mapping[str, Memory]) -> None:
        for memory_id in self._memories.keys() - memories.keys():
            self._remove(memory_id)
        for memory_id, memory in memories.items():
            if self._memories.get(memory_id) is not memory:
                self._put(memory)

    @property
    def is_embedded(self) -> bool:
        return len(self.vectors) == len(self.words)

    def embed(self, pack: Callable[[str], bytes], first: Iterable[str]) -> None:
        """Add some of the vectors that are lacking, those of the `first` ids before any other."""
        if self.is_embedded:
            return
        lacking = self.words.keys() - self.vectors.keys()
        urgent = [memory_id for memory_id in first if memory_id in lacking]
        budget = _MAX_EMBEDDED_AT_ONCE
        for memory_id in dict.fromkeys((*urgent, *lacking)):
            if packed := self._published().get(self._digests[memory_id]):
                self.vectors[memory_id] = packed
            elif budget:
                budget -= 1
                self.vectors[memory_id] = pack(keywords.subject(vars(self._memories[memory_id])))
        self.revision += 1

    def _put(self, memory: Memory) -> None:
        subject_digest = digest(keywords.subject(vars(memory)))
        if self._digests.get(memory.id) != subject_digest:
            self._remove(memory.id)
            self._digests[memory.id] = subject_digest
            self.words[memory.id] = words_of(memory)
            for word in self.words[memory.id]:
                self.holders[word].add(memory.id)
        self._memories[memory.id] = memory

    def _remove(self, memory_id: str) -> None:
        self.revision += 1
        for word in self.words.pop(memory_id, ()):
            self.holders[word].discard(memory_id)
        for known in (self.vectors, self._digests, self._memories):
            known.pop(memory_id, None)


def words_of(memory: Memory) -> tuple[str, ...]:
    """A memory's keywords, as a tuple of interned strings. Sets would take far more memory."""
    return tuple(map(sys.intern, keywords.of_text(memory.text[:2000])))
