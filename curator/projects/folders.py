"""Finds the folders in which a project is checked out."""

import re
from collections.abc import Iterable
from pathlib import Path

from curator.base.git import git, is_repository
from curator.base.hashing import digest
from curator.projects.checkout import existing_folder, folders_at
from curator.projects.location import locate
from curator.projects.project import Project
from curator.review.curator import Curator


def checkouts_of(curator: Curator, project: Project) -> list[Path]:
    """Those that are there and still this project's, the current folder's first."""
    return checkouts_among(
        curator, project, filter(None, (existing_folder("."), *recorded_checkouts(project)))
    )


def recorded_checkouts(project: Project) -> list[Path]:
    """The folders at its paths. Of those that fit a redacted path, only the one that was seen."""
    found = ((path, folder) for path in project.paths for folder in folders_at(path))
    return [f for path, f in found if str(f) == path or digest(f) in project.folders]


def checkouts_among(curator: Curator, project: Project, folders: Iterable[Path]) -> list[Path]:
    """The roots of those of some folders that are this project's."""
    ids = (project.id, *project.former_ids)
    found = (locate(curator.home, folder) for folder in folders)
    return list(dict.fromkeys(w.root for w in found if w.root and w.project_id in ids))


def checkouts_and_worktrees(curator: Curator, project: Project) -> list[Path]:
    """Also those that memcurator has never been run in."""
    roots = checkouts_of(curator, project)
    listings = (
        git(root, "worktree", "list", "--porcelain") for root in roots if is_repository(root)
    )
    listed = (Path(path) for each in listings for path in re.findall(r"(?m)^worktree (.+)", each))
    return list(dict.fromkeys((*roots, *listed)))
