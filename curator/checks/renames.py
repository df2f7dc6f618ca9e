"""Rewrites a memory to the new names of its files."""

import re
from collections.abc import Iterable

from curator.base import globs
from curator.memory.concern import Cause
from curator.memory.model import Memory
from curator.review.verdicts import Edit


def edits_for(memories: Iterable[Memory]) -> list[tuple[Memory, Edit]]:
    """Each of the memories that names a renamed file, with the edit that follows the rename."""
    return [(memory, edit) for memory in memories if (edit := following(memory))]


def following(memory: Memory) -> Edit | None:
    """The edit that follows each rename which a check has found, if there is any."""
    moves = {
        concern.subject: concern.moved_to
        for concern in memory.doubts
        if concern.cause is Cause.RENAMED and concern.moved_to
    }
    if not moves:
        return None
    text = memory.text
    files = memory.files
    for old, new in moves.items():
        text = _renamed_in_text(text, old, new)
        files = tuple(_renamed_file(file, old, new) for file in files)
    return Edit(text=text, files=files)


def _renamed_file(file: str, old: str, new: str) -> str:
    is_affected = old in globs.stems(globs.bare(file))
    return file.replace(old, new, 1) if is_affected else file


def _renamed_in_text(text: str, old: str, new: str) -> str:
    # A folder called `test` is only replaced where a slash shows that the folder is meant.
    end = "(?=/)" if re.fullmatch(r"[a-z]+", old) else r"(?![\w-]|\.\w)"
    new_name = new.rpartition("/")[2]
    if "/" not in old and "." in old and new_name != old:
        new = new_name  # The text gave only the file's name, so it gets only the new name.
    cited = rf"(?<![\w/.-])(\./)?{re.escape(old)}{end}"
    return re.sub(cited, lambda match: (match[1] or "") + new, text)
