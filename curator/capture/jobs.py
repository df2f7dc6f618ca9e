"""Sessions that hooks have left for the worker, and how that worker is started."""

import json
import os
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from curator.base import files, platform
from curator.base.hashing import checksum
from curator.base.home import Home

MOST_JOBS = 200
_ENDED, _RUNNING = ".ended", ".running"


class Job(NamedTuple):
    file: Path
    stamp: files.Stamp
    transcript: Path

    @property
    def has_ended(self) -> bool:
        """Whether the session has ended or been compacted. Only then may a model be asked."""
        return self.file.suffix == _ENDED

    def finish(self) -> None:
        """Remove it, unless a hook has queued the session again meanwhile."""
        if files.stamp(self.file) == self.stamp:
            self.file.unlink(missing_ok=True)


def add(home: Home, transcript: Path, has_ended: bool) -> int:
    """Queue a session, at most once for each kind of work. Returns how many had to make room."""
    name = f"{checksum(str(transcript)):08x}{_ENDED if has_ended else _RUNNING}"
    files.write_unsynced(home.jobs / name, json.dumps({"transcript": str(transcript)}).encode())
    if len(queued := _files(home)) <= MOST_JOBS:
        return 0
    oldest = sorted(queued, key=lambda file: (files.stamp(file) or (0, 0, 0))[2])[:-MOST_JOBS]
    for file in oldest:
        file.unlink(missing_ok=True)
    return len(oldest)


def are_waiting(home: Home) -> bool:
    return bool(_files(home))


def older_than(home: Home, seconds: float) -> int:
    stamps = filter(None, map(files.stamp, _files(home)))
    return sum(time.time() - stamp.modified_ns / 1e9 > seconds for stamp in stamps)


def waiting(home: Home) -> list[Job]:
    """Oldest first. What is not a job is removed."""
    found = []
    for file in _files(home):
        try:
            if stamp := files.stamp(file):
                found.append(Job(file, stamp, Path(json.loads(file.read_bytes())["transcript"])))
        except (OSError, ValueError, KeyError, TypeError):
            with suppress(OSError):
                file.unlink()
    return sorted(found, key=lambda job: job.stamp.modified_ns)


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


def _files(home: Home) -> list[Path]:
    try:
        return [file for file in home.jobs.iterdir() if file.name.endswith((_ENDED, _RUNNING))]
    except FileNotFoundError:
        return []
