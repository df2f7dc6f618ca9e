"""Pairs of memories that conflict, or of which one repeats the other in different words."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import TYPE_CHECKING, NamedTuple

from curator.memory.model import Memory, Status

if TYPE_CHECKING:
    from curator.conflicts.neighbours import Neighbour


class Overlap(NamedTuple):
    other: Memory
    conflict: str | None
    """What differs, if the two conflict. None for a repeat."""


def among(memory: Memory, neighbours: Iterable["Neighbour"]) -> list[Overlap]:
    """The neighbours that conflict with a memory or say the same."""
    from curator.conflicts import hints  # It stems its vocabulary, which would delay the pane.

    return [
        Overlap(neighbour.memory, neighbour.conflict)
        for neighbour in neighbours
        if neighbour.conflict or hints.is_repeat(memory.text, neighbour.memory.text)
    ]


class _Compared(NamedTuple):
    text: str
    """What the memory said when the overlap was found."""
    overlap: Overlap


class Overlaps:
    """What comparisons have found so far. A finding lapses when either text changes."""

    def __init__(self) -> None:
        self._compared_texts: dict[str, str] = {}
        self._pairs: dict[str, dict[str, _Compared]] = defaultdict(dict)
        """By the id of a memory, and then by the id of the other. Each pair is there both ways."""

    def is_compared(self, memory: Memory) -> bool:
        return self._compared_texts.get(memory.id) == memory.text

    def add(self, memory: Memory, found: Iterable[Overlap]) -> None:
        self._compared_texts[memory.id] = memory.text
        for overlap in found:
            other = overlap.other
            self._pairs[memory.id][other.id] = _Compared(memory.text, overlap)
            known = self._pairs[other.id].get(memory.id)
            if known is None or known.text != other.text:
                mirrored = Overlap(memory, overlap.conflict)
                self._pairs[other.id][memory.id] = _Compared(other.text, mirrored)

    def partners(self, memory_id: str) -> Collection[str]:
        """The ids of the memories whose overlaps depend on this one."""
        return self._pairs.get(memory_id, {}).keys()

    def of(self, memory: Memory, memories: Mapping[str, Memory]) -> list[Overlap]:
        """The overlaps that are still to be settled, with the others as they are now."""
        unsettled = []
        for other_id, (text, overlap) in self._pairs.get(memory.id, {}).items():
            other = memories.get(other_id)
            is_unchanged = other and (text, overlap.other.text) == (memory.text, other.text)
            if other and is_unchanged and _is_unsettled(memory, other, overlap.conflict):
                unsettled.append(overlap._replace(other=other))
        return unsettled

    def has_conflict(self, memory: Memory, memories: Mapping[str, Memory]) -> bool:
        return any(overlap.conflict for overlap in self.of(memory, memories))


def _is_unsettled(memory: Memory, other: Memory, conflict: str | None) -> bool:
    if not memory.status.is_live:
        return False
    if conflict:
        return other.status.is_live
    if other.status is Status.REJECTED and other.verdict:
        # Rejecting one of a pair settles it. What repeats an earlier rejection is a new question.
        return other.verdict.at < memory.received_at
    return other.status.is_live
