"""`MEMORY.md` as several agents keep it: notes, and lines that point to topic files beside it."""

import os
import re
from pathlib import Path

NAME = "MEMORY.md"

_STARTS_WITH_LINK = re.compile(r"\s*(?:[-*] )?.{0,20}?\[[^\]\n]*\]\((?:\./)?([^)\n]+\.md)\)")
_ENDS_WITH_NAME = re.compile(r"(?=.{0,100}$).*?(?<![\w./-])(?:\./)?([\w-]+\.md)\W*$")


def topic_of(line: str) -> str | None:
    """The file that a line points to, if pointing is what it is for."""
    pointer = _STARTS_WITH_LINK.match(line) or _ENDS_WITH_NAME.match(line)
    return pointer[1] if pointer else None


def without_pointers(text: str, folder: Path) -> str:
    """The lines that point to topics in `folder` are no memories: those files are."""

    def is_pointer(line: str) -> bool:
        topic = topic_of(line)
        return topic is not None and os.path.isfile(folder / topic)  # noqa: PTH113 (it never raises)

    return "\n".join("" if is_pointer(line) else line for line in text.split("\n"))
