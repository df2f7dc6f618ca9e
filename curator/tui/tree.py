"""One view's memories as rows, under groups that fold. Plain Python, with no widgets.

Its lists are kept sorted, so a verdict or a move finds its place by bisection.
"""

import math
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from curator.memory.model import Memory
from curator.review.groups import Group, Level, Order, Placement

T = TypeVar("T")

Row = Memory | Group
GroupId = tuple[str, ...]
RowId = str | GroupId


class Entry(NamedTuple):
    placement: Placement
    memory: Memory
    needs_look: bool


_ORDER = attrgetter("placement.order")


@dataclass
class _Sorted(Generic[T]):
    """Items by their order, in two lists that run side by side."""

    orders: list[Order] = field(default_factory=list)
    items: list[T] = field(default_factory=list)

    def index(self, order: Order) -> int:
        """Where the first item at or after this order is."""
        return bisect_left(self.orders, order)

    def span(self, order: Order) -> range:
        """Where the item with this order is, and all that stand under it."""
        return range(self.index(order), self.index((*order, math.inf)))

    def replace(self, order: Order, others: "_Sorted[T]") -> None:
        """Put others in the place of the item with this order, and of all that stand under it."""
        span = self.span(order)
        self.orders[span.start : span.stop] = others.orders
        self.items[span.start : span.stop] = others.items

    def put(self, order: Order, item: T) -> None:
        index = self.index(order)
        if self.orders[index : index + 1] != [order]:
            self.orders.insert(index, order)
            self.items.insert(index, item)

    def discard(self, order: Order) -> None:
        self.replace(order, _Sorted())


def _sorted_memories(entries: Sequence[Entry]) -> _Sorted[Memory]:
    return _Sorted(list(map(_ORDER, entries)), [entry.memory for entry in entries])


