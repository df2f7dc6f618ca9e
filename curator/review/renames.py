"""Rewrites a memory to the new names of its files."""

import re

from curator import globs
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
        files = tuple(
            file.replace(old, new, 1)
            if globs.matches(old, globs.bare(file)) or globs.bare(file) == old
            else file
            for file in files
        )
        # The text may give only the file's name, and then goes on doing so.
        names = (
            {old.rpartition("/")[2]: new.rpartition("/")[2]}
            if "." in old.rpartition("/")[2]
            else {}
        )
        spellings = {old: new} | names
        cited = rf"(?<![\w/.-])(\./)?({'|'.join(map(re.escape, spellings))})(?![\w-]|\.\w)"
        text = re.sub(cited, lambda m, to=spellings: (m[1] or "") + to[m[2]], text)  # type: ignore[misc]
    return Edit(text=text, files=files)
