"""Asks git which files are being worked on."""

import os
from pathlib import Path

from curator.base import git_environment, log
from curator.base.platform import BackgroundCommand

UNCOMMITTED_WEIGHT = 3.0
COMMITTED_WEIGHT = 1.0

_RECENT_COMMITS = 5
_MAX_FILES = 50
_TIMEOUT_SECONDS = 0.7
"""In a huge checkout, a briefing that ignores the working tree is better than none."""


class Changes:
    """Starts git in the background. `weights` waits for its answers."""

    def __init__(self, root: Path | None) -> None:
        self._commands: list[tuple[BackgroundCommand, int, float]] = []
        if root is None or not (root / ".git").exists():
            return
        git = ("git", "-C", str(root))
        recent = ("log", f"-{_RECENT_COMMITS}", "--format=", "--name-only", "--no-show-signature")
        status = ("status", "--porcelain", "--ignore-submodules")
        questions = ((recent, 0, COMMITTED_WEIGHT), (status, len("XY "), UNCOMMITTED_WEIGHT))
        environment = git_environment.for_reading()
        for question, prefix_length, weight in questions:
            with log.ignoring(OSError, because="a briefing can do without the working tree"):
                command = BackgroundCommand((*git, *question, "--no-renames", "-z"), environment)
                self._commands.append((command, prefix_length, weight))

    def weights(self) -> dict[str, float]:
        """The changed paths, relative to the root. Uncommitted ones weigh more."""
        weights = {}
        for command, prefix_length, weight in self._commands:
            lines = os.fsdecode(command.finish(_TIMEOUT_SECONDS)).split("\0")
            for line in lines[:_MAX_FILES]:
                if path := line[prefix_length:].strip("\n").rstrip("/"):
                    weights[path] = weight
        return weights
