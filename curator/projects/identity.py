"""Tells which known project a checkout is of. Review and the hooks decide this in the same way."""

from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.base.hashing import digest
from curator.projects.checkout import Checkout


class ProjectKeys(NamedTuple):
    """What a project is known by. Folders and remotes are digests."""

    id: str
    names: Sequence[str]
    paths: Sequence[str]
    folders: Sequence[str]
    remotes: Sequence[str]
    first_commits: Sequence[str]


def identify(projects: Collection[ProjectKeys], checkout: Checkout) -> str | None:
    """The id of the checkout's project, trying the strongest evidence first."""
    remote = digest(checkout.remote) if checkout.remote else None

    def is_here(project: ProjectKeys) -> bool:
        if digest(checkout.main) not in project.folders:
            return False
        if remote and project.remotes and remote not in project.remotes:
            # A renamed remote, unless another checkout may still follow the old one.
            clones = (Path(path) for path in project.paths if Path(path, ".git").is_dir())
            return set(clones) <= {checkout.main} and shares_history(project)
        # Another repository may have been put in the same folder. An amended one keeps its objects.
        commits = project.first_commits
        return (
            not commits
            or checkout.first_commit in commits
            or any(map(checkout.has_commit, commits))
        )

    def shares_history(project: ProjectKeys) -> bool:
        return checkout.first_commit in project.first_commits

    def waits_for_it(project: ProjectKeys) -> bool:
        is_provisional = not (project.folders or project.remotes or project.first_commits)
        return is_provisional and checkout.name.casefold() in map(str.casefold, project.names)

    tests: tuple[Callable[[ProjectKeys], bool], ...] = (
        lambda project: remote in project.remotes,
        is_here,
        lambda project: (
            bool(checkout.fingerprint) and digest(checkout.fingerprint) in project.folders
        ),
        lambda project: shares_history(project) and not project.remotes,
        lambda project: shares_history(project) and not remote,
        waits_for_it,
    )
    return next((project.id for test in tests for project in projects if test(project)), None)
