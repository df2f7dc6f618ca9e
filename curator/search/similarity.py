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
    def __init__(self, published: Callable[[], Mapping[str, bytes]]) -> None:
        """`published` gives the vectors that exist already, by the digest of their subject."""
        self.words: dict[str, tuple[str, ...]] = {}
        self.holders: dict[str, list[str]] = defaultdict(list)
        self.vectors: dict[str, bytes] = {}
        self.revision = 0
        """Rises whenever a search could come out differently. A verdict alone does not do that."""
        self._digests: dict[str, str] = {}
        self._memories: dict[str, Memory] = {}
        self._published = cache(published)

    @property
    def is_embedded(self) -> bool:
        return len(self.vectors) == len(self.words)

    def embed(
        self, pack: Callable[[str], bytes], first: Iterable[str], has_time: Callable[[], bool]
    ) -> None:
        """Add some of the vectors that are lacking: of the `first` ids, then as time allows."""
        if self.is_embedded:
            return
        lacking = self.words.keys() - self.vectors.keys()
        urgent = [memory_id for memory_id in first if memory_id in lacking]
        budget = _MAX_EMBEDDED_AT_ONCE
        for memory_id in dict.fromkeys((*urgent, *lacking)):
            if packed := self._published().get(self._digests[memory_id]):
                self.vectors[memory_id] = packed
            elif budget and (memory_id in urgent or has_time()):
                budget -= 1
                self.vectors[memory_id] = pack(keywords.subject(vars(self._memories[memory_id])))
        self.revision += 1

    def put(self, memory: Memory) -> None:
        subject_digest = digest(keywords.subject(vars(memory)))
        if self._digests.get(memory.id) != subject_digest:
            self.remove(memory.id)
            self.revision += 1
            self._digests[memory.id] = subject_digest
            self.words[memory.id] = words_of(memory)
            for word in self.words[memory.id]:
                self.holders[word].append(memory.id)
        self._memories[memory.id] = memory

    def remove(self, memory_id: str) -> None:
        if memory_id not in self._memories:
            return
        self.revision += 1
        for word in self.words.pop(memory_id):
            self.holders[word].remove(memory_id)
        for known in (self.vectors, self._digests, self._memories):
            known.pop(memory_id, None)


def words_of(memory: Memory) -> tuple[str, ...]:
    """A memory's keywords, as a tuple of interned strings. Sets would take far more memory."""
    return tuple(map(sys.intern, keywords.of_text(memory.text[:2000])))
