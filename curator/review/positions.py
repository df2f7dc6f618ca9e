"""The commit and branch that a project is at, which an approval records."""

from collections.abc import Iterable
from typing import NamedTuple

from curator.base import log
from curator.base.errors import GitError
from curator.base.git import head_commit
from curator.guard import redaction
from curator.memory.model import Kind, Memory, Status
from curator.projects.folders import checkouts_of
from curator.projects.location import locate
from curator.review.curator import Curator


class Position(NamedTuple):
    commit: str
    branch: str | None


Positions = dict[str | None, Position]


def current_positions(curator: Curator, places: Iterable[str | None]) -> Positions:
    """Where each project stands today. Call it before the store is locked, as it runs git."""
    snapshot = curator.store.read()
    positions = Positions()
    for place in set(places):
        project = snapshot.projects.get(place) if place else None
        if project is None:
            continue
        with log.ignoring(GitError, because="a verdict must not depend on git"):
            roots = checkouts_of(curator.home, project)
            commit = head_commit(roots[0]) if roots else None
            if commit:
                branch = locate(curator.home, roots[0]).branch
                if branch:
                    branch = redaction.remove(branch, snapshot.redactions.values())
                positions[project.id] = Position(commit, branch)
    return positions


def with_position(memory: Memory, positions: Positions) -> Memory:
    """An approved memory with the commit at which the user approved it.

    A progress note keeps its own commit, which says how far the work had come.
    """
    position = positions.get(memory.project_id)
    if position is None or memory.status is not Status.APPROVED:
        return memory
    if memory.kind is not Kind.PROGRESS:
        return memory.replace(commit=position.commit, branch=position.branch)
    if not memory.commit and memory.branch in (None, position.branch):
        return memory.replace(commit=position.commit)
    return memory
