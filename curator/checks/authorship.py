"""When the lines of an instruction file were written."""

import re
from pathlib import Path
from typing import NamedTuple

from curator.base import log
from curator.base.errors import GitError
from curator.base.git import Git

_BLAMED_LINE = re.compile(r"(?m)^([0-9a-f]{40,64}) \d+ \d+.*\n(?:[^\t].*\n)*\t(.*)")


class WrittenLine(NamedTuple):
    text: str
    commit: str | None
    """None if it is not committed."""


def written_lines(root: Path, file: Path) -> list[WrittenLine]:
    """Each line of the file as it is on disk. There are none if git does not have the file."""
    with log.ignoring(GitError, because="a rule can be checked without knowing its age"):
        listing = Git(root, "blame", "--porcelain", "-w", "--no-textconv", "--", str(file)).text()
        return [
            WrittenLine(text, commit if commit.strip("0") else None)
            for commit, text in _BLAMED_LINE.findall(listing)
        ]
    return []
