"""A repository's branches: which is the trunk, where each stands, and which have been merged."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator.base.branches import is_same_branch
from curator.base.git import git, git_or_none, is_repository
from curator.base.words import REDACTED
from curator.projects.location import TRUNKS

_FORMAT = "%(refname) %(objectname) %(symref) %(upstream) %(upstream:trackshort) %(HEAD)"
_LOCAL = "refs/heads/"
_REMOTE = "refs/remotes/"
_RAW_CHANGE = re.compile(r"(?m)^:\d+ \d+ \w+ (?P<new_blob>\w+) \w\t(?P<path>.*)$")


class _Ref(NamedTuple):
    commit: str
    points_to: str
    """For a symbolic reference such as `origin/HEAD`."""
    upstream: str
    is_behind_upstream: bool
    is_checked_out: bool


class Branches:
    def __init__(self, root: Path, listing: str) -> None:
        self.root = root
        self.listing = listing
        self._refs: dict[str, _Ref] = {}
        self._remote_tips: dict[str, str] = {}
        for line in listing.splitlines():
            name, commit, points_to, upstream, tracking, head = line.split(" ", 5)
            self._refs[name] = _Ref(commit, points_to, upstream, tracking == "<", head == "*")
            if name.startswith(_REMOTE):
                self._remote_tips[name.removeprefix(_REMOTE).partition("/")[2]] = commit

    @classmethod
    def of(cls, root: Path) -> "Branches | None":
        """None outside git."""
        if not is_repository(root):
            return None
        options = ("--sort=-committerdate", f"--format={_FORMAT}")
        return cls(root, git(root, "for-each-ref", *options, _LOCAL, _REMOTE))

    @property
    def local(self) -> list[str]:
        """Those with the latest commits come first."""
        return [name.removeprefix(_LOCAL) for name in self._refs if name.startswith(_LOCAL)]

    @cached_property
    def trunk(self) -> str | None:
        """The branch that others are merged into. Without a usual name, it is the oldest."""
        candidates = [*TRUNKS, *reversed(self.local)]
        if default := self._refs.get(f"{_REMOTE}origin/HEAD"):
            candidates.insert(0, default.points_to.removeprefix(f"{_REMOTE}origin/"))
        return next((name for name in candidates if self.tip(name)), None)

    @property
    def trunk_tip(self) -> str | None:
        return self.tip(self.trunk) if self.trunk else None

    def tip(self, branch: str) -> str | None:
        """A branch's latest commit. For one that is fetched but never pulled, the fetched one."""
        ref = self._refs.get(_LOCAL + branch)
        if ref is None:
            return self._remote_tips.get(branch)
        if ref.is_behind_upstream and not ref.is_checked_out and ref.upstream in self._refs:
            return self._refs[ref.upstream].commit
        return ref.commit

    def unredacted(self, branch: str) -> str:
        """The name of the branch that a partly redacted name stands for, if there is one."""
        if REDACTED not in branch:
            return branch
        names = (*self.local, *self._remote_tips)
        return next((name for name in names if is_same_branch(branch, name)), branch)

    def is_merged(self, branch: str) -> bool:
        tip = self.tip(branch)
        trunk_tip = self.trunk_tip
        if branch in (self.trunk, *TRUNKS) or tip is None or trunk_tip is None:
            return False
        if tip not in self._tips_in_trunk:
            return self._is_squashed(tip, trunk_tip)
        if branch not in self.local:
            return True
        # A new branch is contained in the trunk too, so it must have had commits of its own.
        reflog = git(self.root, "log", "--walk-reflogs", "--format=%gs", _LOCAL + branch, "--")
        return not reflog or any(entry.startswith("commit") for entry in reflog.splitlines())

    def _is_squashed(self, tip: str, trunk_tip: str) -> bool:
        """Whether every file that the branch changed has since been in the trunk in that state."""
        if git_or_none(self.root, "merge-base", trunk_tip, tip) is None:
            return False
        on_branch = self._changed_files("diff", f"{trunk_tip}...{tip}")
        if not on_branch:
            return False
        return on_branch <= self._changed_files("log", "--format=", f"{tip}..{trunk_tip}")

    def _changed_files(self, *command: str) -> set[tuple[str, str]]:
        listing = git(self.root, *command, "--raw", "--no-abbrev", "--no-renames")
        return set(_RAW_CHANGE.findall(listing))

    @cached_property
    def _tips_in_trunk(self) -> set[str]:
        options = (f"--merged={self.trunk_tip}", "--format=%(objectname)")
        return set(git(self.root, "for-each-ref", *options, _LOCAL, _REMOTE).split())
