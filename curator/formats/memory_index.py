"""`MEMORY.md` as several agents keep it: notes, and lines that point to topic files beside it."""

import os
import re
from pathlib import Path

NAME = "MEMORY.md"

_POINTER = re.compile(
    r"(?P<start>\s*(?:[-*] )?.{0,20}?)\[(?P<title>[^\]\n]*)\]\((?P<topic>[^)\n]+\.md)\)"
)


def topic_of(line: str, folder: Path) -> Path | None:
    """The file that a line of the index in `folder` points to, if it starts with a link."""
    pointer = _POINTER.match(line)
    return Path(os.path.normpath(folder / pointer["topic"])) if pointer else None


def as_note(line: str) -> str:
    """A pointer without its link, so that it is read as a memory."""
    return _POINTER.sub(r"\g<start>\g<title> (\g<topic>)", line, count=1)


def without_pointers(text: str, folder: Path) -> str:
    """The lines that point to files which exist are no memories: those files are."""

    def is_pointer(line: str) -> bool:
        topic = topic_of(line, folder)
        return topic is not None and os.path.isfile(topic)  # noqa: PTH113 (it never raises)

    return "\n".join("" if is_pointer(line) else line for line in text.split("\n"))
