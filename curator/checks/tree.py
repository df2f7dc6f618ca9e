"""What a repository holds at one commit. Each question is one git process, however much it asks."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import groupby
from pathlib import Path

from curator.base import globs
from curator.base.errors import GitError, GitTimeoutError
from curator.base.git import FATAL, SAID_NO, Git, git, git_or_none

PROSE = (".md", ".mdx", ".mdc", ".rst", ".adoc", "CHANGELOG", "CHANGES", "NEWS")
"""A name that lives on only in such a file, an export of ours for one, is gone all the same."""
_NAMES_AT_ONCE = 2500


class Paths:
    """Files, found by a whole path, a folder, a glob, or the end of a path."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = set(files)

    @cached_property
    def _under(self) -> dict[str, list[str]]:
        under = defaultdict(list)
        for file in self._files:
            folder = file
            while folder:
                under[folder := folder.rpartition("/")[0]].append(file)
        return under

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        named = defaultdict(list)
        for path in (*self._files, *self._under):
            named[path.rpartition("/")[2]].append(path)
        return named

    def whole(self, path: str) -> list[str]:
        """The files and folders that the end of a path may stand for."""
        if path in self._files or path in self._under or globs.is_glob(path):
            return [path]
        return [p for p in self._by_name.get(path.rpartition("/")[2], ()) if p.endswith(f"/{path}")]

    def matching(self, path: str) -> Iterable[str]:
        if path in self._files:
            return [path]
        inside = self._under.get(globs.stem(path), ())
        return (f for f in inside if globs.matches(path, f)) if globs.is_glob(path) else inside

    def has(self, path: str, anywhere: bool) -> bool:
        return any(any(self.matching(each)) for each in (self.whole(path) if anywhere else [path]))


class Tree:
    def __init__(self, root: Path, commit: str) -> None:
        self.root, self.commit = root, commit
        listing = git(root, "ls-tree", "-r", "-z", "--full-tree", commit)
        entries = (line.partition("\t") for line in listing.split("\0") if line)
        self.blobs = {path: about.rpartition(" ")[2] for about, _, path in entries}
        self.paths = Paths(self.blobs)

    def lacking(self, names: Collection[str]) -> set[str]:
        """Those of the names that no file but prose has as a whole word."""
        missing, ordered = set(names), sorted(names)
        places = (self.commit, "--", ".", *(f":(exclude)*{ending}" for ending in PROSE))
        for start in range(0, len(ordered), _NAMES_AT_ONCE):
            some = ordered[start : start + _NAMES_AT_ONCE]
            grep = ("grep", "-I", "-h", "-o", "--no-color", "--no-line-number", "--no-column")
            # Git tries separate patterns one by one, and a tree of their letters all at once.
            pattern = rf"\b{_tree_of(some)}\b"
            try:
                found = git_or_none(self.root, *grep, "-P", "-e", pattern, *places)
            except GitTimeoutError:
                raise
            except GitError:  # Git can be built without Perl's expressions.
                slower = ("-w", "-E", "-e", _tree_of(some).replace("(?:", "("))
                found = git_or_none(self.root, *grep, *slower, *places)
            missing.difference_update((found or "").split())
        return missing


def objects(root: Path, names: Collection[str]) -> dict[str, tuple[str, str, int]]:
    """The id, type and size of each object that exists. A name may be `commit:path`."""
    names = [name for name in names if name.isprintable()]
    if not names:
        return {}
    given = os.fsencode("".join(f"{name}\n" for name in names))
    lines = Git(root, "cat-file", "--batch-check", stdin=given).text().splitlines()
    found = (re.fullmatch(r"([0-9a-f]+) (\w+) (\d+)", line) for line in lines)
    return {n: (f[1], f[2], int(f[3])) for n, f in zip(names, found, strict=False) if f}


def contents(root: Path, blobs: Collection[str]) -> dict[str, bytes]:
    given = "".join(f"{blob}\n" for blob in blobs).encode()
    output = (Git(root, "cat-file", "--batch", stdin=given).output() if blobs else None) or b""
    found, at = {}, 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        blob, *about = output[at:start].decode().split()
        size = int(about[1]) if len(about) == 2 else -1
        found[blob], at = output[start : start + max(0, size)], start + size + 1
    return found


def ignored(root: Path, paths: Collection[str]) -> set[str]:
    """Whether as a file or as a folder."""
    given = os.fsencode("".join(f"./{path}\0./{path}/\0" for path in paths))
    options = ("--no-index", "-z", "--stdin")
    output = (
        Git(root, "check-ignore", *options, stdin=given).output(no=(SAID_NO, FATAL))
        if paths
        else b""
    )
    return {globs.bare(path) for path in os.fsdecode(output or b"").split("\0")}


def _tree_of(words: list[str]) -> str:
    """An expression for some sorted words, in which each shared start is written once."""
    if len(words) == 1:
        return words[0]
    rests = groupby(filter(None, words), key=lambda word: word[0])
    branches: list[str] = [first + _tree_of([word[1:] for word in group]) for first, group in rests]
    is_optional = words[0] == ""
    if len(branches) == 1 and not is_optional:
        return branches[0]
    return f"(?:{'|'.join(branches)}){'?' * is_optional}"
