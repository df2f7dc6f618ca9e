"""The memories that may be served in one place just now: its project's, and the global ones."""

import json
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from curator.base import globs, log
from curator.base.errors import InputError
from curator.base.home import Home
from curator.base.words import REDACTED
from curator.formats import curated
from curator.projects.location import Location
from curator.recall import index_files
from curator.recall.notes import Note

T = TypeVar("T")

_MAX_WEIGHED = 300
_AMONG = "IN (SELECT value FROM json_each(?))"
# A redaction may have blanked part of a stored branch name. No real one has a glob's characters.
_IS_BRANCH = f"(+branch IS ? OR ? GLOB replace(branch, '{REDACTED}', '*'))"
_NOTES = f"SELECT {', '.join(Note._fields)} FROM notes WHERE +expires > ?"


class SearchIndex:
    """Every query for notes goes through `_notes`, which checks their expiry."""

    def __init__(
        self,
        home: Home,
        location: Location,
        now: float | None = None,
        on_outdated: Callable[[str], None] = lambda _: None,
    ) -> None:
        """`on_outdated` is called with each place whose index is missing, damaged or behind.

        It may repair the index. Otherwise one is built in memory, from the curated file.
        """
        self._on_outdated = on_outdated
        self.home, self.location = home, location
        self.now = time.time() if now is None else now
        self.warnings: list[str] = []
        """What went wrong, and was worked around."""
        self.needs_upkeep = False
        places = filter(None, (location.project_id, curated.GLOBAL))
        present = [place for place in places if index_files.source(home, place).exists()]
        self.indexes = self._each(self._open, present)

    def close(self) -> None:
        for database in self.indexes.values():
            database.close()

    def ask(self, question: Callable[["SearchIndex"], T]) -> T:
        """If an index fails in the middle of a query, it is asked again of the curated files."""
        try:
            return question(self)
        except sqlite3.DatabaseError as error:
            self.close()
            self.warnings.append(f"An index in {self.home.indexes} cannot be read: {error}.")
            self.indexes = self._each(self._open_outdated, list(self.indexes))
            return question(self)

    def standing(self) -> list[Note]:
        """Directives and pinned memories, newest first.

        Those that are tied to files come last, as touching a file brings them anyway.
        """
        newest = "role = ? ORDER BY dated DESC, row DESC"
        return [*self._notes(newest, "standing"), *self._notes(newest, "tied")]

    @cached_property
    def progress(self) -> Note | None:
        """This branch's latest progress note. One that names no branch holds for any."""
        branch = self.location.branch
        latest = f"role = 'progress' AND {_IS_BRANCH} ORDER BY dated DESC, row DESC LIMIT 1"
        notes = (note for name in (branch, None) for note in self._notes(latest, name, name))
        return max(notes, key=lambda n: (n.place != curated.GLOBAL, n.dated), default=None)

    def notes(self, ids: Collection[str]) -> list[Note]:
        """Those of the ids that may be served, in the order given."""
        found = {note.id: note for note in self._notes(f"id {_AMONG}", json.dumps(list(ids)))}
        return [note for key in ids if (note := found.get(key)) and self._is_current(note)]

    def entries(self, notes: Iterable[Note]) -> list[curated.Entry]:
        query = "SELECT json FROM entries JOIN notes USING (row) WHERE id = ?"
        rows = (self.indexes[note.place].execute(query, (note.id,)).fetchone() for note in notes)
        return [json.loads(row[0]) for row in rows if row]

    def most_relevant(self, weights: Mapping[str, float], limit: int) -> list[Note]:
        """Notes that are neither standing nor progress, by their weight and then newest first."""
        newest = self._notes("role = 'ordinary' ORDER BY dated DESC, row DESC LIMIT ?", limit)
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MAX_WEIGHED]
        notes = {
            *newest,
            *self._notes(f"id {_AMONG} AND +role = 'ordinary'", json.dumps(heaviest)),
        }
        return sorted(
            notes, key=lambda n: (-weights.get(n.id, 0), n.place == curated.GLOBAL, -n.dated, n.id)
        )[:limit]

    def of_branch(self, branch: str) -> list[str]:
        return [key for (key,) in self._rows("SELECT id FROM notes WHERE branch = ?", branch)]

    def has_file_links(self) -> bool:
        return any(self._rows("SELECT 1 FROM file_links LIMIT 1"))

    def file_links(self, paths: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """A memory's id, one of its files, and the path that this matches. Closest first."""
        under: dict[str, list[str]] = {}
        for path in paths:
            for stem in globs.stems(path):
                under.setdefault(stem, []).append(path)
        query = (
            f"SELECT stem, id, pattern FROM file_links JOIN notes USING (row) WHERE stem {_AMONG}"
        )
        rows = self._rows(f"{query} ORDER BY dated DESC", json.dumps(list(under)))
        for stem, memory_id, pattern in sorted(rows, key=lambda row: -len(row[0])):
            yield from ((memory_id, pattern, p) for p in under[stem] if globs.matches(pattern, p))

    def linked_to(self, paths: Iterable[str]) -> list[Note]:
        """The memories about some files, which are given as the agent named them."""
        inside = filter(None, map(self.location.relative, paths))
        return self.notes(dict.fromkeys(memory_id for memory_id, _, _ in self.file_links(inside)))

    def _is_current(self, note: Note) -> bool:
        return note.kind != "progress" or (note == self.progress and not note.is_withheld)

    def _notes(self, condition: str, *values: object) -> Iterator[Note]:
        return map(Note._make, self._rows(f"{_NOTES} AND {condition}", self.now, *values))

    def _rows(self, query: str, *values: object) -> Iterator[sqlite3.Row]:
        for database in self.indexes.values():
            yield from database.execute(query, values).fetchall()

    def _each(
        self, open_one: Callable[[str], sqlite3.Connection], places: Iterable[str]
    ) -> dict[str, sqlite3.Connection]:
        """One damaged curated file does not cost the agent the other."""
        opened = {}
        for place in places:
            try:
                opened[place] = open_one(place)
            except InputError as error:
                self.warnings.append(str(error))
        return opened

    def _open(self, place: str) -> sqlite3.Connection:
        try:
            if database := index_files.open_current(self.home, place):
                return database
        except sqlite3.Error as error:
            self.warnings.append(f"{index_files.path(self.home, place)} cannot be read: {error}.")
        return self._open_outdated(place)

    def _open_outdated(self, place: str) -> sqlite3.Connection:
        from curator.recall import index_writer

        self._on_outdated(place)
        with log.ignoring(sqlite3.Error, because="an index is built in memory instead"):
            if database := index_files.open_current(self.home, place):
                return database
        self.needs_upkeep = True
        return index_writer.in_memory(self.home, place)
