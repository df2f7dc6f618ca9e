"""Keeps `curated/`, and its search indexes, equal to what the store says is approved."""

from collections import defaultdict
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

import orjson

from curator.base import files
from curator.base.home import Home
from curator.formats import memory_markdown
from curator.formats.curated import (
    FORMAT_VERSION,
    INDEX_NAME,
    JSON_NAME,
    entry_checksum,
)
from curator.memory import lifecycle
from curator.memory.model import Kind, Memory, Place, Scope, Status
from curator.memory.public import as_json
from curator.store.snapshot import Snapshot

MARKDOWN_NAME = "MEMORY.md"


class _Folder(NamedTuple):
    project_name: str | None
    memories: list[Memory]
    withheld: set[str]


@dataclass(frozen=True)
class _Rendered:
    memory: Memory
    project_name: str | None
    is_withheld: bool
    json: bytes
    markdown: str


class CuratedSet:
    """Remembers what it wrote, so that a verdict costs only the folder that it touches."""

    def __init__(self, home: Home) -> None:
        self._home, self.root = home, home.curated
        self._published: Snapshot | None = None
        self._day = ""
        self._rendered: dict[str, _Rendered] = {}
        self._folders: dict[Place, _Folder] = {}
        self._indexed: dict[Place, object] = {}
        self._stamps: dict[Path, files.Stamp | None] = {}

    def is_current(self, snapshot: Snapshot, now: datetime) -> bool:
        return snapshot is self._published and self._day == _day(now) and not self._disturbed()

    def owns(self, path: Path) -> bool:
        in_folder = path.parent.parent == self.root and path.name in (JSON_NAME, MARKDOWN_NAME)
        return in_folder or path in (self.root / INDEX_NAME, self._home.project_keys)

    def unverified_files(self) -> Iterator[Path]:
        """Files in which somebody may have written since we did."""
        for name in (MARKDOWN_NAME, JSON_NAME):
            for path in self.root.glob(f"*/{name}"):
                if files.stamp(path) != self._stamps.get(path):
                    yield path

    def publish(self, snapshot: Snapshot, now: datetime) -> None:
        """Write whatever differs. Call it while the store is locked."""
        if self._day != _day(now):  # Reasons for being stale change with the date.
            self._rendered, self._folders, self._day = {}, {}, _day(now)
        folders = _folders(snapshot, now)
        disturbed = {path.parent.name for path in self._disturbed()}
        contents: dict[Path, bytes] = {}
        for place, folder in folders.items():
            if place in disturbed or folder != self._folders.get(place):
                contents |= self._render(place, folder, now)
        projects = snapshot.projects.values()
        listed = [{"id": p.id, "name": p.name, "paths": p.paths} for p in projects]
        contents[self.root / INDEX_NAME] = _document(projects=listed)
        contents[self._home.project_keys] = _document(
            projects=[p.identity_keys._asdict() for p in projects]
        )
        self._published = None
        with files.writing(self.root):
            self._remove_all_but(folders)
            files.replace({p: c for p, c in contents.items() if files.read_if_present(p) != c})
        self._stamps |= {path: files.stamp(path) for path in contents}
        self._folders = folders
        self._index(len(snapshot.redactions))
        self._published = snapshot

    def _index(self, redactions: int) -> None:
        from curator.recall import index_writer  # Not needed for the pane's first frame.

        def listing(folder: _Folder) -> dict[str, bytes]:
            return {memory.id: self._rendered[memory.id].json for memory in folder.memories}

        index_writer.remove_all_but(self._home, self._folders)
        for place, folder in self._folders.items():
            state = (self._stamps[self.root / place / JSON_NAME], redactions)
            if self._indexed.get(place) != state:
                index_writer.update(self._home, place, partial(listing, folder), redactions)
                self._indexed[place] = state

    def _disturbed(self) -> list[Path]:
        return [path for path, stamp in self._stamps.items() if files.stamp(path) != stamp]

    def _render(self, place: Place, folder: _Folder, now: datetime) -> dict[Path, bytes]:
        name = folder.project_name
        rendered = [
            self._render_one(m, name, m.id in folder.withheld, now) for m in folder.memories
        ]
        items: dict[Kind, list[str]] = defaultdict(list)
        for each in rendered:
            items[each.memory.kind].append(each.markdown)
        listed = orjson.Fragment(b"[%b\n  ]" % b",".join(each.json for each in rendered))
        return {
            self.root / place / MARKDOWN_NAME: memory_markdown.document(name, items).encode(),
            self.root / place / JSON_NAME: _document(memories=listed if rendered else []),
        }

    def _render_one(
        self, memory: Memory, name: str | None, is_withheld: bool, now: datetime
    ) -> _Rendered:
        known = self._rendered.get(memory.id)
        if (
            known is None
            or known.memory is not memory
            or (known.project_name, known.is_withheld) != (name, is_withheld)
        ):
            # Sources that came after the approval have not been reviewed.
            public = as_json(memory.replace(other_sources=()), name, now)
            item = memory_markdown.item(memory, warns=True)
            public |= {"withheld": is_withheld, "checksum": memory_markdown.checksum_of(item)}
            public |= {"seal": entry_checksum(public)}
            indented = (b"\n" + orjson.dumps(public, option=orjson.OPT_INDENT_2)).replace(
                b"\n", b"\n    "
            )
            known = _Rendered(memory, name, is_withheld, indented, item)
            self._rendered[memory.id] = known
        return known

    def _remove_all_but(self, places: Container[Place]) -> None:
        for name in (JSON_NAME, MARKDOWN_NAME):
            for path in list(self.root.glob(f"*/{name}")):
                if path.parent.name not in places:
                    path.unlink()
                    self._stamps.pop(path, None)
                    with suppress(OSError):  # It stays while it holds anything else.
                        path.parent.rmdir()


def _folders(snapshot: Snapshot, now: datetime) -> dict[Place, _Folder]:
    folders = {p.id: _Folder(p.name, [], set()) for p in snapshot.projects.values()}
    folders[Scope.GLOBAL] = _Folder(None, [], set())
    for memory in snapshot.served(now):
        if (place := memory.place) not in folders:  # A hand edit may have lost its project.
            folders[place] = _Folder(place, [], set())
        folders[place].memories.append(memory)
    pending = sorted(snapshot.progress_notes(Status.PENDING), key=lambda note: note.created_at)
    awaiting = {(note.place, note.branch): note.created_at for note in pending}
    for note in snapshot.progress_notes(Status.APPROVED):
        newest = awaiting.get((note.place, note.branch))
        if newest and newest >= note.created_at and lifecycle.is_served(note, now):
            folders[note.place].withheld.add(note.id)
    return folders


def _document(**fields: object) -> bytes:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps({"version": FORMAT_VERSION, **fields}, option=options)


def _day(now: datetime) -> str:
    return now.date().isoformat()
