"""The log of what went wrong in hooks and the worker, which have nobody to tell."""

import time
from typing import NamedTuple

from curator.base import files, log
from curator.base.errors import CuratorError, cause
from curator.base.home import Home

_MAX_LOG_BYTES = 64 * 1024
_MAX_FIELD_CHARACTERS = 500
_TIME_FORMAT = "%Y-%m-%dT%H:%M:%SZ"


class Failure(NamedTuple):
    at: str
    origin: str
    message: str


def record(home: Home, origin: str, message: str) -> None:
    """Never raises. Once the log is large, its older half is dropped."""
    path = home.hook_log
    line = f"{_format_time(time.time())}\t{_one_line(origin)}\t{_one_line(message)}\n"
    with log.ignoring(OSError, CuratorError, because="there is nowhere else to report it"):
        files.make_folder(home.root)
        stamp = files.stamp(path)
        if stamp and stamp.size > _MAX_LOG_BYTES:
            newer_half = path.read_bytes()[-_MAX_LOG_BYTES // 2 :]
            _, _, whole_lines = newer_half.partition(b"\n")
            files.write_unsynced(path, whole_lines)
        with open(path, "ab", opener=files.private) as file:
            file.write(line.encode(errors="replace"))


def explain(error: BaseException) -> str:
    """Only our own messages are logged. Any other might quote a prompt, and so a secret."""
    if isinstance(error, CuratorError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {cause(error)}."
    return f"Ran into a bug: {log.summary(error)}."


def since(home: Home, moment: float) -> list[Failure]:
    try:
        lines = home.hook_log.read_text("utf-8", "replace").splitlines()
    except FileNotFoundError:
        return []
    except OSError as error:
        log.debug("the failure log cannot be read", error)
        return []
    rows = [line.split("\t") for line in lines]
    failures = [Failure(*row) for row in rows if len(row) == len(Failure._fields)]
    return [failure for failure in failures if failure.at >= _format_time(moment)]


def _one_line(text: str) -> str:
    return " ".join(text.split())[:_MAX_FIELD_CHARACTERS]


def _format_time(moment: float) -> str:
    return time.strftime(_TIME_FORMAT, time.gmtime(moment))
