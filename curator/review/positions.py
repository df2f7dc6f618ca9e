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
    known, found = curator.store.read().projects, Positions()
    for project in filter(None, (known.get(place or "") for place in set(places))):
        for root in checkouts_of(curator.home, project)[:1]:
            with log.ignoring(GitError, because="a verdict must not depend on git"):
                if commit := head_commit(root):
                    branch = locate(curator.home, root).branch
                    redactions = curator.store.read().redactions.values()
                    found[project.id] = Position(
                        commit, branch and redaction.remove(branch, redactions)
                    )
    return found


def with_position(memory: Memory, today: Positions) -> Memory:
    """An approved memory with the commit at which the user vouched for it.

    A progress note keeps its own, which says how far the work had come.
    """
    position = today.get(memory.project_id)
    if position is None or memory.status is not Status.APPROVED:
        return memory
    if memory.kind is Kind.PROGRESS:
        is_its_branch = memory.branch in (None, position.branch)
        return memory.replace(commit=memory.commit or (position.commit if is_its_branch else None))
    return memory.replace(commit=position.commit, branch=position.branch)
