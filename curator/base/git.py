"""Runs git, only ever to read."""

import os
import subprocess
import threading
import time
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path

from curator.base import git_environment
from curator.base.errors import GitError, GitTimeoutError, cause

TIMEOUT_SECONDS = 20
SAID_NO = 1
"""The exit status by which a git command answers a question with no."""
FATAL = 128
"""Its exit status for any other failure, such as being outside a repository."""


class Git:
    """A git command. It starts at once, so that several can run side by side."""

    def __init__(self, folder: Path, *arguments: str, stdin: bytes | None = None) -> None:
        self._folder = folder
        self._stdin = stdin
        try:
            self._process = subprocess.Popen(
                ["git", "-C", folder, *arguments],
                stdin=subprocess.DEVNULL if stdin is None else subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=git_environment.for_reading(),
            )
        except OSError as error:
            raise GitError(f"Could not run git: {cause(error)}.") from None
        except ValueError:
            raise GitError("Could not run git: an argument has a null character.") from None

    def output(self, timeout: float = TIMEOUT_SECONDS, no: Container[int] = ()) -> bytes | None:
        """What it printed, or None if its exit status is among `no`. Raises GitError otherwise."""
        try:
            printed, complaint = self._process.communicate(self._stdin, timeout)
        except subprocess.TimeoutExpired:
            with self._process:
                self._process.kill()
            raise self._timeout_error(timeout) from None
        if self._process.returncode in no:
            return None
        self._check_status(complaint)
        return printed

    def text(self, timeout: float = TIMEOUT_SECONDS) -> str:
        return _as_text(self.output(timeout) or b"")

    def lines(self, timeout: float) -> Iterator[bytes]:
        """Its lines as they come. Raises GitTimeoutError if cut off, and GitError if it fails."""
        process = self._process
        assert process.stdout is not None
        assert process.stderr is not None
        deadline = time.monotonic() + timeout
        alarm = threading.Timer(timeout, process.kill)
        alarm.daemon = True
        alarm.start()
        with process:
            try:
                if process.stdin:
                    with suppress(BrokenPipeError), process.stdin:  # The exit status tells why.
                        process.stdin.write(self._stdin or b"")
                yield from process.stdout
                complaint = process.stderr.read()
                if process.wait() < 0 and time.monotonic() >= deadline:
                    raise self._timeout_error(timeout)
                self._check_status(complaint)
            finally:
                alarm.cancel()
                process.kill()

    def _timeout_error(self, timeout: float) -> GitTimeoutError:
        return GitTimeoutError(f"Git did not answer within {timeout:g} seconds in {self._folder}.")

    def _check_status(self, complaint: bytes) -> None:
        if self._process.returncode != 0:
            reason = _as_text(complaint).partition("\n")[0].removeprefix("fatal: ").rstrip(".")
            reason = reason or f"it ended with status {self._process.returncode}"
            raise GitError(f"Git failed in {self._folder}: {reason}.")


def git(folder: Path, *arguments: str) -> str:
    """What a command prints. Raises GitError if it fails."""
    return Git(folder, *arguments).text()


def git_or_none(folder: Path, *arguments: str, no: Container[int] = (SAID_NO,)) -> str | None:
    """What a command prints, or None if git answers no. Raises GitError if it fails."""
    printed = Git(folder, *arguments).output(no=no)
    return None if printed is None else _as_text(printed)


def head_commit(root: Path) -> str | None:
    """The commit that is checked out. None outside git, and before the first commit."""
    if not is_repository(root):
        return None
    return git_or_none(root, "rev-parse", "--quiet", "--verify", "HEAD")


def is_repository(root: Path) -> bool:
    return os.path.lexists(root / ".git")


def _as_text(printed: bytes) -> str:
    return os.fsdecode(printed).rstrip("\n")
