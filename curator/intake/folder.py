"""Finds the files in a folder that are ready to be read."""

import os
import signal
import stat
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from curator import files
from curator.errors import InputError, cause

MAX_FILE_BYTES = 16 * 1024 * 1024
# How long a file must have been left alone. Only Linux can also say whether it is still open.
SETTLE_SECONDS = 0.15 if sys.platform == "linux" else 0.4
_UNFINISHED = (".tmp", ".temp", ".part", ".partial", ".crdownload", ".swp", ".lock", "~", "#")
_LITTER = ("thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Dropped:
    """A file as it was when it was found."""

    path: Path
    stamp: files.Stamp | None

    def settles_in(self) -> float:
        """Seconds until it has been left alone for long enough."""
        age = time.time() - self.stamp.modified_ns / 1e9 if self.stamp else SETTLE_SECONDS
        return SETTLE_SECONDS - age if -1 < age < SETTLE_SECONDS else 0

    def read(self) -> bytes | None:
        """Its content, or None if it is gone or still being written."""
        try:
            if not stat.S_ISREG(self.path.stat().st_mode):
                raise InputError("is not a regular file")
            with self.path.open("rb") as file:
                if _is_open_for_writing(file.fileno()):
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


def scan(folder: Path) -> Iterator[Dropped]:
    """Files at any depth, by name, without hidden ones and those named as unfinished."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        for name in sorted(names):
            lower = name.lower()
            if not (lower.startswith(".") or lower.endswith(_UNFINISHED) or lower in _LITTER):
                path = Path(parent, name)
                yield Dropped(path, files.stamp(path))


def _is_open_for_writing(descriptor: int) -> bool:
    """Linux refuses a read lease on a file that any process has open for writing."""
    if sys.platform != "linux":
        return False
    import fcntl

    try:
        # A writer arriving during the lease raises a signal: choose one that is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except BlockingIOError:
        return not _is_on_network(descriptor)
    except OSError:  # Somebody else's file, or a file system without leases.
        return False
    return False


def _is_on_network(descriptor: int) -> bool:
    """NFS and SMB refuse leases whether or not a file is open."""
    device = os.fstat(descriptor).st_dev
    number = f"{os.major(device)}:{os.minor(device)}"
    mounts = (files.read_if_present(Path("/proc/self/mountinfo")) or b"").decode(errors="replace")
    return any(
        line.split()[2] == number and line.partition(" - ")[2].startswith(("nfs", "cifs", "smb"))
        for line in mounts.splitlines()
    )
