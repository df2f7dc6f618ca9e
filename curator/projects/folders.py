"""Finds the folders in which a project is checked out."""

import re
from collections.abc import Iterable
from pathlib import Path

from curator.base.errors import RefusedError
from curator.base.git import git, is_repository
from curator.base.home import Home
from curator.projects.checkout import existing_folder
from curator.projects.location import locate
from curator.projects.project import Project


def checkouts_of(home: Home, project: Project) -> list[Path]:
    """The roots of the project's checkouts that still exist, the current folder's first."""
    folders = recorded_checkouts(project)
    if current := existing_folder("."):
        folders.insert(0, current)
    return checkouts_among(home, project, folders)


def require_checkout(home: Home, project: Project) -> Path:
    """The first of `checkouts_of`, for a command that cannot do without one."""
    roots = checkouts_of(home, project)
    if not roots:
        raise RefusedError(f"No checkout of {project.name} was found. Run this in one.")
    return roots[0]


def checkouts_among(home: Home, project: Project, folders: Iterable[Path]) -> list[Path]:
    """The checkout roots of those folders that belong to the project."""
    ids = (project.id, *project.former_ids)
    roots = []
    for folder in folders:
        location = locate(home, folder)
        if location.root and location.project_id in ids and location.root not in roots:
            roots.append(location.root)
    return roots


def checkouts_and_worktrees(home: Home, project: Project) -> list[Path]:
    """The project's checkouts, and the worktrees of these that memcurator has never been run in."""
    checkouts = checkouts_of(home, project)
    worktrees: list[Path] = []
    for root in filter(is_repository, checkouts):
        listing = git(root, "worktree", "list", "--porcelain")
        worktrees += map(Path, re.findall(r"(?m)^worktree (.+)", listing))
    return list(dict.fromkeys(checkouts + worktrees))


def recorded_checkouts(project: Project) -> list[Path]:
    """The folders at the project's stored paths, whatever they hold today."""
    return project.identity_keys.recorded_checkouts()
