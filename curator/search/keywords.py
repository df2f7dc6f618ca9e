"""The words and names by which a memory is found, made in one way for memories and prompts."""

import math
import re
from collections.abc import Collection

from curator.base import globs
from curator.formats.curated import Entry
from curator.memory.terms import terms

_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_TOKEN = re.compile(r"[A-Za-z0-9_]+(?:[./-][A-Za-z0-9_]+)*")
_CODE_LIKE = re.compile(
    r"[a-z\d][A-Z]|[A-Za-z\d]_[A-Za-z]|[A-Za-z]{2}[./][A-Za-z]|[A-Za-z]{2}-[A-Za-z\d]+-"
)
_NAME_PREFIX = "_"
_SMOOTHING_MEMORIES = 20
"""Added to the number of memories, so that in a small set no keyword seems common."""


def of_memory(entry: Entry) -> set[str]:
    labels = (*map(globs.bare, entry["files"]), *entry["tags"], *entry.get("recall_when", ()))
    return of_text("\n".join((entry["text"], *labels)))


def of_text(text: str) -> set[str]:
    """Stems, pairs of CJK characters, and names. None has punctuation, so none is query syntax."""
    words = terms(text)
    spaced = _CAMEL_CASE_BOUNDARY.sub(" ", text)
    if spaced != text:
        words |= terms(spaced)
    return {word.replace("'", "") for word in words} | _names(text)


def is_name(keyword: str) -> bool:
    """Whether this is a whole identifier or path, rather than a word."""
    return keyword.startswith(_NAME_PREFIX)


def rarity(holders: int, memories: int) -> float:
    """1 for a keyword that one memory has, falling towards 0 as more of them have it."""
    return 1 - math.log(max(1, holders), memories + _SMOOTHING_MEMORIES)


def non_latin_share(keywords: Collection[str]) -> float:
    """The share of keywords that are in a script which the model cannot read."""
    return sum(keyword[0] >= "\u0370" for keyword in keywords) / max(1, len(keywords))


def subject(entry: Entry) -> str:
    """What is embedded for a memory."""
    return " ".join((*entry.get("recall_when", ()), entry["text"], *entry["files"][:3]))[:2000]


def _names(text: str) -> set[str]:
    """Each identifier or path, whole and by its last parts, without punctuation."""
    names = set()
    for token in filter(_CODE_LIKE.search, _TOKEN.findall(text)):
        last = token.rpartition("/")[2]
        parts = {token, last, "/".join(token.split("/")[-2:]), *last.split(".")}
        for part in filter(_CODE_LIKE.search, parts):
            names.add(_NAME_PREFIX + re.sub(r"[\W_]", "", part).lower())
    return names
