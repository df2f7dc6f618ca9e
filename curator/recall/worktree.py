"""Asks git which files are being worked on."""

from pathlib import Path

from curator.base import log
from curator.base.errors import GitError

UNCOMMITTED_WEIGHT = 3.0
COMMITTED_WEIGHT = 1.0

_RECENT_COMMITS = 5
_MAX_FILES = 50
_TIMEOUT_SECONDS = 0.7
"""In a huge checkout, a briefing that ignores the working tree is better than none."""


class Changes:
    """Starts git in the background. `weights` waits for its answers."""

    def __init__(self, root: Path | None) -> None:
        self._commands = []
        if root is None or not (root / ".git").exists():
            return
        from curator.base.git import Git  # Slow to import, and many briefings do without it.

        recent = ("log", f"-{_RECENT_COMMITS}", "--format=", "--name-only", "--no-show-signature")
        status = ("status", "--porcelain", "--ignore-submodules")
        with log.ignoring(GitError, because="a briefing can do without the working tree"):
            self._commands = [
                (Git(root, *recent, "--no-renames", "-z"), 0, COMMITTED_WEIGHT),
                (Git(root, *status, "--no-renames", "-z"), len("XY "), UNCOMMITTED_WEIGHT),
            ]

    def weights(self) -> dict[str, float]:
        """The changed paths, relative to the root. Uncommitted ones weigh more."""
        weights = {}
        for command, prefix_length, weight in self._commands:
            with log.ignoring(GitError, because="a briefing can do without the working tree"):
                for line in command.text(_TIMEOUT_SECONDS).split("\0")[:_MAX_FILES]:
                    if path := line[prefix_length:].strip("\n").rstrip("/"):
                        weights[path] = weight
        return weights
