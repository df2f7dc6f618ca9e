"""Ranks memories against a prompt, by shared words, shared names and meaning.

A name is an identifier, a path or the like. `scoring` has the formula.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from curator.base import log
from curator.base.errors import InputError
from curator.recall import scoring, vectors, weights
from curator.recall.notes import Note
from curator.recall.scoring import Match, Query
from curator.recall.search_index import SearchIndex
from curator.search import keywords, model_files
from curator.search.stopwords import STOPWORDS

Row = tuple[str, int]
"""A place, and a row of its index."""

MAX_RESULTS = 3
MIN_RUNNER_UP_SCORE = 0.8
"""Once the best memory has reached the threshold, the next ones need only this score."""

# Limits on the work that one prompt may cause.
_MAX_PROMPT_CHARACTERS = 6000
_MAX_KEYWORDS = 200
_MAX_MEMORIES_PER_KEYWORD = 500
"""A keyword that is in more memories than this is too common to be useful."""
_MAX_CANDIDATES = 60
_MAX_MEMORIES_EMBEDDED_INLINE = 16


def best(search_index: SearchIndex, prompt: str) -> list[Note]:
    """What a prompt brings: the top three, or nothing."""
    return above_threshold(scored(search_index, prompt))


def above_threshold(ranked: Sequence[tuple[Note, float]]) -> list[Note]:
    if not ranked or ranked[0][1] < 1:
        return []
    return [note for note, score in ranked[:MAX_RESULTS] if score >= MIN_RUNNER_UP_SCORE]


def scored(search_index: SearchIndex, prompt: str) -> list[tuple[Note, float]]:
    """The likeliest memories with their scores, best first."""
    comparison = _Comparison(search_index, prompt)
    candidates = comparison.candidates(excluded=_unservable_rows(search_index))
    scores = {
        memory_id: comparison.score(row, keyword_count)
        for row, memory_id, keyword_count in _ids_and_lengths(search_index, candidates)
    }
    ids = sorted(scores, key=lambda memory_id: -scores[memory_id])
    return [(note, scores[note.id]) for note in search_index.notes(ids)]


def every_match(search_index: SearchIndex, prompt: str) -> tuple[Query, dict[str, Match]]:
    """What each memory shares with a prompt, by its id. The weights are derived from this."""
    comparison = _Comparison(search_index, prompt)
    rows = sorted(comparison.rows())
    matches = {
        memory_id: comparison.match(row, keyword_count)
        for row, memory_id, keyword_count in _ids_and_lengths(search_index, rows)
    }
    return comparison.query, matches


class _Comparison:
    """One prompt beside all the memories."""

    def __init__(self, search_index: SearchIndex, prompt: str) -> None:
        if len(prompt) > _MAX_PROMPT_CHARACTERS:  # The request is before or after what was pasted.
            half = _MAX_PROMPT_CHARACTERS // 2
            prompt = f"{prompt[:half]}\n{prompt[-half:]}"
        wanted = keywords.of_text(prompt)
        if wanted <= STOPWORDS:
            wanted = set()
        memory_count = sum(number for (number,) in search_index.rows("SELECT count(*) FROM notes"))

        # Names and long words say the most, so they are the ones kept from a long prompt.
        ordered = sorted(wanted, key=lambda k: (not keywords.is_name(k), -len(k), k))
        self._words = _Shared()
        self._stopwords = _Shared()
        self._names = _Shared()
        for keyword in ordered[:_MAX_KEYWORDS]:
            rows = _rows_with(search_index, keyword)
            if len(rows) <= _MAX_MEMORIES_PER_KEYWORD:
                self._tally_for(keyword).add(rows, keywords.rarity(len(rows), memory_count))
        meaning = _meaning(search_index, prompt) if wanted and memory_count else _Meaning({})
        self._similarities = meaning.similarities
        self.query = Query(
            words=self._words.total,
            stopwords=self._stopwords.total,
            non_latin_share=keywords.non_latin_share(wanted),
            generality=meaning.generality,
            memory_count=memory_count,
        )

    def rows(self, closest: int | None = None) -> set[Row]:
        """Those that share a keyword, and those that are closest in meaning."""
        similarities = self._similarities
        near = nlargest(closest or len(similarities), similarities, key=similarities.__getitem__)
        return {*near, *self._words.by_row, *self._stopwords.by_row, *self._names.by_row}

    def candidates(self, excluded: set[Row]) -> list[Row]:
        """The best rows by a first score, which does not yet allow for a memory's length."""
        rows = self.rows(closest=_MAX_CANDIDATES + len(excluded)) - excluded
        ranked = sorted(rows, key=lambda row: (self.score(row, keyword_count=0), row))
        return ranked[-_MAX_CANDIDATES:]

    def match(self, row: Row, keyword_count: int) -> Match:
        return Match(
            words=self._words.by_row.get(row, 0),
            stopwords=self._stopwords.by_row.get(row, 0),
            names=self._names.by_row.get(row, 0),
            similarity=self._similarities.get(row),
            keyword_count=keyword_count,
        )

    def score(self, row: Row, keyword_count: int) -> float:
        match = self.match(row, keyword_count)
        chosen = weights.WORDS_ONLY if match.similarity is None else weights.WITH_MODEL
        return scoring.score(self.query, match, chosen)

    def _tally_for(self, keyword: str) -> "_Shared":
        if keywords.is_name(keyword):
            return self._names
        return self._stopwords if keyword in STOPWORDS else self._words


