"""Small pieces of English that messages share."""

import re
from collections.abc import Iterable

MASKED = "[masked]"
REDACTED = "[redacted]"


def count(number: int, noun: str = "memory") -> str:
    """`1 memory`, `3 memories`, `2,000 files`."""
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}s"


def either(options: Iterable[str], joint: str = "or") -> str:
    """`a, b or c`."""
    *others, last = options
    return f"{', '.join(others)} {joint} {last}" if others else last


def all_of(items: Iterable[str]) -> str:
    """`a, b and c`."""
    return either(items, "and")


def plain_words(text: str) -> str:
    """Text without its case, punctuation and spacing, which people change when they quote it."""
    return " ".join(re.findall(r"\w+", text.lower()))


def shorten(text: str, length: int) -> str:
    """`text` on one line of at most `length` characters."""
    line = " ".join(text.split())
    return line if len(line) <= length else f"{line[: length - 1].rstrip()}…"
