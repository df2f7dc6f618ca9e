"""What was removed from a repository since some commits, from one pass over its log."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from curator.base.git import Git, git_or_none
from curator.checks import tasks
from curator.checks.tasks import Runner, Task
from curator.checks.tree import PROSE_ENDINGS

_TIMEOUT_SECONDS = 90
"""The log runs from new to old, so a history too long to read still gives the latest removals."""
_MAX_LINE_BYTES = 500
_WORD = re.compile(rb"\w+")
_LOG_OPTIONS = (
    *("--no-merges", "--no-color", "--no-ext-diff", "--no-textconv", "--no-show-signature"),
    *("--no-notes", "--find-renames", "--raw", "--src-prefix=a/", "--format=%x01%H %s", "--stdin"),
)


class Removal(NamedTuple):
    commit: str
    path: str
    detail: str
    """For a file, where it was moved to, if anywhere. For a name, the line that had it."""


class Removals:
    """Each list runs from new to old."""

    def __init__(
        self,
        root: Path,
        tip: str,
        baselines: Collection[str],
        names: Collection[str],
        read_lines: bool,
    ) -> None:
        """`names` are the identifiers to look for. Unless `read_lines`, only files are noted."""
        self.files: dict[str, list[Removal]] = defaultdict(list)
        self.names: dict[str, list[Removal]] = defaultdict(list)
        self.tasks: dict[Task, list[Removal]] = defaultdict(list)
        self.line_counts: dict[str, Counter[str]] = defaultdict(Counter)
        """For each file, how many lines each commit took out of it."""
        self.titles: dict[str, str] = {}
        """Of every commit in the log."""
        self._tip = tip
        self._wanted_names = {name.encode() for name in names}

        revisions = [tip, *baselines]
        if common_ancestor := git_or_none(root, "merge-base", "--octopus", *revisions):
            revisions.append(f"^{common_ancestor}")
        stdin = "".join(f"{revision}\n" for revision in revisions).encode()
        patch = ("--patch", "--unified=0") if read_lines else ()
        log = Git(root, "-c", "core.quotePath=false", "log", *_LOG_OPTIONS, *patch, stdin=stdin)
        self._read_log(log.lines(_TIMEOUT_SECONDS))
        self._bits = {commit: 1 << index for index, commit in enumerate(self.titles)}
        self._ancestors = self._read_ancestors(root, stdin)

    def is_since(self, commit: str, baseline: str) -> bool:
        """Whether the commit is in the tip's history, and not in the baseline's."""
        return self._descends(self._tip, commit) and not self._descends(baseline, commit)

    def since(self, removals: Iterable[Removal], baseline: str) -> list[Removal]:
        """Those that happened after the baseline.

        A squash or a rebase repeats a removal that the baseline already had. That does not count.
        """
        removals = list(removals)
        repeated = {
            (path, detail)
            for commit, path, detail in removals
            if self._descends(baseline, commit) and not self._descends(self._tip, commit)
        }
        return [
            removal
            for removal in removals
            if self.is_since(removal.commit, baseline)
            and (removal.path, removal.detail) not in repeated
        ]

    def _descends(self, descendant: str, commit: str) -> bool:
        return bool(self._ancestors.get(descendant, 0) & self._bits[commit])

    def _read_log(self, log: Iterator[bytes]) -> None:
        commit = ""
        path = ""
        in_hunk = False
        is_code = False
        runner = None
        for line in log:
            start = line[:1]
            if start == b"+":
                continue
            if start == b"-" and in_hunk:
                self.line_counts[path][commit] += 1
                if is_code:
                    self._note_removed_line(line, commit, path, runner)
            elif start == b"-":  # "--- a/path"
                path = _unquoted(line[4:].rstrip(b"\t\n")).removeprefix("a/")
                is_code = not path.endswith(PROSE_ENDINGS)
                runner = tasks.runner_of(path)
            elif start == b"@":
                in_hunk = True
            elif start == b"d":  # "diff --git"
                in_hunk = False
            elif start == b"\x01":
                commit, _, title = line[1:].decode(errors="replace").rstrip("\n").partition(" ")
                self.titles[commit] = title
            elif start == b":":
                self._note_changed_file(line, commit)

    def _note_changed_file(self, line: bytes, commit: str) -> None:
        details, *paths = line.rstrip(b"\n").split(b"\t")
        status = details.rpartition(b" ")[2]
        if status.startswith((b"D", b"R")):
            old = _unquoted(paths[0])
            new = _unquoted(paths[1]) if len(paths) > 1 else ""
            self.files[old].append(Removal(commit, old, new))

    def _note_removed_line(
        self, line: bytes, commit: str, path: str, runner: Runner | None
    ) -> None:
        names = self._wanted_names.intersection(_WORD.findall(line)) if self._wanted_names else ()
        if not (names or runner):
            return
        removal = Removal(commit, path, line[1:_MAX_LINE_BYTES].decode(errors="replace"))
        for name in names:
            self.names[name.decode()].append(removal)
        if runner:
            for task_name in tasks.defined_in(runner, removal.detail):
                self.tasks[Task(runner, task_name)].append(removal)

    def _read_ancestors(self, root: Path, revisions: bytes) -> dict[str, int]:
        """For each commit, a bit set of the logged commits in its history, itself included."""
        options = ("--parents", "--topo-order", "--reverse", "--stdin")
        listing = Git(root, "rev-list", *options, stdin=revisions).text()
        ancestors: dict[str, int] = {}
        for commit, *parents in map(str.split, listing.splitlines()):
            bits = self._bits.get(commit, 0)
            for parent in parents:
                bits |= ancestors.get(parent, 0)
            ancestors[commit] = bits
        return ancestors


def _unquoted(path: bytes) -> str:
    if path.startswith(b'"'):
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(path)
