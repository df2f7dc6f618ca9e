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
_SAME_FOR_EACH_OTHER = 5
"""Shared words that make up for one other word differing, which may only be a synonym."""


class _Parts(NamedTuple):
    """Each but the last maps what is compared to how it was written."""

    numbers: dict[str, str]
    paths: dict[str, str]
    tools: dict[str, str]
    words: set[str]


@lru_cache(maxsize=64)
def hint(old: str, new: str) -> str | None:
    """What has changed, in a few words, if the two are likely to conflict."""
    before, after = _parts(old, new), _parts(new, old)
    changes = [
        f"a changed {what}, {_listed(was, now)} → {_listed(now, was)}"
        for what, was, now in zip(("number", "path", "tool"), before[:3], after[:3], strict=True)
        if was.keys() - now.keys() and now.keys() - was.keys()
    ]
    only_before, only_after = before.words - after.words, after.words - before.words
    opposed = vocabulary.opposed(terms(old) - terms(new), terms(new) - terms(old))
    shared = terms(old) & terms(new)
    is_negated = negated_terms(old) & shared != negated_terms(new) & shared
    if bool(opposed) != is_negated:
        changes.append("one says the opposite")
    others = min(len(only_before - opposed), len(only_after - opposed))
    # With a second change it is more likely another case: 4 spaces in Python, 2 in YAML.
    if len(changes) == 1 and len(shared) >= max(1, _SAME_FOR_EACH_OTHER * others):
        return changes[0]
    return None


def _parts(text: str, other: str) -> _Parts:
    text, paths, tools = text[:2000], {}, {}
    elsewhere = {token.strip("`").lower().rstrip("/") for token in _TOKEN.findall(other[:2000])}

    def take(token: re.Match[str]) -> str:
        word = token[0].strip("`")
        key = word.lower().rstrip("/")
        is_first = not text[: token.start()].strip() or text[: token.start()].endswith((". ", "\n"))
        if key in vocabulary.TOOLS:
            tools[key] = word
        elif _PATH.search(word) and not word[0].isdigit():
            paths[key.removeprefix("./")] = word
        elif word[0].isalpha() and (word != token[0] or _NAME.search(word, is_first)):
            if key in elsewhere or key in vocabulary.UNITS or re.fullmatch(r"v[\d.]+", key):
                return word
            tools[key] = word
        else:
            return word
        return " "

    rest = _TOKEN.sub(take, text).lower()
    rest = _NUMBER_WORD.sub(lambda word: str(vocabulary.NUMBERS[word[0]]), rest)
    numbers = {vocabulary.quantity(*n.groups()): _written(n) for n in _NUMBER.finditer(rest)}
    rest = _NUMBER.sub(lambda n: "" if n[2] in vocabulary.UNITS else f" {n[2] or ''}", rest)
    return _Parts(numbers, paths, tools, terms(rest) - STOPWORDS - vocabulary.OF_CHANGE)


def _written(number: re.Match[str]) -> str:
    return number[0] if number[2] in vocabulary.UNITS else number[1]


def _listed(these: dict[str, str], others: dict[str, str]) -> str:
    return shorten(", ".join(word for key, word in these.items() if key not in others), 40)
