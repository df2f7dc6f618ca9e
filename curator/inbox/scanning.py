"""Finds the files in a folder that are ready to be read."""

import os
import stat
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from curator.base import files
from curator.base.errors import InputError, cause
from curator.base.platform import SETTLE_SECONDS, is_open_for_writing
from curator.formats.pending import JSON_SUFFIXES, TEXT_SUFFIXES

MAX_FILE_BYTES = 16 * 1024 * 1024
_UNFINISHED_SUFFIXES = (
    ".tmp",
    ".temp",
    ".part",
    ".partial",
    ".crdownload",
    ".swp",
    ".lock",
    "~",
    "#",
)
_SYSTEM_FILES = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class InboxFile:
    """A file as it was when it was found."""

    path: Path
    stamp: files.Stamp | None

    def settles_in(self) -> float:
        """Seconds until it has been left alone for long enough."""
        if not self.stamp:
            return 0
        age = time.time() - self.stamp.modified_ns / 1e9
        # A file that is dated well in the future, by another machine's clock, is not waited for.
        return SETTLE_SECONDS - age if -1 < age < SETTLE_SECONDS else 0

    def read(self) -> bytes | None:
        """Its content, or None if it is gone or still being written."""
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise InputError("is not a regular file")
            with self.path.open("rb") as file:
                if is_open_for_writing(file.fileno()):
                    return None
                content = file.read(MAX_FILE_BYTES + 1)
        except FileNotFoundError:
            if self.path.is_symlink():
                raise InputError("is a link to a file that does not exist") from None
            return None
        except OSError as error:
            raise InputError(f"cannot be opened: {cause(error)}") from None
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"is larger than the limit of {MAX_FILE_BYTES // 1024**2} MB")
        return content if files.stamp(self.path) == self.stamp else None

    def remove(self) -> None:
        """Delete it, unless somebody has gone on writing since it was read."""
        if self.read() is not None:
            self.path.unlink(missing_ok=True)


def scan(folder: Path) -> Iterator[InboxFile]:
    """Files at any depth, by name, without hidden ones and those named as unfinished."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            if not _is_ignored(name.lower()):
                path = Path(parent, name)
                yield InboxFile(path, files.stamp(path))


def scan_watched(watched: Path) -> Iterator[InboxFile]:
    """The files in somebody else's folder that could be meant for us."""
    suffixes = (*JSON_SUFFIXES, *TEXT_SUFFIXES)
    return (file for file in scan(watched) if file.path.suffix.lower() in suffixes)


def _is_ignored(name: str) -> bool:
    return name.startswith(".") or name.endswith(_UNFINISHED_SUFFIXES) or name in _SYSTEM_FILES
