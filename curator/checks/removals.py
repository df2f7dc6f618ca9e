"""What was removed from a repository since some commits, from one pass over its log."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from curator.base.git import Git, git_or_none
from curator.checks import tasks, tree

_TIMEOUT_SECONDS = 90
"""Seconds. The log runs from new to old, so a history too long to read still gives the latest."""
_WORD = re.compile(rb"\w+")
_PLAIN = (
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
        self, root: Path, tip: str, baselines: Collection[str], sought: Collection[str] | None
    ) -> None:
        """Lines are read only if names are `sought`, or at least an empty collection is given."""
        self.files: dict[str, list[Removal]] = defaultdict(list)
        self.names: dict[Hashable, list[Removal]] = defaultdict(list)
        """By identifier, or by runner and task."""
        self.lines: dict[str, Counter[str]] = defaultdict(Counter)
        """How many lines each commit took out of a file."""
        self.subjects: dict[str, str] = {}
        self._root, self._tip = root, tip
        self._sought = {name.encode() for name in sought or ()}
        base = git_or_none(root, "merge-base", "--octopus", tip, *baselines)
        self._span = "\n".join((tip, *baselines, *([f"^{base}"] if base else ()), "")).encode()
        patch = () if sought is None else ("--patch", "--unified=0")
        log = Git(root, "-c", "core.quotePath=false", "log", *_PLAIN, *patch, stdin=self._span)
        self._read(log.lines(_TIMEOUT_SECONDS))
        self._bits = {commit: 1 << at for at, commit in enumerate(self.subjects)}
        self._ancestors = self._trace()

    def is_since(self, commit: str, baseline: str) -> bool:
        """Whether the tip has a commit that the baseline has not."""
        return self._has(self._tip, commit) and not self._has(baseline, commit)

    def since(self, removals: Iterable[Removal], baseline: str) -> list[Removal]:
        """A squash or a rebase repeats a removal that the baseline knew of, and is passed over."""
        removals = list(removals)
        known = {
            each[1:]
            for each in removals
            if self._has(baseline, each.commit) and not self._has(self._tip, each.commit)
        }
        return [r for r in removals if self.is_since(r.commit, baseline) and r[1:] not in known]

    def _has(self, descendant: str, commit: str) -> bool:
        return bool(self._ancestors.get(descendant, 0) & self._bits[commit])

    def _read(self, log: Iterator[bytes]) -> None:
        commit = path = ""
        in_hunk, is_code, runner = False, False, None
        for line in log:
            if (start := line[:1]) == b"+":
                continue
            if start == b"-" and in_hunk:
                self.lines[path][commit] += 1
                if is_code:
                    self._note(line, Removal(commit, path, ""), runner)
            elif start == b"-":
                path = _unquoted(line[4:].rstrip(b"\t\n")).removeprefix("a/")
                is_code, runner = not path.endswith(tree.PROSE), tasks.runner_of(path)
            elif start in b"@d":
                in_hunk = start == b"@"
            elif start == b"\x01":
                commit, _, subject = line[1:].decode(errors="replace").rstrip("\n").partition(" ")
                self.subjects[commit] = subject
            elif start == b":":
                about, *paths = line.rstrip(b"\n").split(b"\t")
                if about.rpartition(b" ")[2][:1] in b"DR":
                    old, new = (*map(_unquoted, paths), "")[:2]
                    self.files[old].append(Removal(commit, old, new))

    def _note(self, line: bytes, removal: Removal, runner: tasks.Runner | None) -> None:
        names = self._sought.intersection(_WORD.findall(line)) if self._sought else ()
        if names or runner:
            text = line[1:500].decode(errors="replace")
            defined = ((runner, task) for task in tasks.defined_in(runner, text)) if runner else ()
            for key in (*(name.decode() for name in names), *defined):
                self.names[key].append(removal._replace(detail=text))

    def _trace(self) -> dict[str, int]:
        """For each commit, a bit for each logged commit that it descends from or is."""
        options = ("--parents", "--topo-order", "--reverse", "--stdin")
        listed = Git(self._root, "rev-list", *options, stdin=self._span).text()
        ancestors: dict[str, int] = {}
        for commit, *parents in map(str.split, listed.splitlines()):
            bits = self._bits.get(commit, 0)
            for parent in parents:
                bits |= ancestors.get(parent, 0)
            ancestors[commit] = bits
        return ancestors


def _unquoted(path: bytes) -> str:
    if path.startswith(b'"'):
        path = path[1:-1].decode("unicode_escape").encode("latin-1")
    return os.fsdecode(path)
