"""Each proposal's neighbours, as far as they are known. They are looked up off the UI thread."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING

from curator.memory.model import Memory, Status
from curator.review import replacement
from curator.store.snapshot import Snapshot
from curator.tui.lookups import Lookups
from curator.tui.workers import Workers

if TYPE_CHECKING:
    from curator.conflicts.neighbours import Neighbour, Neighbours


class Neighbourhood:
    def __init__(self, background: Workers, ready: Callable[[], object]) -> None:
        self._background = background
        self._lookups: Lookups[list[Neighbour]] = Lookups(background.lookups, ready)
        self._last: dict[str, tuple[str, list[Neighbour]]] = {}

    def of(self, proposal: Memory, snapshot: Snapshot) -> "list[Neighbour] | None":
        """None until they are first known. After any change, the last answer stands meanwhile.

        It is renewed only while the keyboard is quiet, because a lookup would slow each verdict.
        """
        if proposal.status is not Status.PENDING:
            return []
        text, last = self._last.get(proposal.id, (None, []))
        if text != proposal.text or self._background.keyboard_is_quiet.is_set():
            question = (proposal.id, proposal.text, snapshot)
            answer = self._lookups.get(question, partial(self.find, proposal, snapshot))
            if isinstance(answer, list):
                text, last = self._last[proposal.id] = proposal.text, answer
        if text != proposal.text:
            return None
        unchanged = []
        for neighbour in last:
            memory = snapshot.memories.get(neighbour.memory.id)
            if memory and memory.text == neighbour.memory.text:
                unchanged.append(neighbour._replace(memory=memory))
        return unchanged

    def displaced(self, proposal: Memory, snapshot: Snapshot) -> list[Memory]:
        """What approving it would archive."""
        if proposal.status is not Status.PENDING:
            return []
        notes = replacement.progress_notes_beside(snapshot, proposal)
        return replacement.displaced(snapshot.memories, proposal, notes)

    def find(self, proposal: Memory, snapshot: Snapshot) -> "list[Neighbour]":
        """Call it on the lookups' thread."""
        return self._neighbours.of(proposal, snapshot.memories)

    def find_by_words(self, proposal: Memory, snapshot: Snapshot) -> "list[Neighbour]":
        """Likewise, and cheap enough for a whole group."""
        return self._neighbours.by_words(proposal, snapshot.memories)

    @cached_property
    def _neighbours(self) -> "Neighbours":
        from curator.conflicts.neighbours import Neighbours

        return Neighbours(self._background.curator.home, self._background.keyboard_is_quiet)
