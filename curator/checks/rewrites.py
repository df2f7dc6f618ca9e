"""Tells a file that was largely rewritten from one that was edited, extended or reformatted."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from curator.checks import tree
from curator.checks.tree import Tree

_WORD = re.compile(rb"\w+")
_GENERATED = re.compile(r"(?:\.lock|-lock\.\w+|\.sum|\.snap|\.min\.\w+|\.svg|\.ipynb)$")
_LARGEST = 500_000
_FEWEST_LINES = 4
_LINES_LEFT = 0.4
_SURELY_KEPT = 0.8
_PHRASES_LEFT = 0.5


class Loss(NamedTuple):
    share: float
    lines: int


def rewritten(at: Tree, cited: Collection[tuple[str, str]]) -> dict[tuple[str, str], Loss]:
    """Of some baselines and paths, those that were rewritten, with how much went."""
    names = {
        f"{c}:{path}": (c, path)
        for c, path in cited
        if c != at.commit and not _GENERATED.search(path)
    }
    pairs = {
        names[name]: (blob, at.blobs[names[name][1]])
        for name, (blob, kind, size) in tree.objects(at.root, names).items()
        if kind == "blob" and size <= _LARGEST and blob != at.blobs[names[name][1]]
    }
    texts = tree.contents(at.root, {blob for pair in pairs.values() for blob in pair})
    loss = cache(lambda old, new: _loss(texts[old], texts[new]))
    return {key: lost for key, pair in pairs.items() if (lost := loss(*pair))}


def _loss(old: bytes, new: bytes) -> Loss | None:
    untouched = set(old.splitlines())
    if len(untouched.intersection(new.splitlines())) > _SURELY_KEPT * len(untouched):
        return None  # As most files are, and this is far quicker to tell.
    before = _lines(old)
    if len(before) < _FEWEST_LINES or b"\0" in old:
        return None
    left = len(before & _lines(new)) / len(before)
    if left >= _LINES_LEFT:
        return None
    phrases = _phrases(old)  # Wrapping lines anew changes the lines, but not the run of words.
    is_reworded = len(phrases & _phrases(new)) < _PHRASES_LEFT * len(phrases)
    return Loss(1 - left, round((1 - left) * len(before))) if is_reworded else None


def _lines(text: bytes) -> set[tuple[bytes, ...]]:
    return {tuple(_WORD.findall(line)) for line in text.splitlines()} - {()}


def _phrases(text: bytes) -> set[tuple[bytes, ...]]:
    words = _WORD.findall(text)
    return set(zip(words, words[1:], words[2:], strict=False))
