"""The log of verdicts, one JSON line each.

An entry is written before the store that it describes, and counts only once the store names its
number. So the two files agree after any crash: readers skip a line with a higher number, and the
next writer cuts it off.
"""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, BinaryIO

from pydantic import ValidationError

from curator.base import files
from curator.base.errors import StoreError, cause
from curator.memory import traversal
from curator.memory.base import Model, Moment
from curator.memory.model import Verb, Via

_BLOCK_BYTES = 16 * 1024


class Change(Model):
    """The fields of one memory that a verdict changed."""

    id: str
    before: dict[str, Any] = {}
    after: dict[str, Any] = {}
    seals: tuple[str, str] = ("", "")
    """The memory's `undo_hash` before and after, which tell whether it has changed since."""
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

    def rewritten(self, rewrite: traversal.TextRewriter) -> "Entry":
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
        """Entries from number `last` back to the first. Only as much is read as is asked for.

        A damaged line shows as a gap in the numbers.
        """
        return (entry for entry, _ in self._backwards() if entry and entry.number <= last)

    def holding(self, last: int, *fragments: bytes) -> Iterator[Entry]:
        """Like `newest_first`, but quick: only lines that hold one of the fragments are read."""
        return (entry for entry, _ in self._backwards(fragments) if entry and entry.number <= last)

    def append(self, entries: Iterable[Entry], last: int) -> None:
        """Write `entries` durably after entry number `last`."""
        lines = encode(entries)
        end = self._end_of_committed(last)
        stamp = files.stamp(self.path)
        if not lines and (stamp is None or stamp.size == end):
            return
        if end and not self._has_line_end_before(end):
            lines = b"\n" + lines
        files.append(self.path, lines, end)

    def _end_of_committed(self, last: int) -> int:
        """The offset after entry number `last`, or after the damaged line that may have been it."""
        damaged_end = 0
        with closing(self._backwards()) as lines:
            for entry, end in lines:
                if entry is None:
                    damaged_end = damaged_end or end
                elif entry.number > last:
                    damaged_end = 0
                elif entry.number == last:
                    return end
                else:
                    return damaged_end or end
        return damaged_end if last else 0

    def _has_line_end_before(self, offset: int) -> bool:
        with files.writing(self.path), self.path.open("rb") as file:
            file.seek(offset - 1)
            return file.read(1) == b"\n"

    def _backwards(
        self, fragments: Sequence[bytes] = ()
    ) -> Generator[tuple[Entry | None, int], None, None]:
        """Each line's entry, or None if it is damaged, with the offset of the line's end."""
        try:
            with self.path.open("rb") as file:
                for line, end in _lines_backwards(file):
                    if fragments and not any(fragment in line for fragment in fragments):
                        continue
                    try:
                        yield Entry.model_validate_json(line), end
                    except ValidationError:
                        yield None, end
        except FileNotFoundError:
            return
        except OSError as error:
            raise StoreError(f"Could not read {self.path}: {cause(error)}.") from None


def encode(entries: Iterable[Entry]) -> bytes:
    return "".join(f"{entry.model_dump_json()}\n" for entry in entries).encode()


def _lines_backwards(file: BinaryIO) -> Iterator[tuple[bytes, int]]:
    """A file's lines from last to first, each with the offset of its end."""
    start = file.seek(0, os.SEEK_END)
    window = b""
    while start:
        size = min(start, max(_BLOCK_BYTES, len(window)))
        start = file.seek(start - size)
        window = file.read(size) + window
        end = len(window)
        while end:
            begin = window.rfind(b"\n", 0, end - 1) + 1
            if begin == 0 and start > 0:
                break  # The line may begin before the window.
            yield window[begin:end], start + end
            end = begin
        window = window[:end]
