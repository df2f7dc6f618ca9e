"""The `.memcurator/` folder of a repository: its files, and who last changed each."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator.base import user_files
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.base.git import FATAL, SAID_NO, git, git_or_none, head_commit, is_repository
from curator.base.user_files import Rewrite
from curator.memory.model import MAX_MEMORY_BYTES, Memory
from curator.memory.proposal import Proposal
from curator.memory.text import normalise
from curator.projects.project import TEAM_FOLDER
from curator.team import shared_file

UNUSABLE = "unusable"


class LastCommit(NamedTuple):
    commit: str
    author: str
    date: datetime


class TeamFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.path = root / TEAM_FOLDER

    def names(self) -> list[str]:
        """The shared files. Links are skipped, as they could lead to the user's other files."""
        if self.path.is_symlink():
            return []
        paths = self.path.glob("*.md")
        names = [path.name for path in paths if path.is_file() and not path.is_symlink()]
        return sorted(name for name in names if name.lower() != "readme.md" and name.isprintable())

    def read_all(self, now: datetime) -> tuple[dict[str, Proposal], list[tuple[Path, str]]]:
        """What each file says, and why the others cannot be read."""
        found = {}
        unreadable = []
        for name in self.names():
            try:
                found[name] = self.read(name, now)
            except InputError as error:
                unreadable.append((self.path / name, str(error)))
        return found, unreadable

    def read(self, name: str, now: datetime) -> Proposal:
        content = user_files.read(self.path / name).content or b""
        if len(content) > 4 * MAX_MEMORY_BYTES:
            raise InputError(f"is past the limit of {MAX_MEMORY_BYTES // 1024} KB")
        return shared_file.parse(decode(content), name, now)

    def version_of(self, name: str, now: datetime) -> str | None:
        """The digest of what a file says. None if it is missing, UNUSABLE if unreadable."""
        if self.path.is_symlink() or (self.path / name).is_symlink():
            return UNUSABLE
        if not (self.path / name).exists():
            return None
        try:
            return shared_file.version(self.read(name, now))
        except InputError:
            return UNUSABLE

    def rewrite(self, name: str, memory: Memory | None) -> Rewrite:
        """The change that makes a file say what the memory does, or with None deletes it."""
        file = user_files.read(self.path / name)
        return Rewrite(file, shared_file.render(memory, file.text) if memory else None)

    @cached_property
    def last_commits(self) -> dict[str, LastCommit]:
        """The last commit that changed or deleted each file, by the file's name."""
        if not head_commit(self.root):
            return {}
        command = ("-c", "core.quotePath=false", "log", "--no-show-signature", "--name-only")
        options = ("--format=%x01%H %at %aN", "--no-renames", "--diff-merges=combined")
        newest_first = list(_parse_log(git(self.root, *command, *options, "--", TEAM_FOLDER)))
        return dict(reversed(newest_first))

    @cached_property
    def uncommitted(self) -> set[str]:
        if not is_repository(self.root):
            return set()
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
        listed = git(self.root, "status", *options, "--", TEAM_FOLDER)
        return {line.rpartition("/")[2] for line in listed.split("\0")}

    def is_ancestor(self, commit: str, descendant: str) -> bool:
        """False too if this clone lacks either commit."""
        question = ("merge-base", "--is-ancestor", commit, descendant)
        return git_or_none(self.root, *question, no=(SAID_NO, FATAL)) is not None


def _parse_log(log: str) -> Iterator[tuple[str, LastCommit]]:
    for record in log.split("\x01")[1:]:
        heading, *paths = record.split("\n")
        commit, seconds, author = heading.split(" ", 2)
        date = datetime.fromtimestamp(int(seconds or 0), UTC)
        last_commit = LastCommit(commit, normalise(author), date)
        for path in paths:
            if path:
                yield path.removeprefix(f"{TEAM_FOLDER}/"), last_commit
