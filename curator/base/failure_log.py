"""The log of what went wrong in hooks and the worker, which have nobody to tell."""

import time
from contextlib import suppress
from typing import NamedTuple

from curator.base import files, log
from curator.base.errors import CuratorError, cause
from curator.base.home import Home

_LARGEST = 64 * 1024
_STAMP = "%Y-%m-%dT%H:%M:%SZ"


class Failure(NamedTuple):
    at: str
    origin: str
    message: str


def record(home: Home, origin: str, message: str) -> None:
    """Never raises. Once the log is large, its older half is dropped."""
    path = home.hook_log
    line = "\t".join((_stamp(time.time()), *(" ".join(t.split())[:500] for t in (origin, message))))
    with suppress(OSError, CuratorError):
        files.make_folder(home.root)
        if (stamp := files.stamp(path)) and stamp.size > _LARGEST:
            files.write_unsynced(path, path.read_bytes()[-_LARGEST // 2 :].partition(b"\n")[2])
        with open(path, "ab", opener=files.private) as file:
            file.write(f"{line}\n".encode(errors="replace"))


def explain(error: BaseException) -> str:
    """Only our own messages are logged. Any other might quote a prompt, and so a secret."""
    if isinstance(error, CuratorError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {cause(error)}."
    return f"Ran into a bug: {log.summary(error)}."


def since(home: Home, moment: float) -> list[Failure]:
    with suppress(OSError):
        lines = home.hook_log.read_text("utf-8", "replace").splitlines()
        found = (Failure(*parts) for line in lines if len(parts := line.split("\t")) == 3)
        return [failure for failure in found if failure.at >= _stamp(moment)]
    return []


def _stamp(moment: float) -> str:
    return time.strftime(_STAMP, time.gmtime(moment))
