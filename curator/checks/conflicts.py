"""Guesses whether two memories that are alike contradict each other.

Similarity cannot tell that, so this looks at what differs. It is a likely conflict when the rest is
the same, and the difference is of one kind: a number, a path, a tool or a negation.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from curator.base.words import shorten
from curator.checks import vocabulary
from curator.memory.terms import negated_terms, terms
from curator.search.stopwords import STOPWORDS

_TOKEN = re.compile(r"`[^`\s]+`|[A-Za-z0-9_.~/@+*-]*[A-Za-z0-9_/+*]")
_PATH = re.compile(r"^[./~]*[\w.*-]+/[\w.*/-]*$|^/\w|\w\w\.[a-z]{1,5}$|^\.[a-z]")
_NUMBER = re.compile(r"(?<![\w./:-])v?(\d+(?:[.,:]\d+)*)[ -]?([a-z%]+)?", re.ASCII)
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(vocabulary.NUMBERS)})\b(?= \w)")
_NAME = re.compile(r"[A-Z]|[a-z][_-][a-z\d]|[a-z]\d")
_VERSION = re.compile(r"v[\d.]+")
_MAX_CHARACTERS = 2000
_SHARED_WORDS_PER_DIFFERENCE = 5
"""With this many words in common, one other word may differ: it is probably a synonym."""


class _Parts(NamedTuple):
    """A text taken apart. Each dictionary maps what is compared to how it was written."""

    numbers: dict[str, str]
    paths: dict[str, str]
    tools: dict[str, str]
    words: set[str]


@lru_cache(maxsize=64)
def hint(old: str, new: str) -> str | None:
    """What has changed, in a few words, if the two are likely to conflict."""
    before = _parts(old, new)
    after = _parts(new, old)
    changes = []
    for kind, old_values, new_values in (
        ("number", before.numbers, after.numbers),
        ("path", before.paths, after.paths),
        ("tool", before.tools, after.tools),
    ):
        removed = _only_in(old_values, new_values)
        added = _only_in(new_values, old_values)
        if removed and added:
            changes.append(f"a changed {kind}, {removed} → {added}")

    old_terms = terms(old)
    new_terms = terms(new)
    shared = old_terms & new_terms
    opposed = vocabulary.opposed(old_terms - shared, new_terms - shared)
    is_negated = negated_terms(old) & shared != negated_terms(new) & shared
    if bool(opposed) != is_negated:  # Both at once cancel out: "not enabled" is "disabled".
        changes.append("one says the opposite")

    # With a second change it is more likely another case: 4 spaces in Python, 2 in YAML.
    if len(changes) != 1:
        return None
    differing_words = min(
        len(before.words - after.words - opposed), len(after.words - before.words - opposed)
    )
    is_otherwise_same = len(shared) >= max(1, _SHARED_WORDS_PER_DIFFERENCE * differing_words)
    return changes[0] if is_otherwise_same else None


def _parts(text: str, other: str) -> _Parts:
    text = text[:_MAX_CHARACTERS]
    in_other = set(map(_key, _TOKEN.findall(other[:_MAX_CHARACTERS])))
    paths = {}
    tools = {}

    def take_out_path_or_tool(token: re.Match[str]) -> str:
        word = token[0].strip("`")
        key = _key(word)
        if key in vocabulary.TOOLS:
            tools[key] = word
        elif _PATH.search(word) and not word[0].isdigit():
            paths[key.removeprefix("./")] = word
        elif key not in in_other and _is_name(token):
            tools[key] = word
        else:
            return word
        return " "

    rest = _TOKEN.sub(take_out_path_or_tool, text).lower()
    rest = _NUMBER_WORD.sub(lambda word: str(vocabulary.NUMBERS[word[0]]), rest)
    numbers = {}

    def take_out_number(match: re.Match[str]) -> str:
        number, next_word = match.groups()
        has_unit = next_word in vocabulary.UNITS
        numbers[vocabulary.quantity(number, next_word)] = match[0] if has_unit else number
        return "" if has_unit else f" {next_word or ''}"

    rest = _NUMBER.sub(take_out_number, rest)
    return _Parts(numbers, paths, tools, terms(rest) - STOPWORDS - vocabulary.CHANGE_WORDS)


def _is_name(token: re.Match[str]) -> bool:
    """Whether a word is written as code, or like the name of a product."""
    word = token[0].strip("`")
    if not word[0].isalpha() or _key(word) in vocabulary.UNITS or _VERSION.fullmatch(_key(word)):
        return False
    before = token.string[: token.start()]
    starts_sentence = not before.strip() or before.endswith((". ", "\n"))
    return word != token[0] or bool(_NAME.search(word, 1 if starts_sentence else 0))


def _key(token: str) -> str:
    return token.strip("`").lower().rstrip("/")


def _only_in(values: dict[str, str], others: dict[str, str]) -> str:
    return shorten(", ".join(word for key, word in values.items() if key not in others), 40)
