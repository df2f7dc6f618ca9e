"""Ranks memories against a prompt, by shared words, shared names and meaning.

A name is an identifier, a path or the like. Scores are scaled so that 1 is the threshold.
`benchmarks/recall.py` measures the effect of the weights.
"""

import json
import math
import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple

from curator.base import log
from curator.base.errors import InputError
from curator.recall import prompt_style, vectors
from curator.recall.notes import Note
from curator.recall.search_index import SearchIndex
from curator.search import keywords, model_files
from curator.search.stopwords import STOPWORDS

Row = tuple[str, int]
"""A place, and a row of its index."""

MAX_RESULTS = 3
_MIN_RUNNER_UP_SCORE = 0.8
"""Once the best memory has reached the threshold, the next ones need only this score."""

# Limits on the work that one prompt may cause.
_MAX_PROMPT_CHARACTERS = 6000
_MAX_KEYWORDS = 200
_MAX_MEMORIES_PER_KEYWORD = 500
"""A keyword that is in more memories than this is too common to be useful."""
_MAX_CANDIDATES = 60
_MAX_MEMORIES_EMBEDDED_INLINE = 16

# The weights with the embedding model. The cosine similarity has a weight of 1.
_THRESHOLD = 0.37
_WORD_WEIGHT = 0.12
_NAME_WEIGHT = 0.4
_ABOUT_HERE_BONUS = 0.11
_NON_LATIN_SIMILARITY = 0.25
"""Assumed for the part of a prompt that is in a script which the model cannot read."""

# The weights without the model.
_WORDS_ONLY_THRESHOLD = 0.48
_WORDS_ONLY_NAME_WEIGHT = 0.35

_STOPWORD_WEIGHT = 0.25
_GENERAL_PROMPT_PENALTY = 0.15

# Longer texts share more words by chance, so a word counts for less beyond these lengths.
_TYPICAL_PROMPT_WEIGHT = 12
_TYPICAL_MEMORY_KEYWORDS = 50

# Among more memories, more come close by chance, so the threshold rises with their number.
_TYPICAL_MEMORY_COUNT = 60
_THRESHOLD_RISE_PER_DOUBLING = 0.015
_MAX_DOUBLINGS = 4


def best(search_index: SearchIndex, prompt: str) -> list[Note]:
    """What a prompt brings: the top three, or nothing."""
    return above_threshold(scored(search_index, prompt))


def above_threshold(ranked: Sequence[tuple[Note, float]]) -> list[Note]:
    if not ranked or ranked[0][1] < 1:
        return []
    return [note for note, score in ranked[:MAX_RESULTS] if score >= _MIN_RUNNER_UP_SCORE]


def scored(search_index: SearchIndex, prompt: str) -> list[tuple[Note, float]]:
    """The likeliest memories with their scores, best first."""
    if len(prompt) > _MAX_PROMPT_CHARACTERS:  # The request is before or after what was pasted.
        half = _MAX_PROMPT_CHARACTERS // 2
        prompt = f"{prompt[:half]}\n{prompt[-half:]}"
    prompt_keywords = keywords.of_text(prompt)
    if prompt_keywords <= STOPWORDS:
        return []
    matches = _match_keywords(search_index, prompt_keywords)
    similarities = _similarities(search_index, prompt) if matches.memory_count else {}
    scorer = _Scorer(matches, similarities, prompt, prompt_keywords)
    candidates = scorer.candidates(excluded=_unservable_rows(search_index))
    scores = {
        memory_id: scorer.score(row, keyword_count)
        for row, memory_id, keyword_count in _ids_and_lengths(search_index, candidates)
    }
    ids = sorted(scores, key=lambda memory_id: -scores[memory_id])
    return [(note, scores[note.id]) for note in search_index.notes(ids)]


class _KeywordMatches(NamedTuple):
    words: dict[Row, float]
    """The summed weights of the shared words. One that only this memory has weighs 1."""
    names: dict[Row, float]
    prompt_weight: float
    """The summed weights of all the prompt's words."""
    memory_count: int


