"""Ranks memories against a prompt, by shared words, shared names and meaning.

A score of 1 is the threshold. `benchmarks/recall.py` measures the effect of the weights.
"""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from heapq import nlargest
from typing import NamedTuple

from curator.base.errors import InputError
from curator.recall import prompt_style, vectors
from curator.recall.notes import Note
from curator.recall.search_index import SearchIndex
from curator.search import keywords, model_files
from curator.search.stopwords import STOPWORDS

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


def matches(search_index: SearchIndex, wanted: set[str]) -> Matches:
    indexes = search_index.indexes.items()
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
        weight *= _EVERYDAY if keyword in STOPWORDS else 1
        tally = names if keywords.is_name(keyword) else words
        asked += weight if tally is words else 0
        for holder in holders:
            tally[holder] += weight
    return Matches(words, names, asked, total)


MOST = 3
_COMPANION = 0.8
"""Once the best has passed the threshold, the prompt is about something that we know, and the
runners-up need only this much."""
_SHORTLIST = 60
_LONGEST_PROMPT = 6000
_MOST_EMBEDDED_HERE = 16

_BAR = 0.37
_BAR_RISE = 0.015
"""For each doubling of the memories, as more of them come close by chance."""
_MOST_RISES = 4
_USUAL_MEMORIES = 60
_WORD, _NAME = 0.12, 0.4
_GENERAL, _ABOUT_HERE = 0.15, 0.11
"""What the manner of a prompt takes from every memory, or gives to each that is like it."""
_UNREAD = 0.25
"""The likeness that is assumed for a script which the model cannot read."""
_USUAL_PROMPT, _USUAL_MEMORY = 12, 50
"""Longer texts share words by chance, so that each counts for less."""
_BAR_FOR_WORDS, _NAME_FOR_WORDS = 0.48, 0.35


def best(search_index: SearchIndex, prompt: str) -> list[Note]:
    """What a prompt brings: the top three, or nothing."""
    return passing(scored(search_index, prompt))


def passing(ranked: Sequence[tuple[Note, float]]) -> list[Note]:
    passes = bool(ranked) and ranked[0][1] >= 1
    return [note for note, score in ranked[:MOST] if passes and score >= _COMPANION]


def scored(search_index: SearchIndex, prompt: str) -> list[tuple[Note, float]]:
    """The likeliest memories with their scores, best first."""
    if len(prompt) > _LONGEST_PROMPT:  # The request is before or after what was pasted.
        prompt = f"{prompt[: _LONGEST_PROMPT // 2]}\n{prompt[-_LONGEST_PROMPT // 2 :]}"
    wanted = keywords.of_text(prompt)
    if wanted <= STOPWORDS:
        return []
    found = matches(search_index, wanted)
    scorer = _Scorer(
        found, _likeness(search_index, prompt) if found.memories else {}, prompt, wanted
    )
    shortlist = _about(search_index, scorer.shortlist(_unservable(search_index)))
    scores = {
        key: scorer.score(row, keyword_count) for row, (key, keyword_count) in shortlist.items()
    }
    ids = sorted(scores, key=lambda key: -scores[key])
    return [(note, scores[note.id]) for note in search_index.notes(ids)]


class _Scorer:
    def __init__(
        self, found: Matches, likeness: dict[Row, float], prompt: str, wanted: set[str]
    ) -> None:
        self._found, self._likeness = found, likeness
        self._unread = keywords.non_latin_share(wanted)
        self._handicap = _GENERAL if prompt_style.is_general(prompt) else 0
        self._benefit = (
            _ABOUT_HERE if not self._handicap and prompt_style.is_about_here(prompt) else 0
        )
        self._rise = _BAR_RISE * min(
            _MOST_RISES, math.log2(max(1, found.memories / _USUAL_MEMORIES))
        )

    def shortlist(self, without: set[Row]) -> list[Row]:
        closest = nlargest(_SHORTLIST + len(without), self._likeness, self._likeness.__getitem__)
        rows = {*closest, *self._found.words, *self._found.names} - without
        return sorted(rows, key=lambda row: (self.score(row, 0), row))[-_SHORTLIST:]

    def score(self, row: Row, keyword_count: int) -> float:
        found = self._found
        words = found.words.get(row, 0) / math.sqrt(max(1, keyword_count / _USUAL_MEMORY))
        name = min(1, found.names.get(row, 0))
        if (likeness := self._likeness.get(row)) is None:
            share = words / math.sqrt(found.asked + 1) + _NAME_FOR_WORDS * name
            return (share - self._handicap) / (_BAR_FOR_WORDS + self._rise)
        meaning = likeness + (_UNREAD - likeness) * self._unread + self._benefit
        words /= math.sqrt(max(1, found.asked / _USUAL_PROMPT))
        return (meaning + _WORD * words + _NAME * name - self._handicap) / (_BAR + self._rise)


def _likeness(search_index: SearchIndex, prompt: str) -> dict[Row, float]:
    """The cosine of each memory that has a vector. Empty without a model."""
    if not model_files.is_usable(search_index.home.model):
        return {}
    try:
        from curator.search import embedder

        asked = embedder.load(search_index.home.model).embed(prompt)
    except (InputError, ImportError) as error:
        search_index.warnings.append(f"Searched by words alone. {error}")
        return {}
    likeness: dict[Row, float] = {}
    for place, database in search_index.indexes.items():
        if lacking := vectors.lacking_in(database):
            search_index.needs_upkeep |= lacking > _MOST_EMBEDDED_HERE
            with suppress(sqlite3.OperationalError):  # Busy or read-only: words will do for now.
                vectors.add_some(search_index.home, database, _MOST_EMBEDDED_HERE)
        stored = database.execute("SELECT row, vector FROM vectors").fetchall()
        cosines = embedder.unpacked([vector for _, vector in stored]) @ asked
        likeness.update(zip(((place, row) for row, _ in stored), cosines.tolist(), strict=True))
    return likeness


def _unservable(search_index: SearchIndex) -> set[Row]:
    """Rows that would only crowd the shortlist. The library has the last word on each note."""
    current = search_index.progress.id if search_index.progress else None
    query = """SELECT row FROM notes WHERE expires <= ?
        UNION ALL SELECT row FROM notes WHERE role = 'progress' AND id IS NOT ?"""
    indexes = search_index.indexes.items()
    return {
        (p, row) for p, db in indexes for (row,) in db.execute(query, (search_index.now, current))
    }


def _about(search_index: SearchIndex, rows: Sequence[Row]) -> dict[Row, tuple[str, int]]:
    """Each row's id, and its number of keywords."""
    query = "SELECT row, id, keyword_count FROM notes WHERE row IN (SELECT value FROM json_each(?))"
    return {
        (place, row): (key, keyword_count)
        for place, database in search_index.indexes.items()
        for row, key, keyword_count in database.execute(
            query, (json.dumps([row for its, row in rows if its == place]),)
        )
    }
