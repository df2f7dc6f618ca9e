"""Keeps `curated/` equal to what the store says is approved."""

from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

import orjson

from curator.base import files, log
from curator.base.errors import WriteError
from curator.base.home import Home
from curator.formats import curated, memory_markdown
from curator.formats.curated import INDEX_NAME, JSON_NAME, MARKDOWN_NAME
from curator.formats.gist import gist_of
from curator.memory import public
from curator.memory.base import Model, Moment
from curator.memory.model import Kind, Memory, Place, Scope, Status
from curator.review import curated_edits, replacement
from curator.review.publisher import ChangeSet, Plan, Publisher
from curator.store import state_files
from curator.store.snapshot import Snapshot

# In a `memories.json` that we wrote, only entries are indented like this.
_ENTRY_START = b"\n    {\n"
_LIST_END = b"\n  ]"


class _Folder(NamedTuple):
    """Everything that one place's files are made from."""

    project_name: str | None
    memories: list[Memory]
    withheld: set[str]


class _Record(Model):
    """What was last published, so that the next process need not read or render it all again."""

    revision: int | None = None
    at: Moment | None = None
    stamps: dict[str, files.Stamp | None] = {}
    """By each file's path inside `curated/`."""


class CuratedSet(Publisher):
    """Remembers what it wrote, so that a change costs only the folders that it touches."""

    can_wait = True

    def __init__(self, home: Home) -> None:
        self._home = home
        self._root = home.curated
        self.published: Snapshot | None = None
        """The state that the files hold, if the last attempt to write them succeeded."""
        self._day: date | None = None
        self._record = _Record()
        self._folders: dict[Place, _Folder] = {}
        self._markdown: dict[str, tuple[Memory, str]] = {}

    def is_current(self, snapshot: Snapshot, now: datetime) -> bool:
        return snapshot is self.published and self._day == now.date() and not self._disturbed()

    def plan(self, changes: ChangeSet) -> Plan:
        """Rescue whatever somebody has written into the files."""
        if self._day is None or self._disturbed():
            self._resume(changes.before)
        plan = Plan()
        for path in self._place_files():
            if files.stamp(path) != self._record.stamps.get(self._name(path)):
                copy = f"{path.parent.name}-{changes.now:%Y%m%dT%H%M%S}-{path.name}"
                curated_edits.rescue(plan, path, changes.before, self._home.backups / copy)
        return plan

    def publish(self, plan: Plan, snapshot: Snapshot, now: datetime) -> None:
        """Write whatever differs."""
        if self._day != now.date():  # The reasons for being stale change with the date.
            self._day = now.date()
            self._folders = {}
            self._markdown = {}
        folders = _folders(snapshot, now)
        for name in self._disturbed():
            self._folders.pop(name.partition("/")[0], None)
        contents: dict[Path, bytes] = {}
        for place, folder in folders.items():
            if folder != self._folders.get(place):
                contents |= self._render(place, folder, now)
        projects = snapshot.projects.values()
        listed = [{"id": p.id, "name": p.name, "paths": p.paths} for p in projects]
        keys = [project.identity_keys._asdict() for project in projects]
        contents[self._root / INDEX_NAME] = _document(projects=listed)
        contents[self._home.project_keys] = _document(projects=keys)

        self.published = None
        self._folders = {}  # If writing fails, it is unknown what the files hold.
        with files.writing(self._root):
            self._remove_all_but(folders)
            files.replace({p: c for p, c in contents.items() if files.read_if_present(p) != c})
        self._remember(snapshot, now, contents, folders)
        self._folders = folders
        self.published = snapshot

    def places(self) -> list[Place]:
        return list(self._folders)

    def entries(self, place: Place, now: datetime) -> dict[str, bytes]:
        """Each published memory of a place as JSON, by its id."""
        return self._entries(place, self._folders[place], now)

    def _resume(self, before: Snapshot) -> None:
        """Take over from whichever process published last."""
        self._record = state_files.load(self._home.published, _Record)
        self._folders = {}
        at = self._record.at
        if at and self._record.revision == before.revision and self._day in (None, at.date()):
            self._day = at.date()
            self._folders = _folders(before, at)

    def _remember(
        self,
        snapshot: Snapshot,
        now: datetime,
        written: Mapping[Path, bytes],
        places: Container[Place],
    ) -> None:
        stamps = {n: s for n, s in self._record.stamps.items() if n.partition("/")[0] in places}
        stamps |= {self._name(path): files.stamp(path) for path in written}
        self._record = _Record(revision=snapshot.revision, at=now, stamps=stamps)
        with log.ignoring(WriteError, because="the next process can look at the files instead"):
            files.write_unsynced(self._home.published, self._record.model_dump_json().encode())

    def _name(self, path: Path) -> str:
        return path.relative_to(self._root).as_posix()

    def _place_files(self) -> Iterator[Path]:
        for name in (MARKDOWN_NAME, JSON_NAME):
            yield from self._root.glob(f"*/{name}")

    def _disturbed(self) -> list[str]:
        """The files that have been changed or removed since they were published."""
        stamps = self._record.stamps
        return [name for name, stamp in stamps.items() if files.stamp(self._root / name) != stamp]

    def _render(self, place: Place, folder: _Folder, now: datetime) -> dict[Path, bytes]:
        items: dict[Kind, list[str]] = defaultdict(list)
        for memory in folder.memories:
            items[memory.kind].append(self._markdown_of(memory))
        markdown = memory_markdown.document(folder.project_name, items)
        entries = self._entries(place, folder, now).values()
        listed = orjson.Fragment(b"[" + b",".join(entries) + _LIST_END)
        return {
            self._root / place / MARKDOWN_NAME: markdown.encode(),
            self._root / place / JSON_NAME: _document(memories=listed if entries else []),
        }

    def _entries(self, place: Place, folder: _Folder, now: datetime) -> dict[str, bytes]:
        reusable = self._unchanged_entries(place, folder)
        entries = {}
        for memory in folder.memories:
            entries[memory.id] = reusable.get(memory.id) or _entry(
                memory, folder, self._markdown_of(memory), now
            )
        return entries

    def _unchanged_entries(self, place: Place, folder: _Folder) -> dict[str, bytes]:
        """Entries that can be copied from the present file, which is quicker than making them."""
        earlier = self._folders.get(place)
        if earlier is None or earlier.project_name != folder.project_name:
            return {}
        path = self._root / place / JSON_NAME
        content = b""
        with log.ignoring(OSError, because="the entries can be made again"):
            content = path.read_bytes()
        _, *pieces = content[: content.rfind(_LIST_END)].split(_ENTRY_START)
        written = [_ENTRY_START + piece.removesuffix(b",") for piece in pieces]
        is_ours = files.stamp(path) == self._record.stamps.get(self._name(path))
        if not is_ours or len(written) != len(earlier.memories):
            return {}
        present = {memory.id: memory for memory in folder.memories}
        newly_withheld_or_not = earlier.withheld ^ folder.withheld
        return {
            memory.id: entry
            for memory, entry in zip(earlier.memories, written, strict=True)
            if present.get(memory.id) is memory and memory.id not in newly_withheld_or_not
        }

    def _markdown_of(self, memory: Memory) -> str:
        known = self._markdown.get(memory.id)
        if known is None or known[0] is not memory:
            known = memory, memory_markdown.item(memory)
            self._markdown[memory.id] = known
        return known[1]

    def _remove_all_but(self, places: Container[Place]) -> None:
        for path in list(self._place_files()):
            if path.parent.name not in places:
                path.unlink()
                if not any(path.parent.iterdir()):
                    path.parent.rmdir()


