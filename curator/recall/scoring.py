"""Turns what a memory shares with a prompt into a score, scaled so that 1 is the threshold."""

import math
from typing import NamedTuple

# Longer texts share more words by chance, so a word counts for less beyond these lengths.
_TYPICAL_PROMPT_WORDS = 12
_TYPICAL_MEMORY_KEYWORDS = 50

# Among more memories, more come close by chance, so the threshold rises with their number.
TYPICAL_MEMORY_COUNT = 60
_MAX_DOUBLINGS = 4


class Weights(NamedTuple):
    """The cosine similarity has a weight of 1."""

    word: float
    name: float
    stopword: float
    """As a share of a word's weight."""
    non_latin_similarity: float
    """Assumed for the part of a prompt that is in a script which the model cannot read."""
    generality: float
    threshold: float
    rise_per_doubling: float


class Query(NamedTuple):
    """A prompt. Its words are counted by their rarity: one that a single memory has counts 1."""

    words: float
    stopwords: float
    non_latin_share: float
    generality: float
    """How much its meaning is like that of prompts which need no memory, such as small edits."""
    memory_count: int


class Match(NamedTuple):
    """What one memory shares with the prompt, counted in the same way."""

    words: float
    stopwords: float
    names: float
    similarity: float | None
    """None without the model."""
    keyword_count: int
    """The memory's length."""


def score(query: Query, match: Match, weights: Weights) -> float:
    shared = match.words + weights.stopword * match.stopwords
    shared /= math.sqrt(max(1, match.keyword_count / _TYPICAL_MEMORY_KEYWORDS))
    asked = query.words + weights.stopword * query.stopwords
    total = weights.name * min(1, match.names)
    if match.similarity is None:
        total += weights.word * shared / math.sqrt(asked + 1)
    else:
        total += weights.word * shared / math.sqrt(max(1, asked / _TYPICAL_PROMPT_WORDS))
        total += match.similarity * (1 - query.non_latin_share)
        total += weights.non_latin_similarity * query.non_latin_share
        # Never a bonus: most real prompts are specific, whether or not a memory bears on them.
        total -= weights.generality * max(0, query.generality)
    return total / (weights.threshold + weights.rise_per_doubling * doublings(query.memory_count))


def doublings(memory_count: int) -> float:
    """How many times larger than the typical one a set of memories is, as a power of two."""
    return min(_MAX_DOUBLINGS, math.log2(max(1, memory_count / TYPICAL_MEMORY_COUNT)))
