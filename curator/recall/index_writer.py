"""Keeps the indexes equal to the curated set, rewriting only the rows that have changed."""

import json
import math
import sqlite3
import time
import zlib
from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

from curator.base import files, globs, log
from curator.base.errors import InputError, WriteError
from curator.base.hashing import digest
from curator.base.home import Home
from curator.formats import curated
from curator.recall import framing, index_files, trigger_rows
from curator.search import keywords

Listing = Callable[[], Mapping[str, bytes]]
"""Gives each of a place's memories as JSON, by its id."""

_TIMEOUT_SECONDS = 30
_IN_MEMORY_SECONDS = 0.8
_MIN_IN_MEMORY_NOTES = 500
_SCHEMA = """
    CREATE TABLE state (name TEXT PRIMARY KEY, value);
    CREATE TABLE notes (
        row INTEGER PRIMARY KEY, role, expires, keyword_count, id TEXT UNIQUE, place, kind, dated,
        branch, has_successor, opening, body, ending, checksum, gist, importance, line, created
    );
    CREATE INDEX notes_by_role ON notes (role, dated);
    CREATE INDEX notes_by_rank ON notes (role, importance DESC, line, created DESC, row, expires);
    CREATE INDEX notes_by_branch ON notes (branch);
    CREATE INDEX notes_by_expiry ON notes (expires);
    CREATE TABLE entries (row INTEGER PRIMARY KEY, revision, subject, json);
    CREATE INDEX entries_in_brief ON entries (subject, revision);
    CREATE TABLE file_links (
        stem, row INTEGER, pattern, PRIMARY KEY (stem, row, pattern)
    ) WITHOUT ROWID;
    CREATE INDEX links_by_row ON file_links (row);
    CREATE TABLE triggers (row INTEGER, source, required_text, pattern, effect);
    CREATE INDEX triggers_by_text ON triggers (source, required_text);
    CREATE INDEX triggers_by_row ON triggers (row);
    CREATE TABLE vectors (row INTEGER PRIMARY KEY, subject, vector BLOB);
    CREATE VIRTUAL TABLE words
        USING fts5 (keywords, tokenize = "ascii tokenchars '_'", detail = none)
"""
_DELETE_ROW = (
    "DELETE FROM notes WHERE row = ?",
    "DELETE FROM entries WHERE row = ?",
    "DELETE FROM vectors WHERE row = ?",
    "DELETE FROM file_links WHERE row = ?",
    "DELETE FROM triggers WHERE row = ?",
    "DELETE FROM words WHERE rowid = ?",
)


def update(home: Home, place: str, listing: Listing, redactions: int | None = None) -> None:
    """Bring one index up to date, and rebuild it if it is damaged.

    `redactions` is how many there have been. When it changes, deleted text is purged from disk.
    """
    file = index_files.path(home, place)
    with _writing(file):
        try:
            _update(home, place, listing, redactions)
        except sqlite3.DatabaseError as error:
            primary_code = error.sqlite_errorcode & 0xFF
            if primary_code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
                raise
            _remove(file)
            _update(home, place, listing, redactions)


def repair(home: Home, place: str) -> None:
    """Update an index from the curated file itself, and replace it if any page is damaged."""
    file = index_files.path(home, place)
    if not is_sound(file):
        with _writing(file):
            _remove(file)
    update(home, place, lambda: curated.read_entries(index_files.source(home, place)))


def is_sound(file: Path) -> bool:
    if not file.exists():
        return True
    try:
        with closing(index_files.connect(file, _TIMEOUT_SECONDS)) as database:
            return bool(database.execute("PRAGMA quick_check").fetchone()[0] == "ok")
    except sqlite3.Error:
        return False


def in_memory(home: Home, place: str) -> sqlite3.Connection:
    """A temporary index, for when the file is missing or out of date.

    A hook cannot wait for a large set. So the stop rules and what a briefing needs go in first, and
    then the newest memories until the time is up.
    """
    deadline = time.monotonic() + _IN_MEMORY_SECONDS
    database = index_files.connect(":memory:")
    _create_tables(database)
    listed = curated.read_list(index_files.source(home, place), "memories")
    rows = sorted(range(len(listed)), key=lambda row: (_is_needed_first(listed[row]), row))
    for done, row in enumerate(reversed(rows)):
        if done > _MIN_IN_MEMORY_NOTES and time.monotonic() > deadline:
            break
        if entry := curated.verified(listed[row]):
            _insert(database, entry, json.dumps(entry).encode(), {}, row)
    return database


def repair_all(home: Home) -> None:
    for place in places(home):
        with log.ignoring(InputError, because="publishing repairs a damaged curated file"):
            repair(home, place)


