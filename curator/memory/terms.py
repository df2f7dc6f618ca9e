"""The words that carry a text's meaning, for telling how alike two texts are."""

import re
from functools import lru_cache

from curator.memory.stemming import stem

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[^\W_\u3040-\ud7af]+(?:'\w+)?")
_CLAUSE_BOUNDARY = re.compile(r"[,;:()—]|\.\s| - | but | (?=not |never |instead |rather )")
_NEGATION = re.compile(
    r"\b(?:not|no|never|avoid|stop|without|instead of|rather than)\b|n't\b|不|别"
)
_COMMON_WORDS = frozenset(
    """
    a about after again all also always am an and any are as at avoid be because been but by can
    could did do does doesn't don't each ever every for from had has have here how i i'd i'll i'm
    if in instead into is isn't it it's its just let's me must my never no not now of on only or
    our please project rather repo shall should shouldn't so stop sure than that the their them
    then there these they this those to too us use used uses using very was we we'll we're were
    what when where which while will with without would you your
    """.split()
)


def terms(text: str) -> set[str]:
    """Word stems, and pairs of characters for scripts that are written without spaces."""
    words = set(_WORD.findall(text.casefold().replace("’", "'"))) - _COMMON_WORDS
    return {term for word in words for term in _terms_of(word)}


@lru_cache(maxsize=20_000)
def _terms_of(word: str) -> tuple[str, ...]:
    if word[0] >= "\u3040":  # Japanese, Chinese or Korean.
        return tuple(word[start : start + 2] for start in range(max(1, len(word) - 1)))
    return (word if word.isdigit() else stem(word),)


def has_negation(text: str) -> bool:
    return _NEGATION.search(text.casefold().replace("’", "'")) is not None


def negated_terms(text: str) -> set[str]:
    """The terms that follow a negation: `npm` in "use pnpm, not npm"."""
    negated = set()
    for clause in _CLAUSE_BOUNDARY.split(text.casefold().replace("’", "'")):
        if negation := _NEGATION.search(clause):
            negated |= terms(clause[negation.end() :])
    return negated


def says_the_same(known: str, text: str) -> bool:
    """Whether `known` has nearly all the terms of `text`, and negates the same ones."""
    wanted = terms(text)
    present = terms(known)
    shared = wanted & present
    return (
        len(shared) >= max(1, 0.75 * len(wanted))
        and not any(term.isdigit() for term in wanted - present)
        and negated_terms(text) & shared == negated_terms(known) & shared
    )
