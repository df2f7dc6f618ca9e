"""Lets one process at a time do something."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from curator.base import files
from curator.base.errors import BusyError


@contextmanager
def held(path: Path, timeout: float) -> Iterator[None]:
    """The system releases the lock if its holder dies."""
    import filelock

    lock = filelock.FileLock(path, mode=0o600)
    with files.writing(path):
        try:
            lock.acquire(timeout=timeout, poll_interval=0.005)
        except filelock.Timeout:
            raise BusyError(
                f"Another memcurator is still holding {path}. Nothing was changed."
            ) from None
    try:
        yield
    finally:
        lock.release()