def is_published_file(home: Home, path: Path) -> bool:
    in_place = path.parent.parent == home.curated and path.name in (JSON_NAME, MARKDOWN_NAME)
    return in_place or path in (home.curated / INDEX_NAME, home.project_keys)


def _folders(snapshot: Snapshot, now: datetime) -> dict[Place, _Folder]:
    folders = {p.id: _Folder(p.name, [], set()) for p in snapshot.projects.values()}
    folders[Scope.GLOBAL] = _Folder(None, [], set())
    for memory in snapshot.served(now):
        if memory.place not in folders:  # A hand edit may have deleted its project.
            folders[memory.place] = _Folder(memory.place, [], set())
        folders[memory.place].memories.append(memory)
        if memory.kind is Kind.PROGRESS and _is_withheld(snapshot, memory):
            folders[memory.place].withheld.add(memory.id)
    return folders


def _is_withheld(snapshot: Snapshot, note: Memory) -> bool:
    """Whether a newer progress note of its branch awaits review."""
    return any(
        other.status is Status.PENDING and other.created_at >= note.created_at
        for other in replacement.progress_notes_beside(snapshot, note)
    )


def _entry(memory: Memory, folder: _Folder, markdown: str, now: datetime) -> bytes:
    """A memory as JSON, indented for its place in `memories.json`."""
    entry = public.as_json(memory, folder.project_name, now)
    entry["other_sources"] = []  # Those that came after the approval have not been reviewed.
    entry["withheld"] = memory.id in folder.withheld
    entry["gist"] = gist_of(memory)
    lines = memory.original.lines if memory.original else None
    entry["line"] = lines.first if lines else None
    entry["checksum"] = memory_markdown.checksum_of(markdown)
    entry["seal"] = curated.entry_checksum(entry)
    text = b"\n" + orjson.dumps(entry, option=orjson.OPT_INDENT_2)
    return text.replace(b"\n", b"\n    ")


def _document(**fields: object) -> bytes:
    options = orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE
    return orjson.dumps({"version": curated.FORMAT_VERSION, **fields}, option=options)
