"""Private files that are replaced whole or not at all."""

import errno
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from curator.base import log, platform
from curator.base.errors import WriteError, cause

STAGED_SUFFIX = ".staged"
_BLOCK_BYTES = 64 * 1024


class Stamp(NamedTuple):
    """Enough of a file's metadata to tell that it has changed."""

    inode: int
    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def stamp(path: Path) -> Stamp | None:
    try:
        return Stamp.of(path.stat())
    except OSError:
        return None


def read_if_present(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def have_same_content(one: Path, other: Path) -> bool:
    """Two missing files count as the same. Neither is held in memory whole."""
    if not (one.exists() and other.exists()):
        return one.exists() == other.exists()
    with one.open("rb") as first, other.open("rb") as second:
        while block := first.read(_BLOCK_BYTES):
            if block != second.read(_BLOCK_BYTES):
                return False
        return not second.read(1)


def checkout_root(folder: Path) -> Path:
    """The nearest folder that has a `.git`, without asking git. Outside git, the folder itself."""
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / ".git")), folder)


def make_folder(path: Path) -> None:
    """Create a folder and its missing parents, each for its owner alone."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode=0o700, exist_ok=True)


def private(path: str, flags: int) -> int:
    """An `opener` for files that only their owner may read."""
    return os.open(path, flags, 0o600)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a system error into a message that names `path`."""
    try:
        yield
    except OSError as error:
        raise WriteError(f"Could not write {path}: {cause(error)}.") from error


def replace(contents: Mapping[Path, bytes]) -> None:
    """Replace files durably, in order, once every one of them has been staged.

    A full disk is noticed while staging, and so changes none of them. The staged names are fixed,
    so that crashes leave no growing litter. Writers of one file must therefore hold a lock.
    """
    staged: dict[Path, Path] = {}
    try:
        for path, content in contents.items():
            with writing(path):
                make_folder(path.parent)
                target = path.resolve()  # A file that the user linked elsewhere stays linked.
                staged[target] = target.with_name(f".{target.name}{STAGED_SUFFIX}")
                with open(staged[target], "wb", opener=private) as file:
                    file.write(content)
                    file.flush()
                    platform.flush_to_disk(file.fileno())
        for target, temporary in staged.items():
            with writing(target):
                temporary.replace(target)
    except BaseException:
        for temporary in staged.values():
            with log.ignoring(OSError, because="the first failure is the one to report"):
                temporary.unlink()
        raise
    for folder in {target.parent for target in staged}:
        _sync_folder(folder)


def write_unsynced(path: Path, content: bytes) -> None:
    """Replace a file whole, without a lock or a wait for the disk. A power cut may lose it."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}{STAGED_SUFFIX}")
    with writing(path):
        make_folder(path.parent)
        try:
            with open(temporary, "wb", opener=private) as file:
                file.write(content)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def append(path: Path, content: bytes, at: int) -> None:
    """Durably write `content` at an offset of a file, in place of whatever follows there."""
    is_new = not path.exists()
    with writing(path), open(path, "ab", buffering=0, opener=private) as file:
        try:
            file.truncate(at)
            if file.write(content) != len(content):
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            platform.flush_to_disk(file.fileno())
        except OSError:
            file.truncate(at)
            raise
    if is_new:
        _sync_folder(path.parent)


def create(path: Path) -> None:
    """Make sure that a file exists, and is private, before a library opens it in its own way."""
    if not path.exists():
        make_folder(path.parent)
        os.close(private(str(path), os.O_CREAT | os.O_WRONLY))


def _sync_folder(folder: Path) -> None:
    with log.ignoring(OSError, because="some network file systems cannot sync a folder"):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            platform.flush_to_disk(descriptor)
        finally:
            os.close(descriptor)
