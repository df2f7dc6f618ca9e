"""Adds the vectors that an index lacks. Publishing does not wait for this, as it is slow."""

import json
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing

from curator.base import log
from curator.base.home import Home
from curator.recall import index_files
from curator.search import keywords, model_files

_LACKING = "FROM entries WHERE row NOT IN (SELECT row FROM vectors)"
_BATCH_SIZE = 32


def lacking(home: Home) -> int:
    """How many memories wait for a vector. None do while there is no model."""
    return sum(map(lacking_in, _indexes(home)))


def lacking_in(database: sqlite3.Connection) -> int:
    query = "SELECT (SELECT count(*) FROM notes) - (SELECT count(*) FROM vectors)"
    return int(database.execute(query).fetchone()[0])


def stored(home: Home, place: str) -> dict[str, bytes]:
    """A place's vectors, by the digest of what was embedded."""
    with log.ignoring(sqlite3.Error, because="the vectors can be made again"):
        if database := index_files.open_current(home, place):
            with closing(database):
                return dict(database.execute("SELECT subject, vector FROM vectors"))
    return {}


def add_all(home: Home, advance: Callable[[int], object] = lambda _: None) -> None:
    """`advance` is called with the size of each batch that has been added."""
    for added in add_in_batches(home):
        advance(added)


def add_in_batches(home: Home) -> Iterator[int]:
    for database in _indexes(home):
        with log.ignoring(sqlite3.Error, because="whoever needs this index next repairs it"):
            while added := add_some(home, database, _BATCH_SIZE):
                yield added


def add_some(home: Home, database: sqlite3.Connection, limit: int) -> int:
    query = f"SELECT row, subject, json {_LACKING} LIMIT ?"
    if not (waiting := database.execute(query, (limit,)).fetchall()):
        return 0
    from curator.search import embedder

    pack = embedder.load(home.model).packed
    rows = [
        (pack(keywords.subject(json.loads(raw))), row, subject) for row, subject, raw in waiting
    ]
    # The memory may have been redacted meanwhile, and then its vector must not come back.
    insert = """INSERT OR IGNORE INTO vectors
        SELECT row, subject, ? FROM entries WHERE row = ? AND subject = ?"""
    with database:
        database.execute("BEGIN IMMEDIATE")
        database.executemany(insert, rows)
    return len(rows)


def _indexes(home: Home) -> Iterator[sqlite3.Connection]:
    """The indexes that are current. None while there is no model to embed with."""
    if not model_files.is_usable(home.model):
        return
    for file in home.indexes.glob("*.sqlite"):
        with log.ignoring(sqlite3.Error, because="whoever needs this index next repairs it"):
            if database := index_files.open_current(home, file.stem):
                with closing(database):
                    yield database
