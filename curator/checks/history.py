"""What was removed from a repository since some commits, from one pass over its log."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from curator.base.errors import GitError, GitTimeoutError
from curator.base.git import Git, git_or_none
from curator.base.words import shorten
from curator.checks import git_objects, manifests
from curator.checks.file_roles import Role, role_of
from curator.checks.manifests.manifest import Manifest
from curator.checks.tree import Tree

UNCOMMITTED = ""
"""Stands for a commit, where the change is only on disk so far."""

_MAX_DIFFED_BYTES = 256 * 1024
"""Larger files are nearly all generated, and would take most of the time."""
_MAX_LINE_BYTES = 500
_MAX_TITLE_CHARACTERS = 60
_MIN_SIMILARITY_UNDER_ANOTHER_NAME = 70
_WORD = re.compile(rb"\w+")
_COMMENT = re.compile(rb"(?:# |// |^- +\* ).*")
_EMPTY_BLOBS = ("e69de29bb2d1d643", "473a0f4c3be8a936")  # In SHA-1 and in SHA-256.
_DIFF_OPTIONS = (
    *("--no-color", "--no-ext-diff", "--no-textconv", "--find-renames", "--diff-filter=DMR"),
    *("--raw", "--no-abbrev", "--src-prefix=a/"),
)
_NAMES_ONLY = (*_DIFF_OPTIONS, "--find-renames=100%")
"""Git can tell that a file moved unchanged without reading it."""
_LOG_OPTIONS = ("--no-merges", "--no-show-signature", "--no-notes", "--format=%x01%H %s", "--stdin")


class RemovedFile(NamedTuple):
    commit: str
    path: str
    moved_to: str


class RemovedLine(NamedTuple):
    commit: str
    path: str
    line: str
    line_before: str
    """Empty unless that was removed too."""


class ManifestChange(NamedTuple):
    commit: str
    path: str
    before: Manifest
    after: Manifest


class _Edit(NamedTuple):
    commit: str
    path: str
    old_blob: str
    new_blob: str


class _Change(Protocol):
    @property
    def commit(self) -> str: ...


Change = TypeVar("Change", bound=_Change)


class History:
    """Each list runs from new to old."""

    def __init__(
        self,
        tree: Tree,
        baselines: Collection[str],
        words: Collection[str],
        read_lines: bool,
        timeout: float,
    ) -> None:
        """Lines that had one of the `words` are kept. Unless `read_lines`, only files are noted."""
        self.files: dict[str, list[RemovedFile]] = defaultdict(list)
        self.lines: dict[str, list[RemovedLine]] = defaultdict(list)
        """By word. Comments, documents and lock files are left out."""
        self.line_counts: dict[str, Counter[str]] = defaultdict(Counter)
        """For each file, how many lines each commit took out of it."""
        self.titles: dict[str, str] = {}
        """Of every commit that changed or removed a file."""
        self.is_cut_off = False
        """Whether the time ran out or old files were missing. The latest removals are known."""
        self._tree = tree
        self._edits: list[_Edit] = []
        self._noted: set[tuple[str, str]] = set()
        self._words_by_start: dict[bytes, list[str]] = defaultdict(list)
        for word in words:
            self._words_by_start[_WORD.findall(word.encode())[0]].append(word)
        self._word_starts = frozenset(self._words_by_start)

        revisions = [tree.commit, *baselines]
        if common_ancestor := git_or_none(tree.root, "merge-base", "--octopus", *revisions):
            revisions.append(f"^{common_ancestor}")
        stdin = "".join(f"{revision}\n" for revision in revisions).encode()
        self._read_changes(stdin, read_lines, timeout)
        self._bits = {commit: 1 << index for index, commit in enumerate(self.titles)}
        self._ancestors = self._read_ancestors(stdin)
        self.manifest_changes = list(self._parse_edits())

    def is_since(self, commit: str, baseline: str | None) -> bool:
        """Whether the commit is in the tree's history, and not in the baseline's."""
        if commit == UNCOMMITTED:
            return True
        if baseline and self._descends(baseline, commit):
            return False
        return self._descends(self._tree.commit, commit)

    def since(self, changes: Iterable[Change], baseline: str | None) -> list[Change]:
        """Those that happened after the baseline. Without one, all that lead up to the tree."""
        return [change for change in changes if self.is_since(change.commit, baseline)]

    def is_only_in(self, commit: str, baseline: str) -> bool:
        """Whether the commit is in the baseline's history, and not in the tree's."""
        return self._descends(baseline, commit) and not self.is_since(commit, None)

    def when(self, commit: str) -> str:
        """Words that end a sentence about what the commit did."""
        if commit == UNCOMMITTED:
            return "in changes that are not committed yet"
        return commit_phrase(commit, self.titles[commit])

    def _descends(self, descendant: str, commit: str) -> bool:
        return bool(self._ancestors.get(descendant, 0) & self._bits[commit])

    def _read_changes(self, revisions: bytes, read_lines: bool, timeout: float) -> None:
        config = ("-c", "core.quotePath=false", "-c", f"core.bigFileThreshold={_MAX_DIFFED_BYTES}")
        options = (*_DIFF_OPTIONS, *(("--patch", "--unified=0") if read_lines else ()))
        root = self._tree.root
        try:
            if self._tree.has_uncommitted_changes:
                self.titles[UNCOMMITTED] = ""
                self._read_log(Git(root, *config, "diff", *options, "HEAD", "--").lines(timeout))
            log = (*config, "log", *_LOG_OPTIONS)
            try:
                self._read_log(Git(root, *log, *options, stdin=revisions).lines(timeout))
            except GitTimeoutError:
                raise
            except GitError:
                # A partial clone lacks old files. Any other cause makes this reading fail too.
                self.is_cut_off = True
                self._read_log(Git(root, *log, *_NAMES_ONLY, stdin=revisions).lines(timeout))
        except GitTimeoutError:
            self.is_cut_off = True

    def _read_log(self, log: Iterator[bytes]) -> None:
        commit = UNCOMMITTED
        path = ""
        in_hunk = False
        has_words = False
        line_before = b""
        for line in log:
            start = line[:1]
            if start == b"+":
                continue
            if start == b"-" and in_hunk:
                self.line_counts[path][commit] += 1
                if has_words and not self._word_starts.isdisjoint(_WORD.findall(line)):
                    self._note_line(commit, path, line, line_before)
                line_before = line
            elif start == b"-":  # "--- a/path"
                path = _unquoted(line[4:].rstrip(b"\t\n")).removeprefix("a/")
                has_words = bool(self._word_starts) and role_of(path) is not Role.RECORD
            elif start == b"@":
                in_hunk = True
                line_before = b""
            elif start == b"d":  # "diff --git"
                in_hunk = False
            elif start == b"\x01":
                commit, _, title = line[1:].decode(errors="replace").rstrip("\n").partition(" ")
                self.titles[commit] = title
            elif start == b":" and line.endswith(b"\n"):
                self._note_file(commit, line)

    def _note_file(self, commit: str, line: bytes) -> None:
        details, *quoted_paths = line.rstrip(b"\n").split(b"\t")
        _, _, old_blob, new_blob, status = details.decode().split()
        old, new = _unquoted(quoted_paths[0]), _unquoted(quoted_paths[-1])
        if (commit, old) in self._noted:
            return
        self._noted.add((commit, old))
        if status.startswith(("D", "R")):
            is_move = status != "D" and _is_the_same_file(old, new, old_blob, int(status[1:]))
            self.files[old].append(RemovedFile(commit, old, new if is_move else ""))
        if manifests.is_manifest(old) and role_of(old) is not Role.TEST:
            self._edits.append(_Edit(commit, old, old_blob, new_blob))

    def _note_line(self, commit: str, path: str, line: bytes, line_before: bytes) -> None:
        code = _COMMENT.sub(b"", line[:_MAX_LINE_BYTES])[1:]
        before = line_before[1:_MAX_LINE_BYTES].decode(errors="replace")
        removed = RemovedLine(commit, path, code.decode(errors="replace"), before)
        for start in self._word_starts.intersection(_WORD.findall(code)):
            for word in self._words_by_start[start]:
                if word in removed.line:
                    self.lines[word].append(removed)

    def _read_ancestors(self, revisions: bytes) -> dict[str, int]:
        """For each commit, a bit set of the logged commits in its history, itself included."""
        options = ("--parents", "--topo-order", "--reverse", "--stdin")
        listing = Git(self._tree.root, "rev-list", *options, stdin=revisions).text()
        ancestors: dict[str, int] = {}
        for commit, *parents in map(str.split, listing.splitlines()):
            bits = self._bits.get(commit, 0)
            for parent in parents:
                bits |= ancestors.get(parent, 0)
            ancestors[commit] = bits
        return ancestors

    def _parse_edits(self) -> Iterator[ManifestChange]:
        paths = {blob: edit.path for edit in self._edits for blob in (edit.old_blob, edit.new_blob)}
        contents = git_objects.contents(self._tree.root, paths)
        parsed = {blob: manifests.parse(paths[blob], content) for blob, content in contents.items()}
        for commit, path, old_blob, new_blob in self._edits:
            is_absent = new_blob not in parsed and new_blob.strip("0")
            if is_absent and commit != UNCOMMITTED:  # A partial clone has not fetched it.
                continue
            before = parsed.get(old_blob, Manifest())
            after = parsed.get(new_blob, Manifest())
            if commit == UNCOMMITTED:
                after = self._tree.manifests.get(path, after)
            if not after.is_malformed:
                yield ManifestChange(commit, path, before, after)


def commit_phrase(commit: str, title: str) -> str:
    title = shorten(title, _MAX_TITLE_CHARACTERS)
    return f'in {commit[:8]} ("{title}")' if title else f"in {commit[:8]}"


def _is_the_same_file(old: str, new: str, blob: str, similarity: int) -> bool:
    """Git also pairs up files that share nothing but boilerplate, or are both empty."""
    keeps_its_name = old.rpartition("/")[2] == new.rpartition("/")[2]
    is_alike = keeps_its_name or similarity >= _MIN_SIMILARITY_UNDER_ANOTHER_NAME
    return is_alike and not blob.startswith(_EMPTY_BLOBS)


def _unquoted(path: bytes) -> str:
    if path.startswith(b'"'):
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(path)
