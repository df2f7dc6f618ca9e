"""Keeps `curated/` equal to what the store says is approved."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import orjson

from curator import files
from curator.memory import lifecycle
from curator.memory.model import Kind, Memory, Place, Scope
from curator.memory.public import as_json
from curator.publish import markdown
from curator.store.snapshot import Snapshot

FORMAT_VERSION = 1
INDEX_NAME = "index.json"
JSON_NAME = "memories.json"
MARKDOWN_NAME = "MEMORY.md"


@dataclass(frozen=True)
class _Rendered:
    memory: Memory
    project_name: str | None
    json: bytes
    markdown: str


class CuratedSet:
    """Remembers what it wrote, so that a verdict costs only the folder that it touches."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._published: Snapshot | None = None
        self._day = ""
        self._rendered: dict[str, _Rendered] = {}
        self._folders: dict[Place, tuple[str | None, list[Memory]]] = {}
        self._stamps: dict[Path, files.Stamp | None] = {}

    def is_current(self, snapshot: Snapshot, now: datetime) -> bool:
        return snapshot is self._published and self._day == _day(now) and not self._disturbed()

    def owns(self, path: Path) -> bool:
        in_folder = path.parent.parent == self.root and path.name in (JSON_NAME, MARKDOWN_NAME)
        return in_folder or path == self.root / INDEX_NAME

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
        served: dict[Place, list[Memory]] = {p: [] for p in (Scope.GLOBAL, *snapshot.projects)}
        for memory in snapshot.memories.values():
            if lifecycle.is_served(memory, now):
                served.setdefault(memory.place, []).append(memory)
        folders = {
            place: (None if place == Scope.GLOBAL else snapshot.place_name(place), memories)
            for place, memories in served.items()
        }
        disturbed = {path.parent.name for path in self._disturbed()}
        contents: dict[Path, bytes] = {}
        for place, folder in folders.items():
            if place in disturbed or folder != self._folders.get(place):
                contents |= self._render(place, *folder, now)
        contents[self.root / INDEX_NAME] = _index(snapshot)
        self._published = None
        with files.writing(self.root):
            self._remove_all_but(folders)
            files.replace({p: c for p, c in contents.items() if files.read_if_present(p) != c})
        self._stamps |= {path: files.stamp(path) for path in contents}
        self._published, self._folders = snapshot, folders

    def _disturbed(self) -> list[Path]:
        return [path for path, stamp in self._stamps.items() if files.stamp(path) != stamp]

    def _render(
        self, place: Place, name: str | None, memories: Sequence[Memory], now: datetime
    ) -> dict[Path, bytes]:
        rendered = [self._render_one(memory, name, now) for memory in memories]
        items: dict[Kind, list[str]] = defaultdict(list)
        for each in rendered:
            items[each.memory.kind].append(each.markdown)
        listed = orjson.Fragment(b"[%b\n  ]" % b",".join(each.json for each in rendered))
        return {
            self.root / place / MARKDOWN_NAME: markdown.document(name, items).encode(),
            self.root / place / JSON_NAME: _document(memories=listed if rendered else []),
        }

    def _render_one(self, memory: Memory, name: str | None, now: datetime) -> _Rendered:
        known = self._rendered.get(memory.id)
        if known is None or known.memory is not memory or known.project_name != name:
            # Sources that came after the approval have not been reviewed.
            public = as_json(memory.but(other_sources=()), name, now)
            indented = (b"\n" + orjson.dumps(public, option=orjson.OPT_INDENT_2)).replace(
                b"\n", b"\n    "
            )
            known = _Rendered(memory, name, indented, markdown.item(memory))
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


def _index(snapshot: Snapshot) -> bytes:
    projects = snapshot.projects.values()
    return _document(projects=[{"id": p.id, "name": p.name, "paths": p.paths} for p in projects])


def _document(**fields: object) -> bytes:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps({"version": FORMAT_VERSION, **fields}, option=options)


def _day(now: datetime) -> str:
    return now.date().isoformat()
