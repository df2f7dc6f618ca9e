"""Each proposal's neighbours, as far as they are known. They are looked up off the UI thread."""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property, partial
from typing import TYPE_CHECKING

from curator.home import Home
from curator.memory.model import Kind, Memory, Status
from curator.review import succession
from curator.review.curator import Snapshot
from curator.tui.lookups import Lookups

if TYPE_CHECKING:
    from curator.health.neighbours import Neighbour, Neighbours

_AFTER_PAINT = 0.03


class Neighbourhood:
    def __init__(self, home: Home, thread: ThreadPoolExecutor, ready: Callable[[], object]) -> None:
        self._home = home
        self._lookups: Lookups[list[Neighbour]] = Lookups(thread, ready)
        self._last: dict[str, tuple[str, list[Neighbour]]] = {}

    def of(self, proposal: Memory, snapshot: Snapshot) -> "list[Neighbour] | None":
        """None until they are first known. After any change, the last answer stands meanwhile."""
        if proposal.status is not Status.PENDING:
            return []
        question = (proposal.id, proposal.text, snapshot)
        answer = self._lookups.get(
            question, partial(self.find, proposal, snapshot, time.monotonic() + _AFTER_PAINT)
        )
        if isinstance(answer, list):
            self._last[proposal.id] = proposal.text, answer
        text, last = self._last.get(proposal.id, (None, []))
        if text != proposal.text:
            return None
        present = ((snapshot.memories.get(each.memory.id), each) for each in last)
        return [each._replace(memory=m) for m, each in present if m and m.text == each.memory.text]

    def displaced(self, proposal: Memory, snapshot: Snapshot) -> list[Memory]:
        """What approving it would archive. Few proposals replace anything, and they pay for it."""
        is_note = proposal.kind is Kind.PROGRESS
        if proposal.status is not Status.PENDING or not (
            is_note or proposal.replaces or proposal.absorbs
        ):
            return []
        return succession.displaced(
            snapshot.memories, proposal, snapshot.progress_notes if is_note else ()
        )

    def find(
        self, proposal: Memory, snapshot: Snapshot, not_before: float = 0
    ) -> "list[Neighbour]":
        """Call it on the thread."""
        time.sleep(max(0, not_before - time.monotonic()))  # It would compete with painting.
        return self._neighbours.of(proposal, snapshot.memories)

    @cached_property
    def _neighbours(self) -> "Neighbours":
        from curator.health.neighbours import Neighbours

        return Neighbours(self._home)
