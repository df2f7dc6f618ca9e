"""Reads the memories that a team keeps in a repository, and asks git who last touched each."""

from collections.abc import Iterator
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from curator import marked, user_files
from curator.decoding import decode
from curator.errors import InputError
from curator.git import git
from curator.intake import front_matter, shapes
from curator.memory.model import MAX_MEMORY_BYTES, Source
from curator.memory.projects import TEAM_FOLDER
from curator.memory.proposal import Proposal
from curator.memory.text import normalise


class Touch(NamedTuple):
    commit: str
    author: str
    date: datetime


class TeamFolder:
    def __init__(self, root: Path) -> None:
        self.root, self.path = root, root / TEAM_FOLDER

    def names(self) -> list[str]:
        """No link is followed: a repository must not have us read the user's other files."""
        paths = () if self.path.is_symlink() else self.path.glob("*.md")
        plain = (path for path in paths if path.is_file() and not path.is_symlink())
        return sorted(
            p.name for p in plain if p.name.lower() != "readme.md" and p.name.isprintable()
        )

    def read_all(self, now: datetime) -> tuple[dict[str, Proposal], list[tuple[Path, str]]]:
        """What each file says, and why the others cannot be read."""
        found, unreadable = {}, []
        for name in self.names():
            try:
                found[name] = self.read(name, now)
            except InputError as error:
                unreadable.append((self.path / name, str(error)))
        return found, unreadable

    def read(self, name: str, now: datetime) -> Proposal:
        """Only what a memory says is taken from the file, not where it applies or came from."""
        content = user_files.read(self.path / name).content or b""
        if len(content) > 4 * MAX_MEMORY_BYTES:
            raise InputError(f"is past the limit of {MAX_MEMORY_BYTES // 1024} KB")
        if marked.has_conflict(text := decode(content)):
            raise InputError("has a merge conflict")
        fields, body = front_matter.split(text)
        if not body.strip():
            raise InputError("has no text")
        (said, *_) = shapes.proposals({**fields, "text": body}, name, now)
        kept = ("text", "kind", "files", "tags", "expiry", "commit")
        source = Source(origin=f"{TEAM_FOLDER}/{name}")
        return Proposal(**{field: getattr(said, field) for field in kept}, source=source)

    @cached_property
    def touches(self) -> dict[str, Touch]:
        """The last commit that changed or deleted each file."""
        options = (
            "--format=%x01%H %at %aN",
            "--name-only",
            "--no-renames",
            "--diff-merges=combined",
        )
        log = git(
            self.root,
            "-c",
            "core.quotePath=false",
            "log",
            "--no-show-signature",
            *options,
            "--",
            TEAM_FOLDER,
        )
        return dict(reversed(list(_touches(log or ""))))

    @cached_property
    def uncommitted(self) -> set[str]:
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all")
        listed = git(self.root, "status", *options, "--", TEAM_FOLDER) or ""
        return {line.rpartition("/")[2] for line in listed.split("\0")}

    def is_known_at(self, commit: str, later: str | None) -> bool:
        """Whether `later` has this commit, so that it shows an older branch and no new change."""
        return (
            bool(later)
            and git(self.root, "merge-base", "--is-ancestor", commit, later or "") is not None
        )


def _touches(log: str) -> Iterator[tuple[str, Touch]]:
    for record in log.split("\x01")[1:]:
        heading, *paths = record.split("\n")
        commit, seconds, author = heading.split(" ", 2)
        touch = Touch(commit, normalise(author), datetime.fromtimestamp(int(seconds or 0), UTC))
        yield from ((path.removeprefix(f"{TEAM_FOLDER}/"), touch) for path in paths if path)
