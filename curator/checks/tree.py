"""What a repository holds: at one commit, or on disk."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cached_property
from itertools import groupby
from pathlib import Path

from curator.base import log
from curator.base.errors import GitError, GitTimeoutError
from curator.base.git import SAID_NO, Git, git
from curator.checks import git_objects, manifests
from curator.checks.file_roles import Role, role_of
from curator.checks.manifests.manifest import Manifest
from curator.checks.path_index import PathIndex

_MAX_WORDS_PER_SEARCH = 2500
_MAX_PATH_ARGUMENTS = 200
_ALL_BUT_MARKDOWN = (".", ":(exclude)*.md")
_MAX_FILE_BYTES = 2_000_000
_SKIP_COMMENTS = r"(?:# |// |\* (?<=^ \* |^   \* |^     \* )).*(*SKIP)(*F)"
_WORD_PART = re.compile(r"\w+")


class Tree:
    """The files of one commit."""

    has_uncommitted_changes = False

    def __init__(self, root: Path, commit: str) -> None:
        self.root = root
        self.commit = commit
        self._files_by_word: dict[str, set[str]] = {}

    @cached_property
    def files(self) -> Collection[str]:
        return self.blobs

    @cached_property
    def blobs(self) -> dict[str, str]:
        """Each committed file's object id, by its path."""
        blobs = {}
        for entry in git(self.root, "ls-tree", "-r", "-z", "--full-tree", self.commit).split("\0"):
            if entry:
                details, _, path = entry.partition("\t")
                blobs[path] = details.rpartition(" ")[2]
        return blobs

    @cached_property
    def paths(self) -> PathIndex:
        return PathIndex(self.files)

    @cached_property
    def manifests(self) -> dict[str, Manifest]:
        """By path. Those of test fixtures are among them, which can only silence a finding."""
        found = self.read([path for path in self.files if manifests.is_manifest(path)])
        return {path: manifests.parse(path, content) for path, content in found.items()}

    def read(self, paths: Collection[str]) -> dict[str, bytes]:
        by_id = git_objects.contents(self.root, {self.blobs[path] for path in paths})
        return {path: by_id[self.blobs[path]] for path in paths if self.blobs[path] in by_id}

    def read_text(self, paths: Collection[str]) -> dict[str, str]:
        return {
            path: content.decode(errors="replace") for path, content in self.read(paths).items()
        }

    def search(self, words: Iterable[str]) -> None:
        """Look for many words in one pass, so that `files_with` has its answers ready."""
        new_words = sorted(set(words) - self._files_by_word.keys())
        for start in range(0, len(new_words), _MAX_WORDS_PER_SEARCH):
            batch = new_words[start : start + _MAX_WORDS_PER_SEARCH]
            self._files_by_word |= _files_by_word(batch, self._matches(batch))

    def files_with(self, word: str) -> set[str]:
        """The code and the tests that have this whole word, outside comments.

        A word may have punctuation inside it, as `data-loader.ts` has.
        """
        if word not in self._files_by_word:
            self.search([word])
        return self._files_by_word[word]

    def files_matching(self, expression: str) -> list[str]:
        """The code in which a POSIX extended expression matches."""
        listed = self._grep("-l", "-E", "-e", expression).split("\0")
        paths = (path.removeprefix(f"{self.commit}:") for path in listed if path)
        return [path for path in paths if role_of(path) is Role.CODE]

    def _matches(self, words: list[str]) -> dict[str, set[str]]:
        """The files in which each piece of text was found."""
        pattern = _prefix_tree_pattern(words)
        try:
            output = self._grep("-o", "-P", "-e", rf"{_SKIP_COMMENTS}|\b{pattern}\b")
        except GitTimeoutError:
            raise
        except GitError as error:  # Any other cause makes the slower search fail too.
            log.debug("git may have been built without Perl's expressions", error)
            output = self._grep("-o", "-w", "-E", "-e", pattern.replace("(?:", "("))
        matches = defaultdict(set)
        for line in set(output.split("\n")):
            name, _, text = line.partition("\0")
            path = name.removeprefix(f"{self.commit}:")
            if text and role_of(path) is not Role.RECORD:
                matches[text].add(path)
        return matches

    def _grep(self, *options: str) -> str:
        return _grep(self.root, *options, self.commit, "--", *_ALL_BUT_MARKDOWN)


class WorkingTree(Tree):
    """A checkout's files as they are on disk, apart from those that git ignores."""

    has_uncommitted_changes = True

    @cached_property
    def files(self) -> Collection[str]:
        removed = {entry[2:] for entry in self._listing if entry.startswith("R")}
        return {entry[2:].rstrip("/") for entry in self._listing if entry} - removed

    @cached_property
    def _listing(self) -> list[str]:
        """Each path has a letter before it: R for one that is removed, ? for one that is new."""
        options = ("-z", "-t", "--cached", "--deleted", "--others", "--exclude-standard")
        return git(self.root, "ls-files", *options).split("\0")

    def read(self, paths: Collection[str]) -> dict[str, bytes]:
        contents = {}
        for path in paths:
            file = self.root / path
            with log.ignoring(OSError, because="a file that cannot be read is no evidence"):
                if file.is_file() and not os.path.islink(file):  # noqa: PTH114
                    with file.open("rb") as stream:
                        contents[path] = stream.read(_MAX_FILE_BYTES)
        return contents

    def _grep(self, *options: str) -> str:
        """With `--untracked`, git skips tracked files that it would ignore, so it runs twice."""
        outputs = [_grep(self.root, *options, "--", *_ALL_BUT_MARKDOWN)]
        new = [f":(literal){entry[2:]}" for entry in self._listing if entry.startswith("?")]
        if new:
            where = new if len(new) <= _MAX_PATH_ARGUMENTS else _ALL_BUT_MARKDOWN
            outputs.append(_grep(self.root, *options, "--untracked", "--", *where))
        return "".join(outputs)


def _grep(root: Path, *arguments: str) -> str:
    plain = ("-I", "-z", "--no-color", "--no-line-number", "--no-column")
    return os.fsdecode(Git(root, "grep", *plain, *arguments).output(no=(SAID_NO,)) or b"")


def _files_by_word(words: list[str], matches: dict[str, set[str]]) -> dict[str, set[str]]:
    """Git reports only the longest match, so `a-b` also stands for the `a` and the `b` in it."""
    files: dict[str, set[str]] = {word: set() for word in words}
    for text, paths in matches.items():
        parts = list(_WORD_PART.finditer(text))
        for index, first in enumerate(parts):
            for last in parts[index:]:
                word = text[first.start() : last.end()]
                if word in files:
                    files[word] |= paths
    return files


def _prefix_tree_pattern(words: list[str]) -> str:
    """An expression for some sorted words, in which each shared start is written once.

    Git searches for that far faster than for the words one by one.
    """
    if len(words) == 1:
        return re.escape(words[0])
    branches = []
    for first, group in groupby(filter(None, words), key=lambda word: word[0]):
        branches.append(re.escape(first) + _prefix_tree_pattern([word[1:] for word in group]))
    if words[0] == "":
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"
