"""Reads another tool's SQLite database, without leaving a trace beside it."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from curator.base.errors import InputError, cause
from curator.memory.text import distinct, normalise

Row = dict[str, Any]


class ForeignDatabase:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        listed = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
        self.tables = {name for (name,) in listed}

    def rows(self, table: str) -> Iterator[Row]:
        """Rows with whichever columns the table has. A missing table has no rows."""
        if table in self.tables:
            cursor = self._connection.execute(f'SELECT * FROM "{table}"')
            names = [column[0] for column in cursor.description]
            yield from (dict(zip(names, row, strict=True)) for row in cursor)


@contextmanager
def opened(path: Path) -> Iterator[ForeignDatabase]:
    """A database with a write-ahead log is read from a copy: reading it creates files."""
    try:
        with tempfile.TemporaryDirectory(prefix="memcurator-") as folder:
            journal = path.with_name(f"{path.name}-wal")
            address = f"{path.absolute().as_uri()}?immutable=1"
            if journal.exists() and journal.stat().st_size:
                for part in (path, journal):
                    shutil.copyfile(part, Path(folder, part.name))
                address = Path(folder, path.name).as_uri()
            with closing(sqlite3.connect(address, uri=True)) as connection:
                connection.text_factory = lambda raw: raw.decode(errors="replace")
                yield ForeignDatabase(connection)
    except sqlite3.Error as error:
        raise InputError(f"is a database that cannot be read: {error}") from None
    except OSError as error:
        raise InputError(f"cannot be read: {cause(error)}") from None


def text(row: Row, *columns: str) -> str:
    """The value of the first of these columns that is not empty."""
    for column in columns:
        if value := row.get(column):
            if isinstance(value, bytes):
                value = value.decode(errors="replace")
            return normalise(str(value))
    return ""


def items(row: Row, column: str) -> tuple[str, ...]:
    """A column that should hold a JSON array, but may hold plain text."""
    value = text(row, column)
    try:
        parsed = json.loads(value)
    except (ValueError, RecursionError):
        return distinct([value])
    values = parsed if isinstance(parsed, list) else [parsed]
    return distinct(str(item) for item in values if item)
