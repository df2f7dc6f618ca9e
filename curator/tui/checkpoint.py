"""How the pane stood when a run of keys began, so that the run can be taken back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from curator.review.curator import Curator
from curator.tui.list_state import Position

T = TypeVar("T")


class TakenBackError(Exception):
    """Ends an action whose key has meanwhile turned out to be part of a sentence."""


@dataclass
class Checkpoint:
    position: Position
    screens: Sequence[object]
    has_writes: bool = False
    is_taken_back: bool = False
    entries: set[int] = field(default_factory=set)
    """The history entries that the run has made. Only the writer's thread touches them."""

    def recording(self, job: Callable[[Curator], T]) -> Callable[[Curator], T]:
        """The same job, with the history entries that it makes noted here."""
        self.has_writes = True

        def recorded(curator: Curator) -> T:
            before = set(curator.own_entries)
            try:
                return job(curator)
            finally:
                self.entries |= curator.own_entries - before

        return recorded

    def take_back(self, curator: Curator) -> int:
        """Reverse the run's entries, and return how many there were."""
        from curator.review import undo

        return undo.reverse_entries(curator, self.entries)
