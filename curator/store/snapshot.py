"""Everything in the store at one moment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

from curator.memory.model import Kind, Memory, Place, Redaction, Status
from curator.memory.projects import Project


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Never changed once made. Unchanged memories are the same objects in the next snapshot."""

    memories: Mapping[str, Memory] = field(default_factory=dict)
    projects: Mapping[str, Project] = field(default_factory=dict)
    redactions: Mapping[str, Redaction] = field(default_factory=dict)
    last_entry: int = 0
    """The number of the last history entry that took effect."""

    def has_lapsed(self, now: datetime) -> bool:
        """Whether any approved memory has run out."""
        return self._next_expiry is not None and self._next_expiry <= now

    @cached_property
    def _next_expiry(self) -> datetime | None:
        running = (m for m in self.memories.values() if m.status is Status.APPROVED)
        return min((m.expires_at for m in running if m.expires_at and not m.pinned), default=None)

    @cached_property
    def progress_notes(self) -> list[str]:
        return [key for key, memory in self.memories.items() if memory.kind is Kind.PROGRESS]

    def place_name(self, place: Place) -> str:
        """A project's name, or `global` or `unassigned`."""
        project = self.projects.get(place)
        return project.name if project else str(place)

    def project_name(self, memory: Memory) -> str | None:
        return self.place_name(memory.project_id) if memory.project_id else None
