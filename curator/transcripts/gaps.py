"""Counts the records of a transcript that were not understood.

Agents add bookkeeping records in most releases, and a warning about each would be noise. So a
record of an unknown type counts only if it may hold a part of the conversation.
"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from curator.base.words import count

_CONVERSATION_FIELDS = frozenset(
    ("message", "messages", "content", "text", "parts", "body", "prompt", "role", "speaker")
)
_MAX_DEPTH = 5
_MIN_WORDS_OF_PROSE = 3
_MAX_KINDS_NAMED = 3
_TYPE_NAME = re.compile(r"[\w$./-]{1,60}")


class Gaps:
    def __init__(self) -> None:
        self._kinds: Counter[str] = Counter()
        self._kinds_with_prose: Counter[str] = Counter()

    def add_damaged_line(self) -> None:
        self._kinds["not valid JSON"] += 1

    def add_changed(self, type_name: object) -> None:
        """A record of a known type, whose fields are not as expected."""
        self._kinds[f"{_label(type_name)} in a new shape"] += 1

    def add_unknown(self, type_name: object, record: Any) -> None:
        """A record, or a part of one, whose type the reader neither reads nor knows to ignore."""
        fields = list(_fields(record))
        if any(name in _CONVERSATION_FIELDS and value for name, value in fields):
            self._kinds[_label(type_name)] += 1
        elif any(_is_prose(value) for _, value in fields):
            self._kinds_with_prose[_label(type_name)] += 1

    def describe(self, has_turns: bool) -> str | None:
        """What was not understood, in words that follow the file's name. None if all was.

        If nothing at all could be read, any unknown record with prose in it counts.
        """
        kinds = self._kinds if has_turns else self._kinds + self._kinds_with_prose
        if not kinds:
            return None
        names = "; ".join(name for name, _ in kinds.most_common(_MAX_KINDS_NAMED))
        return f"has {count(kinds.total(), 'record')} that this version cannot read ({names})"


def _label(type_name: object) -> str:
    is_name = isinstance(type_name, str) and _TYPE_NAME.fullmatch(type_name)
    return f'type "{type_name}"' if is_name else "no type"


def _fields(value: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The name and value of each field, nested ones included."""
    if depth > _MAX_DEPTH:
        return
    if isinstance(value, dict):
        for name, inner in value.items():
            yield name, inner
            yield from _fields(inner, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield "", inner
            yield from _fields(inner, depth + 1)


def _is_prose(value: Any) -> bool:
    return isinstance(value, str) and len(value[:200].split()) >= _MIN_WORDS_OF_PROSE
