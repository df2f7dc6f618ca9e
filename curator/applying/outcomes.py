"""Decides, from the verdicts, which memories are to stand where a rule stands now."""

from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property

from curator.memory import lifecycle
from curator.memory.model import Flag, Memory, Place, Status, Via
from curator.review import replacement
from curator.store.snapshot import Snapshot


class Outcomes:
    def __init__(
        self, snapshot: Snapshot, place: Place, edited_ids: Collection[str], now: datetime
    ) -> None:
        self._place = place
        self._snapshot = snapshot
        self._edited_ids = edited_ids
        self._now = now

    def is_edited(self, memory: Memory) -> bool:
        """Whether a person has changed its words. A flagged edit waits for its second look."""
        awaits_a_look = memory.status is Status.PENDING and Flag.OVERRIDE in memory.flags
        return memory.id in self._edited_ids and not awaits_a_look

    def leaves(self, memory: Memory) -> bool:
        """A proposal that was archived automatically has had no verdict, and so its rule stays."""
        if memory.status is Status.EXPIRED:
            is_automatic = memory.verdict is None or memory.verdict.via is Via.AUTO
            return memory.confirmed_at is not None or not is_automatic
        return memory.status is Status.REJECTED

    def has_verdict(self, memory: Memory) -> bool:
        return self.leaves(memory) or self.is_edited(memory) or bool(self.unwritten_parts(memory))

    def can_move(self, memory: Memory) -> bool:
        """Only what the whole project shares, and only once it is approved."""
        is_shared = memory.project_id == self._place and not memory.is_personal
        return bool(memory.files) and is_shared and lifecycle.is_served(memory, self._now)

    def successors(self, memory: Memory) -> Iterator[Memory]:
        """What takes the place of a memory that leaves, and may be written into its file.

        That is its replacement, or the memory that it was meant to replace but did not.
        """
        memories = self._snapshot.memories
        ids = [memory.replaced_by]
        if memory.status is Status.REJECTED and memory.confirmed_at is None:
            ids = [memory.replaces, *memory.absorbs]
        for successor in filter(None, (replacement.successor(memories, key) for key in ids)):
            would_leak = successor.is_personal and not memory.is_personal
            if successor.place == memory.place and not would_leak:
                yield successor

    def unwritten_parts(self, memory: Memory) -> list[Memory]:
        """The memories that were split off this one, and are in no file yet."""
        parts = self._snapshot.lookup(_split_from, memory.id)
        live = (part for part in parts if part.status.is_live)
        unwritten = (part for part in live if part.original and not part.original.words)
        return sorted(unwritten, key=lambda part: self._positions[part.id])

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {key: position for position, key in enumerate(self._snapshot.memories)}


def _split_from(memory: Memory) -> str | None:
    return memory.split_from
