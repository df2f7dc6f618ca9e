"""Which context has been sent what, and how often each memory was served or gone against.

The file holds ids, checksums and times, and none of anybody's text.
"""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from curator.base import files, log
from curator.base.hashing import checksum
from curator.recall.notes import Note

_TIMEOUT_SECONDS = 0.7
_FORGET_AFTER_SECONDS = 45 * 24 * 3600
_VERSION = 2
_SCHEMA = f"""
    CREATE TABLE IF NOT EXISTS uses (id TEXT PRIMARY KEY, times, last_at) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS contexts (key INTEGER PRIMARY KEY, is_owed, read_to, worked_at, at);
    CREATE TABLE IF NOT EXISTS sent (context, note, PRIMARY KEY (context, note)) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS breaches (id TEXT PRIMARY KEY, stopped, broken) WITHOUT ROWID;
    PRAGMA user_version = {_VERSION};
"""


class Use(NamedTuple):
    times: int
    last_at: float
    stopped: int = 0
    """How many tool calls it has stopped."""
    broken: int = 0
    """How many tool calls went against it while it was no stop rule."""


class Context:
    """What one session or subagent has been sent. Get one from `context`."""

    def __init__(self, database: sqlite3.Connection, key: int) -> None:
        self._database, self._key = database, key
        query = "SELECT is_owed, read_to, worked_at FROM contexts WHERE key = ?"
        row = database.execute(query, (key,)).fetchone()
        self.is_known = row is not None
        needs_briefing, read_to, worked_at = row or (False, None, 0)
        self.needs_briefing = bool(needs_briefing)
        """Whether it has lost its briefing, and is to get it with the next prompt or tool call."""
        self.read_to: int | None = read_to
        """The byte offset up to which its transcript has been searched for a compaction."""
        self.worked_at: float = worked_at
        """When a worker was last started for the end of a turn."""
        rows = database.execute("SELECT note FROM sent WHERE context = ?", (key,))
        self._sent = {note for (note,) in rows}

    def is_new(self, note: Note) -> bool:
        """An edited memory is new again."""
        return not self._sent or _fingerprint(note) not in self._sent

    def clear(self) -> None:
        """Forget what this context was sent, and all contexts that have long been idle."""
        self._sent.clear()
        old = "SELECT key FROM contexts WHERE at < ?"
        limit = time.time() - _FORGET_AFTER_SECONDS
        self._database.execute("DELETE FROM sent WHERE context = ?", (self._key,))
        self._database.execute(f"DELETE FROM sent WHERE context IN ({old})", (limit,))
        self._database.execute("DELETE FROM contexts WHERE at < ?", (limit,))

    def assume(self, notes: Iterable[Note]) -> None:
        """Mark notes as known to the context, without counting them as served."""
        fingerprints = set(map(_fingerprint, notes))
        self._sent |= fingerprints
        rows = ((self._key, fingerprint) for fingerprint in fingerprints)
        self._database.executemany("INSERT OR IGNORE INTO sent VALUES (?, ?)", rows)

    def record(self, notes: Sequence[Note]) -> None:
        """Mark notes as sent, and count them as served."""
        self.assume(notes)
        for note in notes:
            self._database.execute(
                "INSERT INTO uses VALUES (?, 1, ?) "
                "ON CONFLICT (id) DO UPDATE SET times = times + 1, last_at = excluded.last_at",
                (note.id, time.time()),
            )

    def count_breaches(self, rules: Iterable[Note], was_stopped: bool) -> None:
        """Count one tool call that went against some rules."""
        self._database.executemany(
            "INSERT INTO breaches VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE "
            "SET stopped = stopped + excluded.stopped, broken = broken + excluded.broken",
            [(rule.id, was_stopped, not was_stopped) for rule in rules],
        )

    def save(self) -> None:
        row = (self._key, self.needs_briefing, self.read_to, self.worked_at, time.time())
        self._database.execute("INSERT OR REPLACE INTO contexts VALUES (?, ?, ?, ?, ?)", row)


@contextmanager
def context(path: Path, name: str | None, warnings: list[str]) -> Iterator[Context]:
    """Open a context's record, under a lock, so that parallel hooks send a memory only once.

    A context with no name has been sent nothing. If the file cannot be used, nothing is remembered
    and the cause is added to `warnings`: it is better to send a memory twice than not at all.
    """
    key = checksum(name) if name else -1
    try:
        database, entered = _begin(path, key)
    except (OSError, sqlite3.Error) as error:
        warnings.append(f"{path} cannot be used: {error}.")
        database, entered = _begin(None, key)
    with closing(database):
        if not name:
            entered.clear()
        yield entered
        try:
            entered.save()
            database.execute("COMMIT")
        except sqlite3.Error as error:
            warnings.append(f"{path} cannot be written: {error}.")


def uses(path: Path) -> dict[str, Use] | None:
    """Each served memory's record, by its id. None while the file cannot be read."""
    if not path.exists():
        return {}
    with (
        log.ignoring(sqlite3.Error, because="the counts are read again later"),
        closing(sqlite3.connect(path, timeout=_TIMEOUT_SECONDS)) as database,
    ):
        found = {key: Use(*use) for key, *use in database.execute("SELECT * FROM uses")}
        if _version(database) >= _VERSION:
            for key, stopped, broken in database.execute("SELECT * FROM breaches"):
                found[key] = found.get(key, Use(0, 0))._replace(stopped=stopped, broken=broken)
        return found
    return None


def broken_ids(path: Path) -> set[str]:
    """The rules that some tool call has gone against."""
    if not path.exists():
        return set()
    with (
        log.ignoring(sqlite3.Error, because="a briefing can be ranked without the counts"),
        closing(sqlite3.connect(path, timeout=_TIMEOUT_SECONDS)) as database,
    ):
        return {key for (key,) in database.execute("SELECT id FROM breaches")}
    return set()


def count_since(path: Path, moment: float) -> int:
    """How many different memories have been served since a Unix time."""
    if path.exists():
        with (
            log.ignoring(sqlite3.Error, because="the count is read again later"),
            closing(sqlite3.connect(path, timeout=_TIMEOUT_SECONDS)) as database,
        ):
            query = "SELECT count(*) FROM uses WHERE last_at >= ?"
            return int(database.execute(query, (moment,)).fetchone()[0])
    return 0


def _version(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def _begin(path: Path | None, key: int) -> tuple[sqlite3.Connection, Context]:
    if path:
        files.create(path)
    database = sqlite3.connect(path or ":memory:", timeout=_TIMEOUT_SECONDS, isolation_level=None)
    try:
        database.execute("PRAGMA synchronous = OFF")  # No prompt should wait for the disk.
        if _version(database) < _VERSION:
            database.executescript(_SCHEMA)
        database.execute("BEGIN IMMEDIATE")
        return database, Context(database, key)
    except sqlite3.DatabaseError as error:
        database.close()
        if path and error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            path.unlink(missing_ok=True)  # Only counts are lost, and the next hook starts afresh.
        raise


def _fingerprint(note: Note) -> int:
    return checksum(note.opening + note.body)
