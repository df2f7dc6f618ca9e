"""A repository's branches: which line of work a memory is held against, and which have ended."""

import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator.base.git import git, git_or_none, is_repository
from curator.projects.location import TRUNKS

_FIELDS = "%(refname) %(objectname) %(symref) %(upstream) %(upstream:trackshort) %(HEAD)"
_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"


class Ref(NamedTuple):
    commit: str
    points_to: str
    upstream: str
    standing: str
    head: str


class Branches:
    def __init__(self, root: Path, listing: str) -> None:
        self.root, self.listing = root, listing
        rows = (line.split(" ", 5) for line in listing.splitlines())
        self._refs = {name: Ref(*fields) for name, *fields in rows}
        self._remote = {
            name.removeprefix(_REMOTE).partition("/")[2]: ref.commit
            for name, ref in self._refs.items()
            if name.startswith(_REMOTE)
        }

    @classmethod
    def of(cls, root: Path) -> "Branches | None":
        """Those with the latest commits come first. None outside git."""
        options = ("--sort=-committerdate", f"--format={_FIELDS}")
        if not is_repository(root):
            return None
        return cls(root, git(root, "for-each-ref", *options, _LOCAL, _REMOTE))

    @property
    def local(self) -> list[str]:
        return [name.removeprefix(_LOCAL) for name in self._refs if name.startswith(_LOCAL)]

    @cached_property
    def trunk(self) -> str | None:
        """The branch that others are merged into. Without a usual name, it is the oldest."""
        default = self._refs.get(f"{_REMOTE}origin/HEAD")
        named = default.points_to.removeprefix(f"{_REMOTE}origin/") if default else ""
        return next((name for name in (named, *TRUNKS, *self.local[::-1]) if self.tip(name)), None)

    def tip(self, branch: str) -> str | None:
        """Somebody who only ever fetches a branch is held to what they fetched."""
        if (ref := self._refs.get(_LOCAL + branch)) is None:
            return self._remote.get(branch)
        is_left_behind = ref.standing == "<" and ref.head != "*" and ref.upstream in self._refs
        return self._refs[ref.upstream].commit if is_left_behind else ref.commit

    def is_merged(self, branch: str) -> bool:
        """A new branch is all in the trunk too, so it must have had commits of its own."""
        if branch in (self.trunk, *TRUNKS):
            return False
        if self.tip(branch) not in self._in_trunk:
            return self._is_squashed(self.tip(branch), self.tip(self.trunk or ""))
        if branch not in self.local:
            return True
        moves = git(self.root, "log", "--walk-reflogs", "--format=%gs", _LOCAL + branch, "--")
        return not moves or any(move.startswith("commit") for move in moves.splitlines())

    def _is_squashed(self, tip: str | None, trunk: str | None) -> bool:
        """Whether the trunk has since had every file just as the branch leaves it."""

        def outcomes(*command: str) -> set[tuple[str, str]]:
            listed = git(self.root, *command, "--raw", "--no-abbrev", "--no-renames")
            return set(re.findall(r"(?m)^:\d+ \d+ \w+ (\w+) \w\t(.*)$", listed))

        if git_or_none(self.root, "merge-base", str(trunk), str(tip)) is None:
            return False
        own = outcomes("diff", f"{trunk}...{tip}")
        return bool(own) and own <= outcomes("log", "--format=", f"{tip}..{trunk}")

    @cached_property
    def _in_trunk(self) -> set[str]:
        merged = f"--merged={self.tip(self.trunk or '')}"
        listed = git(self.root, "for-each-ref", merged, "--format=%(objectname)", _LOCAL, _REMOTE)
        return set(listed.split())
