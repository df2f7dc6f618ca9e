"""The memories that may be served in one place just now: its project's, and the global ones."""

import json
import sqlite3
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property
from operator import attrgetter
from typing import TypeVar

from curator.base import globs, log
from curator.base.branches import is_same_branch
from curator.base.errors import InputError
from curator.base.home import Home
from curator.formats import curated
from curator.projects.location import Location
from curator.recall import index_files
from curator.recall.notes import Note

T = TypeVar("T")

_MAX_WEIGHTED_NOTES = 300
_IN_JSON_LIST = "IN (SELECT value FROM json_each(?))"
# A unary `+` before a column keeps SQLite from choosing that column's index for the query.
_SELECT_UNEXPIRED = f"SELECT {', '.join(Note._fields)} FROM notes WHERE +expires > ?"
_BY_RANK = "ORDER BY importance DESC, line, created DESC, row"
_rank = attrgetter("rank")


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
        self.indexes = self._open_all(self._open, present)

    def close(self) -> None:
        for database in self.indexes.values():
            database.close()

    def ask(self, question: Callable[["SearchIndex"], T]) -> T:
        """Run a query. If an index turns out to be damaged, rebuild it and run the query again."""
        try:
            return question(self)
        except sqlite3.DatabaseError as error:
            self.close()
            self.warnings.append(f"An index in {self.home.indexes} cannot be read: {error}.")
            self.indexes = self._open_all(self._open_outdated, list(self.indexes))
            return question(self)

    def standing(self) -> list[Note]:
        """Directives and pinned memories, by rank."""
        return sorted(self._notes(f"role = 'standing' {_BY_RANK}"), key=_rank)

    def ordinary(self, limit: int | None) -> tuple[list[Note], int]:
        """The first by rank of the notes that are neither standing nor progress notes.

        Also gives how many there are in all.
        """
        notes: list[Note] = []
        total = 0
        for role in ("ordinary", "demoted"):
            notes += self._notes(f"role = ? {_BY_RANK} LIMIT ?", role, limit or -1)
            query = "SELECT count(*) FROM notes WHERE role = ? AND +expires > ?"
            total += sum(number for (number,) in self.rows(query, role, self.now))
        return sorted(notes, key=_rank)[:limit], total

    def newest(self, limit: int) -> list[Note]:
        """Of the ordinary notes. The project's come before the global ones."""
        notes = self._notes("role = 'ordinary' ORDER BY dated DESC, row DESC LIMIT ?", limit)
        return list(notes)[:limit]

    @cached_property
    def progress(self) -> Note | None:
        """This branch's latest progress note. One that names no branch holds for any."""
        latest = "role = 'progress' AND +branch IS ? ORDER BY dated DESC, row DESC LIMIT 1"
        notes = [note for name in (*self._branch_names, None) for note in self._notes(latest, name)]
        return max(notes, key=lambda note: (note.place != curated.GLOBAL, note.dated), default=None)

    def notes(self, ids: Collection[str]) -> list[Note]:
        """Those of the ids that may be served, in the order given."""
        found = {
            note.id: note for note in self._notes(f"id {_IN_JSON_LIST}", json.dumps(list(ids)))
        }
        in_order = [found[memory_id] for memory_id in ids if memory_id in found]
        return [note for note in in_order if self._is_current(note)]

    def entries(self, notes: Iterable[Note]) -> list[curated.Entry]:
        query = "SELECT json FROM entries JOIN notes USING (row) WHERE id = ?"
        rows = (self.indexes[note.place].execute(query, (note.id,)).fetchone() for note in notes)
        return [json.loads(row[0]) for row in rows if row]

    def most_relevant(self, weights: Mapping[str, float], limit: int) -> list[Note]:
        """Those of the ordinary notes that have a weight, by that and then newest first."""
        heaviest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MAX_WEIGHTED_NOTES]
        weighted = self._notes(f"id {_IN_JSON_LIST} AND +role = 'ordinary'", json.dumps(heaviest))

        def rank(note: Note) -> tuple[float, bool, float, str]:
            return -weights[note.id], note.place == curated.GLOBAL, -note.dated, note.id

        return sorted(weighted, key=rank)[:limit]

    def ids_on_this_branch(self) -> list[str]:
        query = f"SELECT id FROM notes WHERE branch {_IN_JSON_LIST}"
        return [key for (key,) in self.rows(query, json.dumps(self._branch_names))]

    def has_file_links(self) -> bool:
        return any(self.rows("SELECT 1 FROM file_links LIMIT 1"))

    def file_links(self, paths: Iterable[str]) -> Iterator[tuple[str, str, str]]:
        """Each match of a path, as (memory id, pattern, path). The most specific come first."""
        paths_by_stem: dict[str, list[str]] = {}
        for path in paths:
            for stem in globs.stems(path):
                paths_by_stem.setdefault(stem, []).append(path)
        query = f"""SELECT stem, id, pattern FROM file_links JOIN notes USING (row)
            WHERE stem {_IN_JSON_LIST} ORDER BY dated DESC"""
        rows = self.rows(query, json.dumps(list(paths_by_stem)))
        for stem, memory_id, pattern in sorted(rows, key=lambda row: -len(row[0])):
            for path in paths_by_stem[stem]:
                if globs.matches(pattern, path):
                    yield memory_id, pattern, path

    def linked_to(self, paths: Iterable[str]) -> list[Note]:
        """The memories about some files. The paths may be absolute, as an agent names them."""
        inside = filter(None, map(self.location.relative, paths))
        return self.notes(dict.fromkeys(memory_id for memory_id, _, _ in self.file_links(inside)))

    @cached_property
    def _branch_names(self) -> list[str]:
        """The names under which this branch's notes are stored, which may be partly redacted."""
        branch = self.location.branch
        if not branch:
            return []
        stored = self.rows("SELECT DISTINCT branch FROM notes WHERE branch IS NOT NULL")
        return [name for (name,) in stored if is_same_branch(name, branch)]

    def _is_current(self, note: Note) -> bool:
        return note.kind != "progress" or note == self.progress

    def _notes(self, condition: str, *values: object) -> Iterator[Note]:
        return map(Note._make, self.rows(f"{_SELECT_UNEXPIRED} AND {condition}", self.now, *values))

    def rows(self, query: str, *values: object) -> Iterator[sqlite3.Row]:
        for database in self.indexes.values():
            yield from database.execute(query, values).fetchall()

    def _open_all(
        self, open_one: Callable[[str], sqlite3.Connection], places: Iterable[str]
    ) -> dict[str, sqlite3.Connection]:
        """Open each place's index. One that cannot be opened is skipped, with a warning."""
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
