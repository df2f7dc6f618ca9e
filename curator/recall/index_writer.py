"""Keeps the indexes equal to the curated set, at the cost of only what has changed."""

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
from curator.recall import framing, index_files
from curator.search import keywords

Listing = Callable[[], Mapping[str, bytes]]
"""Gives each of a place's memories as JSON, by its id."""

_TIMEOUT_SECONDS = 30
_STAND_IN_SECONDS = 0.8
_MIN_STAND_IN_NOTES = 500
_SCHEMA = """
    CREATE TABLE state (name TEXT PRIMARY KEY, value);
    CREATE TABLE notes (
        row INTEGER PRIMARY KEY, role, expires, keyword_count, id TEXT UNIQUE, place, kind, dated,
        branch, is_withheld, opening, body, ending, checksum
    );
    CREATE INDEX notes_by_role ON notes (role, dated);
    CREATE INDEX notes_by_branch ON notes (branch);
    CREATE INDEX notes_by_expiry ON notes (expires);
    CREATE TABLE entries (row INTEGER PRIMARY KEY, revision, subject, json);
    CREATE INDEX entries_in_brief ON entries (subject, revision);
    CREATE TABLE file_links (
        stem, row INTEGER, pattern, PRIMARY KEY (stem, row, pattern)
    ) WITHOUT ROWID;
    CREATE INDEX links_by_row ON file_links (row);
    CREATE TABLE vectors (row INTEGER PRIMARY KEY, subject, vector BLOB);
    CREATE VIRTUAL TABLE words
        USING fts5 (keywords, tokenize = "ascii tokenchars '_'", detail = none)
"""
_FORGET = (
    "DELETE FROM notes WHERE row = ?",
    "DELETE FROM entries WHERE row = ?",
    "DELETE FROM vectors WHERE row = ?",
    "DELETE FROM file_links WHERE row = ?",
    "DELETE FROM words WHERE rowid = ?",
)


def update(home: Home, place: str, listing: Listing, redactions: int | None = None) -> None:
    """Bring one index up to date. A new number of `redactions` wipes what it has deleted."""
    file = index_files.path(home, place)
    with _writing(file):
        try:
            _update(home, place, listing, redactions)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL):
                raise
            _remove(file)
            _update(home, place, listing, redactions)


def repair(home: Home, place: str) -> None:
    """Update an index from the curated file itself, and replace it if any page is damaged."""
    if not is_sound(file := index_files.path(home, place)):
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
    """A stand-in for an index that is missing or behind.

    A hook cannot wait for all of a large set, so this has what matters most, as far as time allows.
    """
    deadline = time.monotonic() + _STAND_IN_SECONDS
    database = index_files.connect(":memory:")
    _make(database)
    listed = curated.read_list(index_files.source(home, place), "memories")
    order = sorted(range(len(listed)), key=lambda at: (_is_briefed(listed[at]), at), reverse=True)
    for position, row in enumerate(order):
        if position > _MIN_STAND_IN_NOTES and time.monotonic() > deadline:
            break
        if entry := curated.verified(listed[row]):
            _insert(database, entry, json.dumps(entry).encode(), {}, row)
    return database


def repair_all(home: Home) -> None:
    for place in places(home):
        with log.ignoring(InputError, because="publishing repairs a damaged curated file"):
            repair(home, place)


def _is_briefed(entry: curated.Entry) -> bool:
    return entry.get("kind") in ("directive", "progress") or bool(entry.get("pinned"))


def places(home: Home) -> list[str]:
    return sorted(path.parent.name for path in home.curated.glob(f"*/{curated.JSON_NAME}"))


def remove_all_but(home: Home, kept: Container[str]) -> None:
    for file in home.indexes.glob("*.sqlite"):
        if file.stem not in kept:
            with _writing(file):
                _remove(file)


def _update(home: Home, place: str, listing: Listing, redactions: int | None) -> None:
    files.create(file := index_files.path(home, place))
    with closing(index_files.connect(file, _TIMEOUT_SECONDS)) as database:
        database.executescript("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
        edition = index_files.edition(home, place)
        if not index_files.is_made(database) or index_files.state(database, "edition") != edition:
            database.execute("BEGIN IMMEDIATE")
            if not index_files.is_made(database):
                _make(database)  # Fails for another version's tables, which are then replaced.
            _fill(database, listing())
            _set(database, "edition", edition)
            database.execute("COMMIT")
        if redactions and index_files.state(database, "redactions") != redactions:
            # Deleted words stay in the search tree until it is merged.
            database.executescript("INSERT INTO words (words) VALUES ('rebuild'); VACUUM")
            _set(database, "redactions", redactions)


def _make(database: sqlite3.Connection) -> None:
    for statement in (*_SCHEMA.split(";"), f"PRAGMA user_version = {index_files.VERSION}"):
        database.execute(statement)


def _fill(database: sqlite3.Connection, listed: Mapping[str, bytes]) -> None:
    known = database.execute("SELECT id, revision, row FROM notes JOIN entries USING (row)")
    rows = {(memory_id, revision): row for memory_id, revision, row in known}
    wanted = {(memory_id, zlib.crc32(entry)): entry for memory_id, entry in listed.items()}
    gone = [(row,) for key, row in rows.items() if key not in wanted]
    # A memory that was only confirmed or put in doubt keeps its vector.
    query = "SELECT subject, vector FROM vectors WHERE row = ?"
    spare_vectors = dict(pair for row in gone for pair in database.execute(query, row))
    for statement in _FORGET:
        database.executemany(statement, gone)
    for key, entry in wanted.items():
        if key not in rows:
            _insert(database, json.loads(entry), entry, spare_vectors)


def _insert(
    database: sqlite3.Connection,
    entry: curated.Entry,
    raw: bytes,
    spare_vectors: Mapping[str, bytes],
    row: int | None = None,
) -> None:
    ends = None if entry["pinned"] else entry["expires_at"]
    expires = datetime.fromisoformat(ends).timestamp() if ends else math.inf
    words = keywords.of_memory(entry)
    fields = (row, _role(entry), expires, len(words), *framing.note(entry))
    row = database.execute(
        f"INSERT INTO notes VALUES ({', '.join('?' * len(fields))})", fields
    ).lastrowid
    subject = digest(keywords.subject(entry))
    database.execute(
        "INSERT INTO entries VALUES (?, ?, ?, ?)", (row, zlib.crc32(raw), subject, raw)
    )
    if vector := spare_vectors.get(subject):
        database.execute("INSERT INTO vectors VALUES (?, ?, ?)", (row, subject, vector))
    database.execute("INSERT INTO words (rowid, keywords) VALUES (?, ?)", (row, " ".join(words)))
    file_links = (
        (globs.stem(file), row, file) for file in set(map(globs.bare, entry["files"])) if file
    )
    database.executemany("INSERT INTO file_links VALUES (?, ?, ?)", file_links)


def _role(entry: curated.Entry) -> str:
    """Its place in a briefing."""
    if entry["kind"] == "progress":
        return "progress"
    if entry["kind"] == "directive" or entry["pinned"]:
        return "tied" if entry["files"] else "standing"
    return "ordinary"


def _set(database: sqlite3.Connection, name: str, value: object) -> None:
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
