"""Remembers how memories were last drawn."""

from collections.abc import Callable
from typing import Generic, TypeVar

from curator.memory.model import Memory

T = TypeVar("T")


class Memo(Generic[T]):
    """Goes by identity: a memory that has not changed is still the same object."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._known: dict[str, tuple[Memory, object, T]] = {}

    def get(self, memory: Memory, conditions: object, draw: Callable[[], T]) -> T:
        known = self._known.get(memory.id)
        if known is None or known[0] is not memory or known[1] != conditions:
            if len(self._known) >= self._size:
                del self._known[next(iter(self._known))]
            known = self._known[memory.id] = (memory, conditions, draw())
        return known[2]
