"""The queue of sessions to capture, and how the worker that empties it is started.

Each entry is a small file, whose suffix gives its state. Hooks add entries without a lock, so this
module uses only the standard library.
"""

import json
import os
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from curator.base import files, log, platform
from curator.base.hashing import checksum, digest
from curator.base.home import Home

MAX_NEW_ENTRIES = 200

RUNNING = ".running"
"""A turn of the session has ended. Only the offline rules may look at it."""
ENDED = ".ended"
"""The session has ended, been compacted or had a long pause, so a model may be asked."""
FAILED = ".json"
"""A model could not distil it, and it waits for another try."""

_FIRST_RETRY_SECONDS = 5 * 60
_MAX_RETRY_SECONDS = 12 * 3600


class Entry(NamedTuple):
    file: Path
    stamp: files.Stamp
    transcript: Path
    place: str | None = None
    """Where the user wants its memories, if they said."""
    cause: str | None = None
    """Why the last try failed."""
    failures: int = 0
    """Tries that failed because of this session, and so may have been paid for."""
    retry_at: float = 0
    provider: Mapping[str, int] | None = None
    """The `providers.fingerprint` of the hook that queued it."""

    @property
    def state(self) -> str:
        return self.file.suffix

    def remove(self) -> None:
        """Take it off the queue, unless a hook has queued the session again meanwhile."""
        if files.stamp(self.file) == self.stamp:
            self.file.unlink(missing_ok=True)


def add(
    home: Home, transcript: Path, has_ended: bool, provider: Mapping[str, int] | None = None
) -> int:
    """Queue a session, once for each state. Returns how many old entries had to make room."""
    name = f"{checksum(str(transcript)):08x}{ENDED if has_ended else RUNNING}"
    fields = {"transcript": str(transcript), "provider": provider}
    files.write_unsynced(home.queue / name, json.dumps(fields).encode())
    queued = _files(home, RUNNING, ENDED)
    if len(queued) <= MAX_NEW_ENTRIES:
        return 0
    oldest = entries(home, RUNNING, ENDED)[:-MAX_NEW_ENTRIES]
    for entry in oldest:
        entry.remove()
    return len(oldest)


def retry_later(
    home: Home, transcript: Path, place: str | None, cause: str, now: float, is_its_fault: bool
) -> None:
    """Keep a session for another try. The wait grows with each failure that is its own fault."""
    from datetime import UTC, datetime  # Hooks never get here, and need not import it.

    file = _failure_file(home, transcript)
    earlier = _read(file)
    failures = (earlier.failures if earlier else 0) + is_its_fault
    wait = min(_FIRST_RETRY_SECONDS * 4 ** min(failures, 5), _MAX_RETRY_SECONDS)
    fields = {
        "transcript": str(transcript),
        "place": place,
        "cause": cause,
        "failures": failures,
        "retry_at": datetime.fromtimestamp(now + wait, UTC).isoformat(),
    }
    files.replace({file: json.dumps(fields, indent=2).encode()})


def forget_failure(home: Home, transcript: Path) -> None:
    file = _failure_file(home, transcript)
    with files.writing(file):
        file.unlink(missing_ok=True)


def entries(home: Home, *states: str) -> list[Entry]:
    """Those in some states, oldest first. A file that is no entry is removed."""
    found = []
    for file in _files(home, *states):
        if entry := _read(file):
            found.append(entry)
        else:
            with log.ignoring(OSError, because="it is skipped either way"):
                file.unlink(missing_ok=True)
    return sorted(found, key=lambda entry: entry.stamp.modified_ns)


def count_new(home: Home, older_than_seconds: float | None = None) -> int:
    """How many sessions hooks have queued."""
    queued = _files(home, RUNNING, ENDED)
    if older_than_seconds is None:
        return len(queued)
    stamps = filter(None, map(files.stamp, queued))
    return sum(time.time() - stamp.modified_ns / 1e9 > older_than_seconds for stamp in stamps)


def start_worker(home: Home, unless_within: float = 0) -> None:
    """Detach a worker, unless one is running, or one was started within so many seconds."""
    last = files.stamp(home.worker_lock)
    if last and 0 <= time.time() - last.modified_ns / 1e9 < unless_within:
        return
    # Without -P, a folder called `curator` in the user's project would be run instead of us.
    command = [sys.executable, "-P", "-m", "curator.hooks.worker", str(home.root)]
    with open(home.worker_lock, "ab", opener=files.private) as lock:
        if platform.start_detached(command, lock.fileno()):
            os.utime(lock.fileno())


def _failure_file(home: Home, transcript: Path) -> Path:
    return home.queue / f"{digest(transcript)}{FAILED}"


def _files(home: Home, *states: str) -> list[Path]:
    found: list[Path] = []
    for folder in (home.queue, home.root / "jobs"):  # Earlier versions' hooks wrote to the second.
        if folder.is_dir():
            found += (file for file in folder.iterdir() if file.suffix in states)
    return found


def _read(file: Path) -> Entry | None:
    from datetime import datetime

    stamp = files.stamp(file)
    if stamp is None:
        return None
    with log.ignoring(OSError, ValueError, because="`capture --all` still finds its session"):
        match json.loads(file.read_bytes()):
            case {
                "transcript": str(transcript),
                "place": str() | None as place,
                "cause": str(cause),
                "failures": int(failures),
                "retry_at": str(retry_at),
            }:
                retry_time = datetime.fromisoformat(retry_at).timestamp()
                return Entry(file, stamp, Path(transcript), place, cause, failures, retry_time)
            case {"transcript": str(transcript), "provider": dict(provider)}:
                return Entry(file, stamp, Path(transcript), provider=provider)
            case {"transcript": str(transcript)}:
                return Entry(file, stamp, Path(transcript))
    return None
