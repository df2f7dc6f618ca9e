"""Ranks memories against a prompt, by shared words, shared names and meaning.

The weights come from `benchmarks/recall.py`. A score of 1 is the threshold.
"""

import json
import math
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from heapq import nlargest

from curator.errors import InputError
from curator.recall import everyday, keywords, model, vectors
from curator.recall.library import Library
from curator.recall.matching import Matches, Row, matches
from curator.recall.note import Note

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


def best(library: Library, prompt: str) -> list[Note]:
    """What a prompt brings: the top three, or nothing."""
    return passing(scored(library, prompt))


def passing(ranked: Sequence[tuple[Note, float]]) -> list[Note]:
    passes = bool(ranked) and ranked[0][1] >= 1
    return [note for note, score in ranked[:MOST] if passes and score >= _COMPANION]


def scored(library: Library, prompt: str) -> list[tuple[Note, float]]:
    """The likeliest memories with their scores, best first."""
    if len(prompt) > _LONGEST_PROMPT:  # The request is before or after what was pasted.
        prompt = f"{prompt[: _LONGEST_PROMPT // 2]}\n{prompt[-_LONGEST_PROMPT // 2 :]}"
    wanted = keywords.of_text(prompt)
    if wanted <= everyday.WORDS:
        return []
    found = matches(library, wanted)
    scorer = _Scorer(found, _likeness(library, prompt) if found.memories else {}, prompt, wanted)
    shortlist = _about(library, scorer.shortlist(_unservable(library)))
    scores = {key: scorer.score(row, breadth) for row, (key, breadth) in shortlist.items()}
    ids = sorted(scores, key=lambda key: -scores[key])
    return [(note, scores[note.id]) for note in library.notes(ids)]


class _Scorer:
    def __init__(
        self, found: Matches, likeness: dict[Row, float], prompt: str, wanted: set[str]
    ) -> None:
        self._found, self._likeness = found, likeness
        self._unread = keywords.unread(wanted)
        self._handicap = _GENERAL if everyday.is_general(prompt) else 0
        self._benefit = _ABOUT_HERE if not self._handicap and everyday.is_about_here(prompt) else 0
        self._rise = _BAR_RISE * min(
            _MOST_RISES, math.log2(max(1, found.memories / _USUAL_MEMORIES))
        )

    def shortlist(self, without: set[Row]) -> list[Row]:
        closest = nlargest(_SHORTLIST + len(without), self._likeness, self._likeness.__getitem__)
        rows = {*closest, *self._found.words, *self._found.names} - without
        return sorted(rows, key=lambda row: (self.score(row, 0), row))[-_SHORTLIST:]

    def score(self, row: Row, breadth: int) -> float:
        found = self._found
        words = found.words.get(row, 0) / math.sqrt(max(1, breadth / _USUAL_MEMORY))
        name = min(1, found.names.get(row, 0))
        if (likeness := self._likeness.get(row)) is None:
            share = words / math.sqrt(found.asked + 1) + _NAME_FOR_WORDS * name
            return (share - self._handicap) / (_BAR_FOR_WORDS + self._rise)
        meaning = likeness + (_UNREAD - likeness) * self._unread + self._benefit
        words /= math.sqrt(max(1, found.asked / _USUAL_PROMPT))
        return (meaning + _WORD * words + _NAME * name - self._handicap) / (_BAR + self._rise)


def _likeness(library: Library, prompt: str) -> dict[Row, float]:
    """The cosine of each memory that has a vector. Empty without a model."""
    if not model.is_present(library.home.model):
        return {}
    try:
        from curator.recall import embedder

        asked = embedder.load(library.home.model).embed(prompt)
    except (InputError, ImportError) as error:
        library.troubles.append(f"Searched by words alone. {error}")
        return {}
    likeness: dict[Row, float] = {}
    for place, database in library.indexes.items():
        if lacking := vectors.lacking_in(database):
            library.needs_upkeep |= lacking > _MOST_EMBEDDED_HERE
            with suppress(sqlite3.OperationalError):  # Busy or read-only: words will do for now.
                vectors.add_some(library.home, database, _MOST_EMBEDDED_HERE)
        stored = database.execute("SELECT row, vector FROM vectors").fetchall()
        cosines = embedder.unpacked([vector for _, vector in stored]) @ asked
        likeness.update(zip(((place, row) for row, _ in stored), cosines.tolist(), strict=True))
    return likeness


def _unservable(library: Library) -> set[Row]:
    """Rows that would only crowd the shortlist. The library has the last word on each note."""
    current = library.progress.id if library.progress else None
    query = """SELECT row FROM notes WHERE expires <= ?
        UNION ALL SELECT row FROM notes WHERE role = 'progress' AND id IS NOT ?"""
    indexes = library.indexes.items()
    return {(p, row) for p, db in indexes for (row,) in db.execute(query, (library.now, current))}


def _about(library: Library, rows: Sequence[Row]) -> dict[Row, tuple[str, int]]:
    """Each row's id, and its number of keywords."""
    query = "SELECT row, id, breadth FROM notes WHERE row IN (SELECT value FROM json_each(?))"
    return {
        (place, row): (key, breadth)
        for place, database in library.indexes.items()
        for row, key, breadth in database.execute(
            query, (json.dumps([row for its, row in rows if its == place]),)
        )
    }
