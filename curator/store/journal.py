"""Commits that `store.json` does not have yet, one JSON line each.

Writing `store.json` costs as much as the store is large. So a burst of verdicts appends a line for
each, and `store.json` is written once at its end. A line holds only the fields that changed, which
lets it be applied on top of a hand edit.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from curator.base import files
from curator.base.errors import StoreError, cause
from curator.memory.base import Model
from curator.memory.model import Memory
from curator.projects.project import Project
from curator.store.snapshot import Snapshot, changed_records

R = TypeVar("R", Memory, Project)
Patches = dict[str, dict[str, Any]]
"""The changed fields of each record, by its id."""


class _Line(Model):
    revision: int
    last_entry: int
    memories: Patches
    projects: Patches


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> bytes:
        """Its finished lines. One that a crash cut short was never acknowledged."""
        try:
            content = files.read_if_present(self.path) or b""
        except OSError as error:
            raise StoreError(f"Could not read {self.path}: {cause(error)}.") from None
        return content[: content.rfind(b"\n") + 1]

    def replay(self, content: bytes, start: Snapshot) -> Snapshot:
        """The state after the lines of `content` that follow on from `start`."""
        if not content:
            return start
        memories = dict(start.memories)
        projects = dict(start.projects)
        revision = start.revision
        last_entry = start.last_entry
        for number, text in enumerate(content.splitlines(), 1):
            if not text.strip():
                continue
            try:
                line = _Line.model_validate_json(text)
                if line.revision == revision + 1:
                    _apply(memories, Memory, line.memories)
                    _apply(projects, Project, line.projects)
                    revision = line.revision
                    last_entry = line.last_entry
            except ValidationError:
                raise StoreError(
                    f"{self.path} is damaged at line {number}. It was left untouched: correct "
                    "it, or delete it from that line on to give up the last few verdicts."
                ) from None
        return Snapshot(memories, projects, start.redactions, last_entry, revision, start)

    def append(self, before: Snapshot, after: Snapshot, at: int) -> int:
        """Durably add a commit after the first `at` bytes. Returns the new length."""
        line = _Line(
            revision=after.revision,
            last_entry=after.last_entry,
            memories=_patches(before.memories, after.memories),
            projects=_patches(before.projects, after.projects),
        )
        content = f"{line.model_dump_json()}\n".encode()
        files.append(self.path, content, at)
        return at + len(content)


def can_hold(before: Snapshot, after: Snapshot) -> bool:
    """A line cannot remove a project, and a redaction must reach every file at once."""
    return before.redactions == after.redactions and before.projects.keys() <= after.projects.keys()


def _patches(before: Mapping[str, R], after: Mapping[str, R]) -> Patches:
    patches = {}
    for record in changed_records(before, after):
        if record.id in before:
            old = before[record.id].model_dump(mode="json")
            new = record.model_dump(mode="json")
            patches[record.id] = {name: new[name] for name in new if new[name] != old[name]}
        else:
            patches[record.id] = record.model_dump(mode="json", exclude_defaults=True)
    return patches


def _apply(records: dict[str, R], model: type[R], patches: Patches) -> None:
    for record_id, patch in patches.items():
        if record_id in records:
            records[record_id] = model.model_validate(records[record_id].model_dump() | patch)
        elif "id" in patch:  # Otherwise it changes a record that a hand edit has deleted.
            records[record_id] = model.model_validate(patch)
