"""Everything in the store at one moment."""

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from itertools import chain, compress, repeat
from typing import TypeVar

from curator.memory import lifecycle
from curator.memory.model import Memory, Place, Redaction, Status
from curator.projects.project import Project

T = TypeVar("T")
IndexKey = Callable[[Memory], Hashable]
"""Gives what a memory is looked up by, or None to leave it out of the index."""
_Index = dict[Hashable, tuple[str, ...]]
_Period = tuple[datetime, datetime]

_ALWAYS: _Period = (datetime.min.replace(tzinfo=UTC), datetime.max.replace(tzinfo=UTC))
_MAX_CHANGES_TO_INHERIT = 1000


class Snapshot:
    """Never changed once made. A record that has not changed is the same object in the next one."""

    def __init__(
        self,
        memories: Mapping[str, Memory] | None = None,
        projects: Mapping[str, Project] | None = None,
        redactions: Mapping[str, Redaction] | None = None,
        last_entry: int = 0,
        revision: int = 0,
        previous: "Snapshot | None" = None,
    ) -> None:
        """The indexes of `previous` are carried over, at the cost of only what has changed."""
        self.memories = memories or {}
        self.projects = projects or {}
        self.redactions = redactions or {}
        self.last_entry = last_entry
        """The number of the last history entry that took effect."""
        self.revision = revision
        """Rises with every commit."""
        self._indexes: dict[IndexKey, _Index] = {}
        self._unchanging_period: _Period | None = None
        """The time in which no expiry date calls for a change."""
        if previous is not None:
            self._inherit(previous)

    def lookup(self, key_of: IndexKey, key: Hashable) -> list[Memory]:
        """The memories for which `key_of` gives `key`. The first call builds an index."""
        return [self.memories[memory_id] for memory_id in self._index(key_of).get(key, ())]

    def count(self, key_of: IndexKey, key: Hashable) -> int:
        """How many memories `lookup` would give."""
        return len(self._index(key_of).get(key, ()))

    def served(self, now: datetime) -> Sequence[Memory]:
        """The memories that agents may be given."""
        return [memory for memory in self.memories.values() if lifecycle.is_served(memory, now)]

    def is_out_of_date(self, now: datetime) -> bool:
        """Whether some memory has to be archived by now, or was archived before its time."""
        if self._unchanging_period and _is_within(self._unchanging_period, now):
            return False
        self._unchanging_period = _narrowed(_ALWAYS, self.memories.values())
        return not _is_within(self._unchanging_period, now)

    def place_name(self, place: Place) -> str:
        """A project's name, or `global` or `unassigned`."""
        project = self.projects.get(place)
        return project.name if project else str(place)

    def project_name(self, memory: Memory) -> str | None:
        return self.place_name(memory.project_id) if memory.project_id else None

    def _index(self, key_of: IndexKey) -> _Index:
        if key_of not in self._indexes:
            self._indexes[key_of] = _updated({}, key_of, (), self.memories.values())
        return self._indexes[key_of]

    def _inherit(self, previous: "Snapshot") -> None:
        new = changed_records(previous.memories, self.memories)
        old = [previous.memories[memory.id] for memory in new if memory.id in previous.memories]
        has_lost_some = len(previous.memories) - len(old) + len(new) != len(self.memories)
        if has_lost_some or len(new) > _MAX_CHANGES_TO_INHERIT:
            return
        for key_of, index in previous._indexes.copy().items():  # Another thread may be adding one.
            self._indexes[key_of] = _updated(index, key_of, old, new)
        if previous._unchanging_period:
            self._unchanging_period = _narrowed(previous._unchanging_period, new)


def changed_records(before: Mapping[str, T], after: Mapping[str, T]) -> list[T]:
    """The records of `after` that are new or different.

    It runs on every key. Tables keep their order, so a first pass in C compares them position by
    position, and only what differs there is looked up.
    """
    earlier = chain(before.values(), repeat(None))
    suspects = compress(after, map(operator.is_not, after.values(), earlier))
    return [after[key] for key in suspects if after[key] is not before.get(key)]


def _updated(
    index: _Index, key_of: IndexKey, old: Iterable[Memory], new: Iterable[Memory]
) -> _Index:
    """A copy of an index, without the `old` revisions of some memories and with the `new`."""
    groups: dict[Hashable, list[str]] = {}

    def group(key: Hashable) -> list[str]:
        if key not in groups:
            groups[key] = list(index.get(key, ()))
        return groups[key]

    for memory in old:
        if (key := key_of(memory)) is not None:
            group(key).remove(memory.id)
    for memory in new:
        if (key := key_of(memory)) is not None:
            group(key).append(memory.id)
    if not groups:
        return index
    return index | {key: tuple(ids) for key, ids in groups.items()}


def _is_within(period: _Period, moment: datetime) -> bool:
    start, end = period
    return start <= moment < end


def _narrowed(period: _Period, memories: Iterable[Memory]) -> _Period:
    """The part of a period in which the expiry dates of these memories call for no change."""
    start, end = period
    for memory in memories:
        if memory.expires_at is None or memory.pinned:
            continue
        if memory.status is Status.APPROVED:
            end = min(end, memory.expires_at)
        elif lifecycle.has_lapsed(memory):
            start = max(start, memory.expires_at)
    return start, end
