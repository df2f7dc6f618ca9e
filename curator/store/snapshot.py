"""Everything in the store at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from curator.memory import lifecycle
from curator.memory.model import Kind, Memory, Place, Redaction, Scope, Status
from curator.projects.project import Project


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Never changed once made. Unchanged memories are the same objects in the next snapshot."""

    memories: Mapping[str, Memory] = field(default_factory=dict)
    projects: Mapping[str, Project] = field(default_factory=dict)
    redactions: Mapping[str, Redaction] = field(default_factory=dict)
    last_entry: int = 0
    """The number of the last history entry that took effect."""

    def served(self, now: datetime) -> Sequence[Memory]:
        """The memories that agents may be given."""
        if self.has_lapsed(now):
            return [memory for memory in self._approved if lifecycle.is_served(memory, now)]
        nowhere = Scope.UNASSIGNED
        return [memory for memory in self._approved if memory.scope is not nowhere]

    def has_lapsed(self, now: datetime) -> bool:
        """Whether any approved memory has run out."""
        return self._next_expiry is not None and self._next_expiry <= now

    @cached_property
    def _approved(self) -> list[Memory]:
        approved = Status.APPROVED  # Looking up a member takes longer than the comparison.
        return [memory for memory in self.memories.values() if memory.status is approved]

    @cached_property
    def _next_expiry(self) -> datetime | None:
        ends = (m.expires_at for m in self._approved if m.expires_at and not m.pinned)
        return min(ends, default=None)

    def progress_notes(self, status: Status) -> Sequence[Memory]:
        return self._progress_notes[status]

    @cached_property
    def _progress_notes(self) -> dict[Status, list[Memory]]:
        notes: dict[Status, list[Memory]] = {status: [] for status in Status}
        for note in (m for m in self.memories.values() if m.kind is Kind.PROGRESS):
            notes[note.status].append(note)
        return notes

    def place_name(self, place: Place) -> str:
        """A project's name, or `global` or `unassigned`."""
        project = self.projects.get(place)
        return project.name if project else str(place)

    def project_name(self, memory: Memory) -> str | None:
        return self.place_name(memory.project_id) if memory.project_id else None
