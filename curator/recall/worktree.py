"""Which files are being worked on."""

from pathlib import Path

TRUNKS = ("main", "master", "trunk", "develop")
UNCOMMITTED = 3.0
COMMITTED = 1.0
_COMMITS = 5
_MOST_FILES = 50
_PATIENCE = 0.7
"""Seconds. In a huge checkout, a briefing that ignores the working tree beats none."""


class Changes:
    """Git is asked at once, and works while the caller does."""

    def __init__(self, root: Path | None) -> None:
        self._asked = []
        if root and (root / ".git").exists():
            from curator.git import Git

            log = ("log", f"-{_COMMITS}", "--format=", "--name-only", "--no-show-signature")
            status = ("status", "--porcelain", "--ignore-submodules")
            self._asked = [
                (Git(root, *log, "--no-renames", "-z"), 0, COMMITTED),
                (Git(root, *status, "--no-renames", "-z"), len("XY "), UNCOMMITTED),
            ]

    def weights(self) -> dict[str, float]:
        """Paths from the root, each with how much it says about the work in hand."""
        weights = {}
        for command, skip, weight in self._asked:
            for line in (command.text(_PATIENCE) or "").split("\0")[:_MOST_FILES]:
                if path := line[skip:].strip("\n").rstrip("/"):
                    weights[path] = weight
        return weights
