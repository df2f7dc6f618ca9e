"""How far each memory shares a prompt's words and names, by SQLite's full-text search.

FTS5's own BM25 gives a word no weight once half of the memories have it, and so finds nothing in a
new project that has two. Rarity is therefore weighed here, as if there were a few more.
"""

from collections import defaultdict
from typing import NamedTuple

from curator.recall import everyday, keywords
from curator.recall.library import Library

Row = tuple[str, int]
"""A place, and a row of its index."""

_EVERYDAY = 0.25
_MOST_KEYWORDS = 200
_MOST_HOLDERS = 500
"""A keyword that more memories have tells little, and takes long to follow."""


class Matches(NamedTuple):
    words: dict[Row, float]
    """The summed weights of the shared words. One that only this memory has weighs 1."""
    names: dict[Row, float]
    asked: float
    """The weight of all the prompt's words."""
    memories: int


def matches(library: Library, wanted: set[str]) -> Matches:
    indexes = library.indexes.items()
    total = sum(db.execute("SELECT count(*) FROM notes").fetchone()[0] for _, db in indexes)
    words: dict[Row, float] = defaultdict(float)
    names: dict[Row, float] = defaultdict(float)
    asked = 0.0
    query = f"SELECT rowid FROM words WHERE words MATCH ? LIMIT {_MOST_HOLDERS + 1}"
    most_telling = sorted(wanted, key=lambda k: (not keywords.is_name(k), -len(k), k))
    for keyword in most_telling[:_MOST_KEYWORDS]:
        quoted = (f'"{keyword}"',)
        holders = [(place, row) for place, db in indexes for (row,) in db.execute(query, quoted)]
        if len(holders) > _MOST_HOLDERS:
            continue
        weight = keywords.rarity(len(holders), total)
        weight *= _EVERYDAY if keyword in everyday.WORDS else 1
        tally = names if keywords.is_name(keyword) else words
        asked += weight if tally is words else 0
        for holder in holders:
            tally[holder] += weight
    return Matches(words, names, asked, total)