def _is_needed_first(entry: curated.Entry) -> bool:
    is_marked = entry.get("pinned") or entry.get("stop")
    return entry.get("kind") in ("directive", "progress") or bool(is_marked)


def places(home: Home) -> list[str]:
    return sorted(path.parent.name for path in home.curated.glob(f"*/{curated.JSON_NAME}"))


def remove_all_but(home: Home, kept: Container[str]) -> None:
    for file in home.indexes.glob("*.sqlite"):
        if file.stem not in kept:
            with _writing(file):
                _remove(file)


def _update(home: Home, place: str, listing: Listing, redactions: int | None) -> None:
    file = index_files.path(home, place)
    files.create(file)
    with closing(index_files.connect(file, _TIMEOUT_SECONDS)) as database:
        database.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        edition = index_files.edition(home, place)
        if not index_files.is_current(database, edition):
            database.execute("BEGIN IMMEDIATE")
            if not index_files.has_current_schema(database):
                # This fails on another version's tables, and `update` then replaces the file.
                _create_tables(database)
            _sync_rows(database, listing())
            _write_state(database, "edition", edition)
            database.execute("COMMIT")
        if redactions and index_files.read_state(database, "redactions") != redactions:
            # Deleted words stay in the search tree until it is merged.
            database.executescript("INSERT INTO words (words) VALUES ('rebuild'); VACUUM")
            _write_state(database, "redactions", redactions)


def _create_tables(database: sqlite3.Connection) -> None:
    for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {index_files.VERSION}"):
        database.execute(statement)


def _sync_rows(database: sqlite3.Connection, listed: Mapping[str, bytes]) -> None:
    known = database.execute("SELECT id, revision, row FROM notes JOIN entries USING (row)")
    rows = {(memory_id, revision): row for memory_id, revision, row in known}
    wanted = {(memory_id, zlib.crc32(entry)): entry for memory_id, entry in listed.items()}
    removed = [(row,) for key, row in rows.items() if key not in wanted]
    # A memory that was only confirmed or put in doubt keeps its vector.
    query = "SELECT subject, vector FROM vectors WHERE row = ?"
    reusable_vectors: dict[str, bytes] = {}
    for row in removed:
        reusable_vectors.update(database.execute(query, row))
    for statement in _DELETE_ROW:
        database.executemany(statement, removed)
    for key, entry in wanted.items():
        if key not in rows:
            _insert(database, json.loads(entry), entry, reusable_vectors)


def _insert(
    database: sqlite3.Connection,
    entry: curated.Entry,
    raw: bytes,
    reusable_vectors: Mapping[str, bytes],
    row: int | None = None,
) -> None:
    expires_at = None if entry["pinned"] else entry["expires_at"]
    expires = datetime.fromisoformat(expires_at).timestamp() if expires_at else math.inf
    words = keywords.of_memory(entry)
    fields = (row, _role(entry), expires, len(words), *framing.note(entry))
    placeholders = ", ".join("?" * len(fields))
    row = database.execute(f"INSERT INTO notes VALUES ({placeholders})", fields).lastrowid
    subject = digest(keywords.subject(entry))
    database.execute(
        "INSERT INTO entries VALUES (?, ?, ?, ?)", (row, zlib.crc32(raw), subject, raw)
    )
    if vector := reusable_vectors.get(subject):
        database.execute("INSERT INTO vectors VALUES (?, ?, ?)", (row, subject, vector))
    database.execute("INSERT INTO words (rowid, keywords) VALUES (?, ?)", (row, " ".join(words)))
    patterns = {globs.bare(file) for file in entry["files"]}
    file_links = [(globs.stem(pattern), row, pattern) for pattern in patterns if pattern]
    database.executemany("INSERT INTO file_links VALUES (?, ?, ?)", file_links)
    triggers = [(row, *trigger) for trigger in trigger_rows.of_memory(entry)]
    database.executemany("INSERT INTO triggers VALUES (?, ?, ?, ?, ?)", triggers)


def _role(entry: curated.Entry) -> str:
    """Its place in a briefing."""
    if entry["kind"] == "progress":
        return "progress"
    if entry.get("demoted"):
        return "demoted"
    if entry["kind"] == "directive" or entry["pinned"] or entry.get("stop"):
        return "standing"
    return "ordinary"


def _write_state(database: sqlite3.Connection, name: str, value: object) -> None:
    database.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (name, value))


def _remove(file: Path) -> None:
    for part in (file, file.with_name(f"{file.name}-journal")):
        part.unlink(missing_ok=True)


@contextmanager
def _writing(file: Path) -> Iterator[None]:
    try:
        with files.writing(file):
            yield
    except sqlite3.Error as error:
        raise WriteError(f"Could not write {file}: {error}.") from error
