"""What a repository holds at one commit. Each function asks git about many things in one call."""

import io
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from curator.base import globs, log
from curator.base.errors import GitError, GitTimeoutError
from curator.base.git import SAID_NO, Git, git, git_or_none

PROSE_ENDINGS = (".md", ".mdx", ".mdc", ".rst", ".adoc", "CHANGELOG", "CHANGES", "NEWS")
"""A name that is left only in such files, as in an export of ours, counts as gone."""
_MAX_NAMES_PER_SEARCH = 2500
_OBJECT_HEADER = re.compile(r"([0-9a-f]+) (\w+) (\d+)")


class GitObject(NamedTuple):
    id: str
    type: str
    size: int


class Paths:
    """Files, found by a whole path, a folder, a glob, or the end of a path."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = set(files)

    @cached_property
    def _files_by_folder(self) -> dict[str, list[str]]:
        """Each folder's files, at any depth. The root is the empty string."""
        by_folder = defaultdict(list)
        for file in self._files:
            folder = file
            while folder:
                folder = folder.rpartition("/")[0]
                by_folder[folder].append(file)
        return by_folder

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in (*self._files, *self._files_by_folder):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    def completions(self, path: str) -> list[str]:
        """The files and folders that the end of a path may stand for."""
        if path in self._files or path in self._files_by_folder or globs.is_glob(path):
            return [path]
        same_name = self._paths_by_name.get(path.rpartition("/")[2], ())
        return [candidate for candidate in same_name if candidate.endswith(f"/{path}")]

    def matching(self, path: str) -> Iterable[str]:
        """The file itself, the files in a folder, or those that fit a glob."""
        if path in self._files:
            return [path]
        inside = self._files_by_folder.get(globs.stem(path), ())
        if globs.is_glob(path):
            return (file for file in inside if globs.matches(path, file))
        return inside

    def has(self, path: str, is_partial: bool) -> bool:
        """`is_partial` says that the path may be only the end of a longer one."""
        candidates = self.completions(path) if is_partial else [path]
        return any(any(self.matching(candidate)) for candidate in candidates)


class Tree:
    def __init__(self, root: Path, commit: str) -> None:
        self.root = root
        self.commit = commit
        self.blobs: dict[str, str] = {}
        """Each file's object id, by its path."""
        for entry in git(root, "ls-tree", "-r", "-z", "--full-tree", commit).split("\0"):
            if entry:
                details, _, path = entry.partition("\t")
                self.blobs[path] = details.rpartition(" ")[2]
        self.paths = Paths(self.blobs)

    def absent_names(self, names: Collection[str]) -> set[str]:
        """Those of the names that no file has as a whole word, apart from prose."""
        absent = set(names)
        ordered = sorted(names)
        for start in range(0, len(ordered), _MAX_NAMES_PER_SEARCH):
            pattern = _prefix_tree_pattern(ordered[start : start + _MAX_NAMES_PER_SEARCH])
            try:
                absent.difference_update(self._grep("-P", "-e", rf"\b{pattern}\b"))
            except GitTimeoutError:
                raise
            except GitError as error:  # Any other cause makes the slower search fail too.
                log.debug("git may have been built without Perl's expressions", error)
                absent.difference_update(self._grep("-w", "-E", "-e", pattern.replace("(?:", "(")))
        return absent

    def _grep(self, *pattern: str) -> list[str]:
        only_matches = ("-I", "-h", "-o", "--no-color", "--no-line-number", "--no-column")
        files = (self.commit, "--", ".", *(f":(exclude)*{ending}" for ending in PROSE_ENDINGS))
        return (git_or_none(self.root, "grep", *only_matches, *pattern, *files) or "").split()


def objects(root: Path, names: Collection[str]) -> dict[str, GitObject]:
    """The objects that exist, by the name that was given. A name may be `commit:path`."""
    names = [name for name in names if name.isprintable()]
    if not names:
        return {}
    answers = Git(root, "cat-file", "--batch-check", stdin=_as_lines(names)).text().splitlines()
    existing = {}
    for name, answer in zip(names, answers, strict=False):
        if header := _OBJECT_HEADER.fullmatch(answer):
            existing[name] = GitObject(header[1], header[2], int(header[3]))
    return existing


def contents(root: Path, blobs: Collection[str]) -> dict[str, bytes]:
    """Each blob's content, by its id. Those that a partial clone has not fetched are left out."""
    if not blobs:
        return {}
    output = io.BytesIO(Git(root, "cat-file", "--batch", stdin=_as_lines(blobs)).output() or b"")
    by_id = {}
    while line := output.readline():
        if header := _OBJECT_HEADER.fullmatch(line.decode().rstrip()):
            by_id[header[1]] = output.read(int(header[3]))
            output.readline()  # Git adds a line end after the content.
    return by_id


def ignored(root: Path, paths: Collection[str]) -> set[str]:
    """Those of the paths that git ignores, as a file or as a folder."""
    questions = []
    for path in paths:
        if _can_be_asked_about(root, path):
            questions.append(f"./{path}\0")
            if not os.path.islink(root / path):  # noqa: PTH114
                questions.append(f"./{path}/\0")
    if not questions:
        return set()
    stdin = os.fsencode("".join(questions))
    output = Git(root, "check-ignore", "--no-index", "-z", "--stdin", stdin=stdin).output(
        no=(SAID_NO,)
    )
    return {globs.bare(path) for path in os.fsdecode(output or b"").split("\0")}


def _can_be_asked_about(root: Path, path: str) -> bool:
    """`git check-ignore` gives up at a path that leaves the checkout or goes through a link."""
    relative = PurePosixPath(path)
    if "\0" in path or ".." in relative.parts:
        return False
    return not any(os.path.islink(root / folder) for folder in relative.parents[:-1])  # noqa: PTH114


def _as_lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))


def _prefix_tree_pattern(words: list[str]) -> str:
    """An expression for some sorted words, in which each shared start is written once.

    Git searches for that far faster than for the words one by one.
    """
    if len(words) == 1:
        return words[0]
    branches = []
    for first, group in groupby(filter(None, words), key=lambda word: word[0]):
        branches.append(first + _prefix_tree_pattern([word[1:] for word in group]))
    if words[0] == "":
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