class _Shared:
    """Sums the rarities of some of a prompt's keywords: in all, and for each row that has them."""

    def __init__(self) -> None:
        self.total = 0.0
        self.by_row: dict[Row, float] = defaultdict(float)

    def add(self, rows: Sequence[Row], rarity: float) -> None:
        self.total += rarity
        for row in rows:
            self.by_row[row] += rarity


def _rows_with(search_index: SearchIndex, keyword: str) -> list[Row]:
    query = f"SELECT rowid FROM words WHERE words MATCH ? LIMIT {_MAX_MEMORIES_PER_KEYWORD + 1}"
    return [
        (place, number)
        for place, database in search_index.indexes.items()
        for (number,) in database.execute(query, (f'"{keyword}"',))
    ]


class _Meaning(NamedTuple):
    similarities: dict[Row, float]
    """The prompt's cosine similarity to each memory that has a vector. Empty without a model."""
    generality: float = 0


def _meaning(search_index: SearchIndex, prompt: str) -> _Meaning:
    if not model_files.is_usable(search_index.home.model):
        return _Meaning({})
    try:
        from curator.search import embedder

        prompt_vector = embedder.load(search_index.home.model).embed(prompt)
    except (InputError, ImportError) as error:
        search_index.warnings.append(f"Searched by words alone. {error}")
        return _Meaning({})
    similarities: dict[Row, float] = {}
    for place, database in search_index.indexes.items():
        _embed_a_few(search_index, database)
        stored = database.execute("SELECT row, vector FROM vectors").fetchall()
        rows = [(place, number) for number, _ in stored]
        cosines = embedder.unpacked([vector for _, vector in stored]) @ prompt_vector
        similarities.update(zip(rows, cosines.tolist(), strict=True))
    (direction,) = embedder.unpacked([bytes.fromhex(weights.GENERAL_DIRECTION)])
    return _Meaning(similarities, float(direction @ prompt_vector))


def _embed_a_few(search_index: SearchIndex, database: sqlite3.Connection) -> None:
    """Add a few of the missing vectors now, and leave any others to the worker."""
    lacking = vectors.lacking_in(database)
    if not lacking:
        return
    if lacking > _MAX_MEMORIES_EMBEDDED_INLINE:
        search_index.needs_upkeep = True
    with log.ignoring(sqlite3.OperationalError, because="a busy index is searched by words"):
        vectors.add_some(search_index.home, database, _MAX_MEMORIES_EMBEDDED_INLINE)


def _unservable_rows(search_index: SearchIndex) -> set[Row]:
    """Expired memories and old progress notes, which must not crowd out other candidates."""
    progress_id = search_index.progress.id if search_index.progress else None
    query = """SELECT row FROM notes WHERE expires <= ?
        UNION ALL SELECT row FROM notes WHERE role = 'progress' AND id IS NOT ?"""
    return {
        (place, number)
        for place, database in search_index.indexes.items()
        for (number,) in database.execute(query, (search_index.now, progress_id))
    }


def _ids_and_lengths(search_index: SearchIndex, rows: Sequence[Row]) -> list[tuple[Row, str, int]]:
    """Each row with its memory's id and number of keywords."""
    query = "SELECT row, id, keyword_count FROM notes WHERE row IN (SELECT value FROM json_each(?))"
    found = []
    for place, database in search_index.indexes.items():
        numbers = [number for row_place, number in rows if row_place == place]
        for number, memory_id, keyword_count in database.execute(query, (json.dumps(numbers),)):
            found.append(((place, number), memory_id, keyword_count))
    return found
