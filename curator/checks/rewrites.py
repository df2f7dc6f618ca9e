"""Tells a file that was largely rewritten from one that was edited, extended or reformatted."""

import re
from collections.abc import Collection
from typing import NamedTuple

from curator.checks.tree import Tree, contents, objects

_WORD = re.compile(rb"\w+")
_GENERATED = re.compile(r"(?:\.lock|-lock\.\w+|\.sum|\.snap|\.min\.\w+|\.svg|\.ipynb)$")
_MAX_FILE_BYTES = 500_000
_MIN_LINES = 4
# A file counts as rewritten if less than these shares of it are left.
_MAX_IDENTICAL_LINES_SHARE = 0.8
_MAX_LINES_LEFT_SHARE = 0.4
_MAX_PHRASES_LEFT_SHARE = 0.5


class FileVersion(NamedTuple):
    commit: str
    path: str


class Loss(NamedTuple):
    """How much of a file's lines were replaced."""

    share: float
    lines: int


def rewritten(tree: Tree, versions: Collection[FileVersion]) -> dict[FileVersion, Loss]:
    """Those earlier versions of the tree's files that have since been largely rewritten."""
    by_name = {
        f"{version.commit}:{version.path}": version
        for version in versions
        if version.commit != tree.commit and not _GENERATED.search(version.path)
    }
    changed: dict[tuple[str, str], list[FileVersion]] = {}  # By the old and the new blob.
    for name, old in objects(tree.root, by_name).items():
        version = by_name[name]
        new_id = tree.blobs[version.path]
        if old.type == "blob" and old.size <= _MAX_FILE_BYTES and old.id != new_id:
            changed.setdefault((old.id, new_id), []).append(version)

    blobs = contents(tree.root, {blob for pair in changed for blob in pair})
    losses = {}
    for (old_id, new_id), same_versions in changed.items():
        if old_id in blobs and new_id in blobs and (loss := _loss(blobs[old_id], blobs[new_id])):
            losses.update(dict.fromkeys(same_versions, loss))
    return losses


def _loss(old: bytes, new: bytes) -> Loss | None:
    exact_lines = set(old.splitlines())
    identical = exact_lines.intersection(new.splitlines())
    if len(identical) > _MAX_IDENTICAL_LINES_SHARE * len(exact_lines):
        return None  # The usual case, and far quicker to tell than what follows.
    old_lines = _words_by_line(old)
    if len(old_lines) < _MIN_LINES or b"\0" in old:
        return None
    share_left = len(old_lines & _words_by_line(new)) / len(old_lines)
    if share_left >= _MAX_LINES_LEFT_SHARE:
        return None
    # Wrapping the text differently changes every line, but not the order of the words.
    old_phrases = _phrases(old)
    if len(old_phrases & _phrases(new)) >= _MAX_PHRASES_LEFT_SHARE * len(old_phrases):
        return None
    return Loss(1 - share_left, round((1 - share_left) * len(old_lines)))


def _words_by_line(text: bytes) -> set[tuple[bytes, ...]]:
    return {tuple(_WORD.findall(line)) for line in text.splitlines()} - {()}


def _phrases(text: bytes) -> set[tuple[bytes, ...]]:
    """Every run of three words."""
    words = _WORD.findall(text)
    return set(zip(words, words[1:], words[2:], strict=False))
