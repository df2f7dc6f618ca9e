"""Where a project's checkouts are, and the commit that they stand at."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from curator.git import git
from curator.guard import redaction
from curator.memory.model import Kind, Memory, Status
from curator.memory.projects import Project
from curator.project import existing_folder
from curator.recall import whereabouts
from curator.review.curator import Curator


class Position(NamedTuple):
    commit: str
    branch: str | None


Positions = dict[str | None, Position]


def of(curator: Curator, project: Project) -> list[Path]:
    """Those that are there and still this project's, the current folder's first."""
    folders = filter(None, (existing_folder("."), *map(Path, project.paths)))
    found = (whereabouts.find(curator.home, folder) for folder in folders if folder.is_dir())
    return list(dict.fromkeys(w.root for w in found if w.root and w.project_id == project.id))


def positions(curator: Curator, places: Iterable[str | None]) -> Positions:
    """Where each project stands today. Call it before the store is locked, as it runs git."""
    known, found = curator.store.read().projects, Positions()
    for project in filter(None, (known.get(place or "") for place in set(places))):
        for root in of(curator, project)[:1]:
            if answer := git(root, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD", "--"):
                commit, name, *_ = answer.split("\n")
                branch = name.removeprefix("refs/heads/") if name != "HEAD" else None
                redactions = curator.store.read().redactions.values()
                found[project.id] = Position(
                    commit, branch and redaction.remove(branch, redactions)
                )
    return found


def stamped(memory: Memory, today: Positions) -> Memory:
    """An approved memory with the commit at which the user vouched for it.

    A progress note keeps its own, which says how far the work had come.
    """
    position = today.get(memory.project_id)
    if position is None or memory.status is not Status.APPROVED:
        return memory
    if memory.kind is Kind.PROGRESS:
        is_its_branch = memory.branch in (None, position.branch)
        return memory.but(commit=memory.commit or (position.commit if is_its_branch else None))
    return memory.but(commit=position.commit, branch=position.branch)
