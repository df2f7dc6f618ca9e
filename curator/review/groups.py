"""Sorts memories into groups: by session, or by folder, file and heading.

A group has at least two members, of any status, so the groups stay put while verdicts are made.
"""

import math
import os
from collections import defaultdict
from collections.abc import Container, Iterable, Sequence
from enum import Enum
from itertools import takewhile
from typing import NamedTuple

from curator.base.home import expanded
from curator.formats.rules.rule import rule_of
from curator.memory.model import Memory

_TITLE_OF_RETIREMENTS = "Deleted from the file"

Order = tuple[float, ...]
"""Sorts groups and memories. A member's order starts with that of its group."""


class Level(Enum):
    SESSION = "session"
    FOLDER = "folder"
    FILE = "file"
    SECTION = "section"
    """What stands under one heading, or after one sentence that introduces a list."""


class Group(NamedTuple):
    level: Level
    id: tuple[str, ...]
    """A session's id, or a path and then any headings."""
    titles: tuple[str, ...]
    """The end of its id: what the groups around it do not say."""
    order: Order
    depth: int
    """How many groups are around it."""


class Placement(NamedTuple):
    order: Order
    groups: tuple[Group, ...] = ()
    """Outermost first."""
    titles: tuple[str, ...] = ()
    """The memory's headings that none of its groups shows."""

    @property
    def is_first(self) -> bool:
        """Whether it leads its outermost group, or is in none."""
        return not (self.groups and any(self.order[len(self.groups[0].order) :]))


class _Origin(NamedTuple):
    """What an outermost group is made from."""

    level: Level
    name: str


class Outline:
    """Where each memory stands: the latest arrivals first, and a file's rules in its own order."""

    def __init__(self, memories: Iterable[Memory], roots: Container[str] = ()) -> None:
        """`roots` are the checkouts. The files at the top of one are not gathered in a folder."""
        self._roots = roots
        self._memories: dict[str, Memory] = {}
        self._arrival_orders: dict[str, Order] = {}
        self._store_indexes: dict[str, int] = {}
        self._members: dict[_Origin, set[str]] = defaultdict(set)
        self.placements: dict[str, Placement] = {}
        self.update(memories)

    def update(self, changed: Iterable[Memory]) -> set[str]:
        """Take in new and revised memories. Returns the ids of all that were placed anew."""
        placed = set()
        origins = set()
        for memory in changed:
            before = self._memories.get(memory.id)
            self._memories[memory.id] = memory
            if before and _inputs(before) == _inputs(memory):
                continue
            if before and (old_origin := self._origin(before)):
                self._members[old_origin].remove(memory.id)
                origins.add(old_origin)
            index = self._store_indexes.setdefault(memory.id, len(self._store_indexes))
            order = (-memory.received_at.timestamp(), -memory.created_at.timestamp(), index)
            self._arrival_orders[memory.id] = order
            if origin := self._origin(memory):
                self._members[origin].add(memory.id)
                origins.add(origin)
            else:
                self.placements[memory.id] = Placement(order)
                placed.add(memory.id)
        for origin in origins:
            if members := self._members[origin]:
                self._place(origin, sorted(members, key=self._arrival_orders.__getitem__))
                placed |= members
        return placed

    def placement_by_verdict(self, memory: Memory) -> Placement:
        """Where it stands in a list without groups, with the latest verdict first."""
        judged_at = memory.verdict.at if memory.verdict else memory.received_at
        order = (-judged_at.timestamp(), *self._arrival_orders[memory.id][1:])
        return Placement(order, titles=_trail(memory)[1:])

    def _origin(self, memory: Memory) -> _Origin | None:
        session_id = memory.source.session_id
        if session_id and not memory.stands_in_file:
            return _Origin(Level.SESSION, session_id)
        path = _file_of(memory)
        if not path:
            return None
        folder = os.path.dirname(path)  # noqa: PTH120 (a Path takes five times as long)
        if folder in self._roots:
            return _Origin(Level.FILE, path)
        return _Origin(Level.FOLDER, folder)

    def _place(self, origin: _Origin, member_ids: Sequence[str]) -> None:
        order = self._arrival_orders[member_ids[0]]
        outermost = (Group(origin.level, (origin.name,), (origin.name,), order, depth=0),)
        if origin.level is Level.SESSION:
            groups = outermost if len(member_ids) > 1 else ()
            for position, memory_id in enumerate(member_ids):
                self.placements[memory_id] = Placement((*order, position), groups)
            return
        members = sorted((self._memories[key] for key in member_ids), key=_place_in_file)
        trails = {memory.id: _trail(memory) for memory in members}
        has_several_files = len({trail[0] for trail in trails.values()}) > 1
        self._divide(trails, 0, order, outermost if has_several_files else ())

    def _divide(
        self,
        trails: dict[str, tuple[str, ...]],
        start: int,
        order: Order,
        groups: tuple[Group, ...],
    ) -> None:
        """Place memories whose trails agree up to `start`, by what comes next in them."""
        branches: dict[object, dict[str, tuple[str, ...]]] = defaultdict(dict)
        for memory_id, trail in trails.items():
            branches[trail[start : start + 1] or memory_id][memory_id] = trail
        for position, branch in enumerate(branches.values()):
            own_order = (*order, position)
            memory_id, trail = next(iter(branch.items()))
            if len(branch) == 1:
                headings = trail[max(1, start) :]
                self.placements[memory_id] = Placement(own_order, groups, headings)
                continue
            level = Level.SECTION if start else Level.FILE
            end = _shared_length(branch.values()) if start else 1
            group = Group(level, trail[:end], trail[start:end], own_order, len(groups))
            self._divide(branch, end, own_order, (*groups, group))


def _inputs(memory: Memory) -> object:
    """What decides where a memory stands."""
    return memory.original, memory.source.session_id, memory.received_at, memory.created_at


def _file_of(memory: Memory) -> str:
    """The file that it was imported from, or that the rule which it would retire has left."""
    if memory.original:
        return memory.original.path
    origin = memory.source.origin or ""
    return str(expanded(origin)) if memory.retires and origin.startswith(("/", "~/")) else ""


def _place_in_file(memory: Memory) -> tuple[str, float]:
    lines = memory.original.lines if memory.original else None
    return _file_of(memory), lines.first if lines else math.inf


def _trail(memory: Memory) -> tuple[str, ...]:
    """A memory's file, its headings, and the sentence that introduced its list."""
    original = memory.original
    if original is None:
        path = _file_of(memory)
        return (path, _TITLE_OF_RETIREMENTS) if path else ("",)
    headings = original.headings
    if not headings and memory.stands_in_file:
        headings = rule_of(memory).headings  # The first release kept them only in the text.
    return (original.path, *headings, *filter(None, [original.lead]))


def _shared_length(trails: Iterable[tuple[str, ...]]) -> int:
    steps = zip(*trails, strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, steps)))
