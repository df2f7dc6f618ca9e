"""Tells whether some instruction files already say what a memory says. Hooks use this too."""

import re
from collections.abc import Iterable
from functools import cached_property

from curator.base.lazy_regex import lazy_compile
from curator.base.words import MASKED
from curator.formats import managed_block
from curator.memory.text import heading_splits

_LINE_MARKERS = lazy_compile(r"^(?:(?:[-*+>]|#+|\d+[.)])\s+)*")
_COMMENT = lazy_compile(r"<!--.*?-->", re.DOTALL)


def comparable(line: str) -> str:
    """A line apart from its bullet, emphasis, escapes, case, spacing and final punctuation."""
    words = _LINE_MARKERS.sub("", line.lstrip("\ufeff \t"), count=1)
    words = words.replace("*", "").replace("\\", "")
    return " ".join(words.casefold().split()).strip("_.: ")


class InstructionLines:
    """Whole lines are compared: "Use tabs" is a part of "Never use tabs", but is not said by it."""

    def __init__(self, texts: Iterable[str]) -> None:
        """What we have exported into the texts does not count."""
        self._lines: set[str] = set()
        for text in texts:
            own = managed_block.without(text)
            # What looks like a comment may be in code, so the lines count with and without it.
            lines = {*own.splitlines(), *_COMMENT.sub("", own).splitlines()}
            self._lines.update(map(comparable, lines))

    def include(self, text: str) -> bool:
        """Whether they have every line of a memory, whose first may start with its headings."""
        if not self._lines:
            return False
        first, *others = text.split("\n")
        if not all(map(self._has, reversed(others))):
            return False
        if self._has(first):
            return True
        return any(
            self._has(rest) and all(map(self._has, headings))
            for headings, rest in heading_splits(first)
        )

    def _has(self, line: str) -> bool:
        wanted = comparable(line)
        if not wanted or wanted in self._lines:
            return True
        if MASKED not in wanted:
            return False
        parts = wanted.split(MASKED)
        pattern = "[^\n]+?".join(map(re.escape, parts))
        return any(parts) and re.search(f"(?m)^{pattern}$", self._text) is not None

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._lines)
