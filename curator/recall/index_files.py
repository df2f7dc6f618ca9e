"""One place's search index: a SQLite file that is derived from its `memories.json`."""

import sqlite3
from pathlib import Path
from typing import Literal

from curator.base import files
from curator.base.home import Home
from curator.formats import curated

VERSION = 8
"""Raise it whenever the tables, or what is derived for them, change. Indexes are then made anew."""
_TIMEOUT_SECONDS = 0.5

Effect = Literal["serve", "count", "stop"]
"""What a row of `triggers` does to a tool call. `count` notes that it broke the rule."""


def path(home: Home, place: str) -> Path:
    return home.indexes / f"{place}.sqlite"


def source(home: Home, place: str) -> Path:
    """The curated file that the index is built from."""
    return home.curated / place / curated.JSON_NAME


def edition(home: Home, place: str) -> str:
    """Changes whenever the place's curated file does."""
    return repr((VERSION, files.stamp(source(home, place))))


def connect(file: Path | str, timeout: float = _TIMEOUT_SECONDS) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=timeout, isolation_level=None)


def open_current(home: Home, place: str) -> sqlite3.Connection | None:
    """The index, if it matches the curated file. Raises `sqlite3.Error` if it is damaged."""
    file = path(home, place)
    if not file.exists():
        return None
    database = connect(file)
    try:
        if is_current(database, edition(home, place)):
            return database
    except sqlite3.Error:
        database.close()
        raise
    database.close()
    return None


def is_current(database: sqlite3.Connection, edition: str) -> bool:
    return has_current_schema(database) and read_state(database, "edition") == edition


def has_current_schema(database: sqlite3.Connection) -> bool:
    return bool(database.execute("PRAGMA user_version").fetchone()[0] == VERSION)


def read_state(database: sqlite3.Connection, name: str) -> object:
    row = database.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
    return row[0] if row else None
