"""Where a project's checkouts are, and the commit that they stand at."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from curator.digest import digest
from curator.git import git
from curator.guard import redaction
from curator.memory.model import Kind, Memory, Status
from curator.memory.projects import Project
from curator.project import existing_folder, folders_at
from curator.recall import whereabouts
from curator.review.curator import Curator


class Position(NamedTuple):
    commit: str
    branch: str | None


Positions = dict[str | None, Position]


def of(curator: Curator, project: Project) -> list[Path]:
    """Those that are there and still this project's, the current folder's first."""
    return among(curator, project, filter(None, (existing_folder("."), *recorded(project))))


def recorded(project: Project) -> list[Path]:
    """The folders at its paths. Of those that fit a redacted path, only the one that was seen."""
    found = ((path, folder) for path in project.paths for folder in folders_at(path))
    return [f for path, f in found if str(f) == path or digest(f) in project.folders]


def among(curator: Curator, project: Project, folders: Iterable[Path]) -> list[Path]:
    """The roots of those of some folders that are this project's."""
    ids = (project.id, *project.former_ids)
    found = (whereabouts.find(curator.home, folder) for folder in folders)
    return list(dict.fromkeys(w.root for w in found if w.root and w.project_id in ids))


def with_worktrees(curator: Curator, project: Project) -> list[Path]:
    """Also those that memcurator has never been run in."""
    roots = of(curator, project)
    listings = (git(root, "worktree", "list", "--porcelain") or "" for root in roots)
    listed = (Path(path) for each in listings for path in re.findall(r"(?m)^worktree (.+)", each))
    return list(dict.fromkeys((*roots, *listed)))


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
