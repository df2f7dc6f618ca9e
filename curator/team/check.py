"""Checks a team's files against what is checked out, with no home, as in CI."""

import re
from pathlib import Path
from typing import NamedTuple

from curator.checks import repository
from curator.guard.guard import Guard
from curator.memory import dates
from curator.memory.model import Memory, Status
from curator.memory.proposal import Proposal
from curator.team.folder import LastCommit, TeamFolder


class Result(NamedTuple):
    checked: int
    doubted: list[Memory]
    unreadable: list[tuple[Path, str]]
    had_history: bool


def check_shared_files(root: Path) -> Result:
    folder = TeamFolder(root)
    present, unreadable = folder.read_all(dates.now())
    shared = [
        _as_memory(name, proposal, folder.last_commits.get(name))
        for name, proposal in present.items()
    ]
    found = repository.examine_head(root, shared)
    examined = (memory.replace(concerns=tuple(found.concerns[memory.id])) for memory, _ in shared)
    guard = Guard(cache=None)  # CI logs are widely read.
    doubted = [guard.screen_memory(memory, ()) for memory in examined if memory.doubts]
    unreadable = [(path, guard.mask(why)) for path, why in unreadable]
    return Result(len(shared), doubted, unreadable, found.has_whole_history)


def _as_memory(
    name: str, proposal: Proposal, last_commit: LastCommit | None
) -> tuple[Memory, str | None]:
    """A shared file as an approved memory, and the commit that last changed the file."""
    now = dates.now()
    memory = Memory(
        id=_id_for(name),
        kind=proposal.kind,
        status=Status.APPROVED,
        commit=proposal.commit,
        text=proposal.text,
        files=proposal.files,
        tags=proposal.tags,
        created_at=last_commit.date if last_commit else now,
        received_at=now,
        source=proposal.source.replace(speaker=last_commit.author if last_commit else None),
    )
    return memory, last_commit.commit if last_commit else None


def _id_for(file_name: str) -> str:
    """The file's stem, in hexadecimal if it would not be a valid id."""
    stem = file_name.removesuffix(".md")
    if re.fullmatch(r"[A-Za-z0-9][\w-]*", stem, re.ASCII):
        return stem
    return stem.encode().hex() or "0"
