"""The log of verdicts, one JSON line each.

An entry is written before the store that it describes, and counts only once the store names its
number. So the two files agree after any crash: a line that the store does not vouch for is passed
over by readers and cut off by the next writer.
"""

import os
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from curator.base import files, platform
from curator.base.errors import StoreError, cause
from curator.memory import traversal
from curator.memory.base import Model, Moment
from curator.memory.model import Verb, Via

_BLOCK = 16 * 1024


class Change(Model):
    """The fields of one memory that a verdict changed."""

    id: str
    before: dict[str, Any] = {}
    after: dict[str, Any] = {}
    seals: tuple[str, str] = ("", "")
    """Digests of the memory's substance before and after, to tell if it has changed since."""
    is_side_effect: bool = False
    """Whether the verdict was on another memory, such as the one that replaced this."""

    def reversed(self) -> "Change":
        return self.replace(before=self.after, after=self.before, seals=self.seals[::-1])


class Entry(Model):
    number: int
    at: Moment
    verb: Verb
    via: Via
    changes: tuple[Change, ...]
    target: int | None = None
    """For an undo or a redo, the number of the verdict."""

    def rewritten(self, rewrite: traversal.Rewrite) -> "Entry":
        changes = tuple(
            change.replace(
                before=traversal.rewritten_fields(change.before, rewrite),
                after=traversal.rewritten_fields(change.after, rewrite),
            )
            for change in self.changes
        )
        return self.replace(changes=changes)


class History:
    def __init__(self, path: Path) -> None:
        self.path = path

    def newest_first(self, last: int) -> Iterator[Entry]:
        """Entries from number `last` back to the first. Only as much is read as is asked for."""
        return (entry for entry, _ in self._backwards() if entry.number <= last)

    def append(self, entries: Iterable[Entry], last: int) -> None:
        """Write `entries` durably after entry number `last`."""
        lines = encode(entries)
        with files.writing(self.path), closing(self._backwards()) as backwards:
            end = next((end for entry, end in backwards if entry.number <= last), 0)
        written = files.stamp(self.path)
        if not lines and (written is None or written.size == end):
            return
        with files.writing(self.path), open(self.path, "ab", opener=files.private) as file:
            file.truncate(end)
            file.write(lines)
            file.flush()
            platform.flush_to_disk(file.fileno())

    def _backwards(self) -> Generator[tuple[Entry, int], None, None]:
        """Each whole, readable entry, with the offset of its end."""
        try:
            with self.path.open("rb") as file:
                for line, end in _lines_backwards(file):
                    try:
                        yield Entry.model_validate_json(line), end
                    except ValidationError:
                        continue
        except FileNotFoundError:
            return
        except OSError as error:
            raise StoreError(f"Could not read {self.path}: {cause(error)}.") from None


def encode(entries: Iterable[Entry]) -> bytes:
    return "".join(f"{entry.model_dump_json()}\n" for entry in entries).encode()


def _lines_backwards(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """Finished lines from last to first, each with the offset of its end."""
    start = file.seek(0, os.SEEK_END)
    window = b""
    while start:
        size = min(start, max(_BLOCK, len(window)))
        start = file.seek(start - size)
        window = file.read(size) + window
        end = window.rfind(b"\n") + 1
        while end and ((begin := window.rfind(b"\n", 0, end - 1) + 1) or not start):
            yield window[begin:end], start + end
            end = begin
        window = window[:end]
