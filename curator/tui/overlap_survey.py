"""Finds conflicts and repeats among the listed memories, while the keyboard is quiet.

A comparison takes milliseconds, so only what the user can see or has asked about is compared.
"""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice

from curator.base import log
from curator.base.errors import CuratorError
from curator.conflicts import overlaps
from curator.memory.model import Memory
from curator.review import query
from curator.store.snapshot import Snapshot
from curator.tui.list_state import ListState, View
from curator.tui.neighbourhood import Neighbourhood
from curator.tui.tree import Row
from curator.tui.workers import Workers

_BATCH_SIZE = 10
_MAX_SECONDS_TO_WAIT = 4


class OverlapSurvey:
    def __init__(self, state: ListState, neighbourhood: Neighbourhood, background: Workers) -> None:
        self._state = state
        self._neighbourhood = neighbourhood
        self._thread = background.lookups
        self._is_running = False
        self._must_pause = False

    async def compare(self, memories: Sequence[Memory]) -> int:
        """For a key that needs the result. Returns how many there was no time for."""
        deadline = time.monotonic() + _MAX_SECONDS_TO_WAIT
        await self._compare(memories, lambda: time.monotonic() > deadline)
        return len(list(self._uncompared(memories)))

    def wanted(self, rows: Iterable[Row]) -> list[Memory]:
        """What has still to be compared for the filter, or for these rows and their groups."""
        state = self._state
        if self._is_running:
            return []
        if query.asks_for_conflicts(state.filter_text):
            stored = state.snapshot.memories.values()
            in_place = (memory for memory in stored if state.place in (None, memory.place))
            return list(self._uncompared(memory for memory in in_place if memory.status.is_live))
        if state.view is not View.PENDING:
            return []
        tree = state.tree
        outermost = {(top := tree.outermost(row)).id: top for row in rows}
        return list(self._uncompared(m for row in outermost.values() for m in tree.members(row)))

    async def run(self, memories: Sequence[Memory], redraw: Callable[[], None]) -> None:
        """Compare in the background, until `pause`."""
        self._is_running = True
        self._must_pause = False
        try:
            await self._compare(memories, lambda: self._must_pause, redraw)
        finally:
            self._is_running = False
        redraw()

    def pause(self) -> None:
        self._must_pause = True

    async def _compare(
        self,
        memories: Iterable[Memory],
        should_stop: Callable[[], bool],
        on_finding: Callable[[], None] = lambda: None,
    ) -> None:
        remaining = self._uncompared(memories)
        while not should_stop() and (batch := list(islice(remaining, _BATCH_SIZE))):
            future = self._thread.submit(self._find, batch, self._state.snapshot)
            results = await asyncio.wrap_future(future)
            self._state.note_overlaps(zip(batch, results, strict=True))
            if any(results):
                on_finding()

    def _uncompared(self, memories: Iterable[Memory]) -> Iterator[Memory]:
        return (memory for memory in memories if not self._state.overlaps.is_compared(memory))

    def _find(self, batch: list[Memory], snapshot: Snapshot) -> list[list[overlaps.Overlap]]:
        """Runs on the lookups' thread."""
        with log.ignoring(CuratorError, because="the card, too, does without neighbours then"):
            find = self._neighbourhood.find_by_words
            return [overlaps.among(memory, find(memory, snapshot)) for memory in batch]
        return [[] for _ in batch]
