"""Rewrites a memory to the new names of its files."""

import re

from curator.base import globs
from curator.memory.concern import Cause
from curator.memory.model import Memory
from curator.review.verdicts import Edit


def following(memory: Memory) -> Edit | None:
    """The edit that follows each rename which a check has found, if there is any."""
    moves = {
        c.subject: c.moved_to for c in memory.doubts if c.cause is Cause.RENAMED and c.moved_to
    }
    if not moves:
        return None
    text, files = memory.text, memory.files
    for old, new in moves.items():
        is_cited = (old in (path, *globs.stems(path)) for path in map(globs.bare, files))
        files = tuple(
            f.replace(old, new, 1) if cited else f for f, cited in zip(files, is_cited, strict=True)
        )
        text = _respelled(text, old, new)
    return Edit(text=text, files=files)


def _respelled(text: str, old: str, new: str) -> str:
    """A folder called `test` is only replaced where a slash shows that the folder is meant."""
    is_a_word = re.fullmatch(r"[a-z]+", old) is not None
    cited = rf"(?<![\w/.-])(\./)?{re.escape(old)}" + ("(?=/)" if is_a_word else r"(?![\w-]|\.\w)")
    if "/" not in old and "." in old and new.rpartition("/")[2] != old:
        new = new.rpartition("/")[2]  # It gave only the file's name, and goes on doing so.
    return re.sub(cited, lambda found: (found[1] or "") + new, text)
