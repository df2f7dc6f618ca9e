"""Runs git, only ever to read."""

import os
import subprocess
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_TIMEOUT = 20
# Set by git for its own hooks, where they would make every folder look like that repository.
_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")


class Git:
    """A command that starts at once, so that several can run side by side."""

    def __init__(self, folder: Path, *arguments: str, given: bytes | None = None) -> None:
        environment = {
            name: value for name, value in os.environ.items() if name not in _REDIRECTING
        }
        environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1"}
        self._given = given
        self._process: subprocess.Popen[bytes] | None
        try:
            self._process = subprocess.Popen(
                ["git", "-C", folder, *arguments],
                stdin=subprocess.DEVNULL if given is None else subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=environment,
            )
        except (OSError, ValueError):
            self._process = None

    def output(self, timeout: float = _TIMEOUT, codes: tuple[int, ...] = (0,)) -> bytes | None:
        """What it printed, or None if it was too slow or its exit code is not among `codes`."""
        if (process := self._process) is None:
            return None
        try:
            printed, _ = process.communicate(self._given, timeout)
        except subprocess.TimeoutExpired:
            with process:
                process.kill()
            return None
        return printed if process.returncode in codes else None

    def lines(self, timeout: float) -> Iterator[bytes]:
        """What it prints, as it comes, until it ends or its time is up. It must read all first."""
        if (process := self._process) is None:
            return
        assert process.stdout is not None
        alarm = threading.Timer(timeout, process.kill)
        alarm.daemon = True
        alarm.start()
        with suppress(BrokenPipeError), process:
            try:
                if process.stdin:
                    with process.stdin:
                        process.stdin.write(self._given or b"")
                yield from process.stdout
            finally:
                alarm.cancel()
                process.kill()

    def text(self, timeout: float = _TIMEOUT) -> str | None:
        printed = self.output(timeout)
        return None if printed is None else os.fsdecode(printed).rstrip("\n")


def git(folder: Path, *arguments: str) -> str | None:
    """What a command prints, or None if it fails."""
    return Git(folder, *arguments).text()