def _match_keywords(search_index: SearchIndex, prompt_keywords: set[str]) -> _KeywordMatches:
    memory_count = sum(
        database.execute("SELECT count(*) FROM notes").fetchone()[0]
        for database in search_index.indexes.values()
    )
    words: dict[Row, float] = defaultdict(float)
    names: dict[Row, float] = defaultdict(float)
    prompt_weight = 0.0
    # Names and long words say the most, so they are the ones kept from a long prompt.
    ordered = sorted(prompt_keywords, key=lambda k: (not keywords.is_name(k), -len(k), k))
    for keyword in ordered[:_MAX_KEYWORDS]:
        rows = _rows_with(search_index, keyword)
        if len(rows) > _MAX_MEMORIES_PER_KEYWORD:
            continue
        weight = keywords.rarity(len(rows), memory_count)
        if keyword in STOPWORDS:
            weight *= _STOPWORD_WEIGHT
        if keywords.is_name(keyword):
            totals = names
        else:
            totals = words
            prompt_weight += weight
        for row in rows:
            totals[row] += weight
    return _KeywordMatches(words, names, prompt_weight, memory_count)


def _rows_with(search_index: SearchIndex, keyword: str) -> list[Row]:
    query = f"SELECT rowid FROM words WHERE words MATCH ? LIMIT {_MAX_MEMORIES_PER_KEYWORD + 1}"
    return [
        (place, number)
        for place, database in search_index.indexes.items()
        for (number,) in database.execute(query, (f'"{keyword}"',))
    ]


class _Scorer:
    """Scores memories against one prompt."""

    def __init__(
        self,
        matches: _KeywordMatches,
        similarities: dict[Row, float],
        prompt: str,
        prompt_keywords: set[str],
    ) -> None:
        self._matches = matches
        self._similarities = similarities
        self._non_latin_share = keywords.non_latin_share(prompt_keywords)
        self._penalty = self._bonus = 0.0
        if prompt_style.is_general(prompt):
            self._penalty = _GENERAL_PROMPT_PENALTY
        elif prompt_style.is_about_here(prompt):
            self._bonus = _ABOUT_HERE_BONUS
        doublings = math.log2(max(1, matches.memory_count / _TYPICAL_MEMORY_COUNT))
        self._threshold_rise = _THRESHOLD_RISE_PER_DOUBLING * min(_MAX_DOUBLINGS, doublings)

    def candidates(self, excluded: set[Row]) -> list[Row]:
        """The best rows by a first score, which does not yet allow for a memory's length."""
        wanted = _MAX_CANDIDATES + len(excluded)
        closest = nlargest(wanted, self._similarities, key=self._similarities.__getitem__)
        rows = {*closest, *self._matches.words, *self._matches.names} - excluded
        ranked = sorted(rows, key=lambda row: (self.score(row, keyword_count=0), row))
        return ranked[-_MAX_CANDIDATES:]

    def score(self, row: Row, keyword_count: int) -> float:
        matches = self._matches
        words = matches.words.get(row, 0)
        words /= math.sqrt(max(1, keyword_count / _TYPICAL_MEMORY_KEYWORDS))
        names = min(1, matches.names.get(row, 0))
        similarity = self._similarities.get(row)
        if similarity is None:
            total = words / math.sqrt(matches.prompt_weight + 1) + _WORDS_ONLY_NAME_WEIGHT * names
            threshold = _WORDS_ONLY_THRESHOLD
        else:
            similarity += (_NON_LATIN_SIMILARITY - similarity) * self._non_latin_share
            words /= math.sqrt(max(1, matches.prompt_weight / _TYPICAL_PROMPT_WEIGHT))
            total = similarity + self._bonus + _WORD_WEIGHT * words + _NAME_WEIGHT * names
            threshold = _THRESHOLD
        return (total - self._penalty) / (threshold + self._threshold_rise)


def _similarities(search_index: SearchIndex, prompt: str) -> dict[Row, float]:
    """The prompt's cosine similarity to each memory that has a vector. Empty without a model."""
    if not model_files.is_usable(search_index.home.model):
        return {}
    try:
        from curator.search import embedder

        prompt_vector = embedder.load(search_index.home.model).embed(prompt)
    except (InputError, ImportError) as error:
        search_index.warnings.append(f"Searched by words alone. {error}")
        return {}
    similarities: dict[Row, float] = {}
    for place, database in search_index.indexes.items():
        _embed_a_few(search_index, database)
        stored = database.execute("SELECT row, vector FROM vectors").fetchall()
        rows = [(place, number) for number, _ in stored]
        cosines = embedder.unpacked([vector for _, vector in stored]) @ prompt_vector
        similarities.update(zip(rows, cosines.tolist(), strict=True))
    return similarities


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
