"""Tells which known project a checkout is of. Review and the hooks decide this in the same way."""

import json
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from curator.base import files
from curator.base.errors import InputError
from curator.base.hashing import digest
from curator.projects.checkout import Checkout

_KEYS_VERSION = 1


class ProjectKeys(NamedTuple):
    """What a project is known by. Folders and remotes are digests."""

    id: str
    names: Sequence[str]
    paths: Sequence[str]
    folders: Sequence[str]
    remotes: Sequence[str]
    first_commits: Sequence[str]


def read_project_keys(path: Path) -> list[ProjectKeys]:
    """The keys that were published for the hooks. A missing file has none."""
    content = files.read_if_present(path)
    if content is None:
        return []
    damaged = InputError(f"{path} is damaged. `memcurator sync` repairs it.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise damaged from None
    match document:
        case {"version": int(version)} if version > _KEYS_VERSION:
            raise InputError(f"{path} was written by a newer memcurator.")
        case {"version": int(), "projects": list(entries)} if all(map(_is_well_formed, entries)):
            return [_as_keys(entry) for entry in entries]
    raise damaged


def _is_well_formed(entry: object) -> bool:
    if not (isinstance(entry, dict) and isinstance(entry.get("id"), str)):
        return False
    for name in ProjectKeys._fields[1:]:
        values = entry.get(name, [])
        if not (isinstance(values, list) and all(isinstance(value, str) for value in values)):
            return False
    return True


def _as_keys(entry: dict[str, Any]) -> ProjectKeys:
    return ProjectKeys(entry["id"], *(entry.get(name, ()) for name in ProjectKeys._fields[1:]))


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