class Tree:
    def __init__(self, entries: Iterable[Entry], folded: frozenset[GroupId] = frozenset()) -> None:
        self.folded = folded
        ordered = sorted(entries, key=_ORDER)
        self._entries = {entry.memory.id: entry for entry in ordered}
        self._memories = _sorted_memories(ordered)
        self._to_look_at = _sorted_memories([entry for entry in ordered if entry.needs_look])
        self._groups = {group.id: group for entry in ordered for group in entry.placement.groups}
        self._rows = self._rows_of(ordered)

    @property
    def memories(self) -> list[Memory]:
        """All of them, folded away or not."""
        return self._memories.items

    @property
    def rows(self) -> list[Row]:
        return self._rows.items

    @property
    def has_groups(self) -> bool:
        return bool(self._groups)

    def among(self, memory_ids: set[str]) -> set[str]:
        """Those of these ids that are in the tree."""
        return self._entries.keys() & memory_ids

    def entry(self, memory: Memory) -> Entry:
        return self._entries[memory.id]

    def order(self, row: Row) -> Order:
        return row.order if isinstance(row, Group) else self.entry(row).placement.order

    def span(self, row: Row) -> range:
        """Which of `memories` a row stands for."""
        return self._memories.span(self.order(row))

    def members(self, row: Row) -> list[Memory]:
        span = self.span(row)
        return self.memories[span.start : span.stop]

    def needing_look(self, row: Row) -> list[Memory]:
        span = self._to_look_at.span(self.order(row))
        return self._to_look_at.items[span.start : span.stop]

    def count_needing_look(self, row: Row) -> int:
        return len(self._to_look_at.span(self.order(row)))

    @property
    def all_needing_look(self) -> list[Memory]:
        return self._to_look_at.items

    def next_needing_look(self, row: Row, backwards: bool) -> Memory | None:
        """The nearest one from a row, going round at the end. A group's own members come first."""
        memories = self._to_look_at.items
        if not memories:
            return None
        span = self._to_look_at.span(self.order(row))
        if backwards:
            return memories[span.start - 1]
        return memories[(span.start if isinstance(row, Group) else span.stop) % len(memories)]

    def on_way_to_look(self, row: Row, backwards: bool) -> list[Memory]:
        """The memories from a row to the next that needs a look. All of them, if none does."""
        target = self.next_needing_look(row, backwards)
        start = self.span(row).start
        end = self.span(target).start if target else start
        if backwards:
            start, end = end, start
        if start < end:
            return self.memories[start:end]
        return [*self.memories[start:], *self.memories[:end]]

    def groups_around(self, row: Row) -> tuple[Group, ...]:
        """Outermost first."""
        if isinstance(row, Group):
            return self.groups_around(self.memories[self.span(row).start])[: row.depth]
        return self.entry(row).placement.groups

    def parent(self, row: Row) -> Group | None:
        around = self.groups_around(row)
        return around[-1] if around else None

    def outermost(self, row: Row) -> Row:
        around = self.groups_around(row)
        return around[0] if around else row

    def find(self, row_id: RowId) -> int | None:
        """The row of a memory or a group, or of the folded group that hides it."""
        if isinstance(row_id, str):
            entry = self._entries.get(row_id)
            order = entry.placement.order if entry else None
        else:
            group = self._groups.get(row_id)
            order = group.order if group else None
        if order is None:
            return None
        return self._rows.index((*order, -math.inf)) - 1

    def stop_from(self, order: Order) -> int:
        """The first row at or after an order that the cursor stops at, or else the last row."""
        return self.nearest_stop(self._rows.index(order))

    def nearest_stop(self, index: int, backwards: bool = False) -> int:
        """The cursor passes over the rows of open groups, so that each step is to a memory."""
        index = max(0, min(index, len(self.rows) - 1))
        while backwards and index > 0 and self._is_open_group(index):
            index -= 1
        while self.rows and self._is_open_group(index):
            index += 1
        return index

    def add(self, entry: Entry) -> None:
        placement, memory, needs_look = entry
        self._entries[memory.id] = entry
        self._memories.put(placement.order, memory)
        if needs_look:
            self._to_look_at.put(placement.order, memory)
        self._groups.update((group.id, group) for group in placement.groups)
        rows = self._rows_of([entry])
        for order, row in zip(rows.orders, rows.items, strict=True):
            self._rows.put(order, row)

    def remove(self, memory_id: str) -> None:
        entry = self._entries.pop(memory_id, None)
        if entry is None:
            return
        order = entry.placement.order
        self._memories.discard(order)
        self._to_look_at.discard(order)
        self._rows.discard(order)
        for group in entry.placement.groups:
            if not self.span(group):
                self._rows.discard(group.order)
                del self._groups[group.id]

    def set_folded(self, group: Group, is_folded: bool) -> None:
        """For a group that has a row."""
        self.folded = self.folded | {group.id} if is_folded else self.folded - {group.id}
        rows = self._rows_of(map(self.entry, self.members(group)), from_depth=group.depth)
        self._rows.replace(group.order, rows)

    def unfold_around(self, memory: Memory) -> None:
        for group in self.entry(memory).placement.groups:
            if group.id in self.folded:
                self.set_folded(group, False)

    def fold_only(self, folded: frozenset[GroupId]) -> None:
        if folded != self.folded:
            self.folded = folded
            self._rows = self._rows_of(map(self.entry, self.memories))

    def fold_further(self) -> None:
        """Fold the sessions and the files' main sections; then the files too; then nothing."""
        is_open = [row for row in self.rows if isinstance(row, Group) and row.id not in self.folded]
        sections = {group.id for group in is_open if self._is_main_section(group)}
        outermost = {group.id for group in is_open if group.depth == 0}
        further = sections or outermost
        self.fold_only(self.folded | further if further else frozenset())

    def _is_main_section(self, group: Group) -> bool:
        parent = self.parent(group)
        is_in_file = parent is not None and parent.level is Level.FILE
        return is_in_file or group.level is Level.SESSION

    def _is_open_group(self, index: int) -> bool:
        row = self.rows[index]
        return isinstance(row, Group) and row.id not in self.folded

    def _rows_of(self, entries: Iterable[Entry], from_depth: int = 0) -> _Sorted[Row]:
        """The rows that show these sorted entries."""
        rows: _Sorted[Row] = _Sorted()
        seen = set()
        for placement, memory, _ in entries:
            for group in placement.groups[from_depth:]:
                if group.id not in seen:
                    seen.add(group.id)
                    rows.orders.append(group.order)
                    rows.items.append(group)
                if group.id in self.folded:
                    break
            else:
                rows.orders.append(placement.order)
                rows.items.append(memory)
        return rows
