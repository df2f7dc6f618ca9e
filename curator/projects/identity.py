"""Tells which known project a checkout belongs to. Review and the hooks both decide it here.

Shared history never joins two repositories, because forks and copies of a template share it too.
A checkout belongs to a project if it is a repository that the project has seen before, or if it
fetches from the same place. Where the evidence is unclear it belongs to none: two projects can be
merged, but memories that were served to the wrong project cannot be taken back.
"""

import os
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from curator.base.git import is_repository
from curator.base.hashing import digest
from curator.projects.checkout import Checkout, read_checkout
from curator.projects.keys import Clone, ProjectKeys

# Folders with these names usually hold many unrelated things.
_COLLECTION_NAMES = frozenset(
    """
    clients code desktop dev developer documents downloads dropbox git github onedrive projects
    repos repositories src temp tmp work workspace workspaces
    """.split()
)
# A folder with one of these is the top of a project.
_PROJECT_FILES = """
    .hg .jj .svn Cargo.toml Gemfile build.gradle composer.json go.mod package.json pom.xml
    pyproject.toml setup.py
    """.split()


class Sighting(NamedTuple):
    """The project in which a checkout was seen before."""

    project: ProjectKeys
    clone: Clone | None
    """None for a folder outside git, and for a project stored before clones were recorded."""

    def has_same_origin(self, checkout: Checkout) -> bool:
        if self.clone:
            return self.clone.origin == Clone.of(checkout).origin
        if checkout.remote:
            return digest(checkout.remote) in self.project.remotes
        may_be_merged = len(self.project.names) > 1
        return may_be_merged or not self.project.remotes


def identify(projects: Collection[ProjectKeys], checkout: Checkout) -> str | None:
    """The id of the checkout's project, trying the strongest evidence first."""
    if checkout.git_error:
        folder = digest(checkout.root)
        return next((project.id for project in projects if folder in project.folders), None)

    if checkout.source and last_sighting(projects, checkout.source):
        return identify(projects, checkout.source)

    sighting = last_sighting(projects, checkout)
    if sighting and sighting.has_same_origin(checkout):
        return sighting.project.id

    for project in projects:
        if _fetches_from_same_place(project, checkout) and not _has_left(project, checkout.address):
            return project.id

    if sighting and _keeps_project_after_change(sighting, checkout):
        return sighting.project.id

    for project in projects:
        is_provisional = not (project.folders or project.remotes or project.first_commits)
        if is_provisional and _has_name(project, checkout):
            return project.id
    return None


def last_sighting(projects: Collection[ProjectKeys], checkout: Checkout) -> Sighting | None:
    """Where this very repository or folder was seen before, as opposed to a clone or a copy."""
    today = Clone.of(checkout)
    recorded = [(project, clone) for project in projects for clone in project.clones]

    for project, clone in recorded:
        if today.fingerprint and today.fingerprint == clone.fingerprint:
            return Sighting(project, clone)

    for project, clone in recorded:
        # A restore from a backup changes the fingerprint. So does a new clone in the same folder.
        is_restored = today.folder == clone.folder and (
            today.created == clone.created or today.origin == clone.origin
        )
        is_on_another_disk = (
            today.created is not None
            and today.created == clone.created
            and not _is_in_place(project, clone)
        )
        if (is_restored or is_on_another_disk) and _shares_history(project, checkout):
            return Sighting(project, clone)

    for project in projects:
        if _was_in_same_folder(project, checkout):
            return Sighting(project, None)
    for project in projects:
        if _has_moved_without_fingerprint(project, checkout):
            return Sighting(project, None)
    return None


def _was_in_same_folder(project: ProjectKeys, checkout: Checkout) -> bool:
    """Whether it is a folder of the project for which no clone is recorded."""
    folder = digest(checkout.main)
    if folder not in project.folders or any(clone.folder == folder for clone in project.clones):
        return False
    if project.clones and checkout.main not in project.recorded_checkouts():
        return False  # The project has since moved out of this folder.
    return _shares_history(project, checkout)


def _has_moved_without_fingerprint(project: ProjectKeys, checkout: Checkout) -> bool:
    """For a project with no recorded fingerprint: whether its only checkout has turned up here."""
    if any(clone.fingerprint for clone in project.clones):
        return False
    if checkout.fingerprint and digest(checkout.fingerprint) in project.folders:
        return True  # Earlier versions kept it there, for a repository without a commit.
    if project.remotes or not project.first_commits or project.recorded_checkouts():
        return False
    if checkout.origin and not _has_name(project, checkout):
        return False
    return _shares_history(project, checkout)


def _fetches_from_same_place(project: ProjectKeys, checkout: Checkout) -> bool:
    if checkout.remote:
        return digest(checkout.remote) in project.remotes
    # The place is a local folder, which may have held another repository at the time.
    address = digest(checkout.address)
    is_known = any(clone.origin == address for clone in project.clones)
    if checkout.origin and address in project.folders:
        is_known = True  # It was cloned from one of the project's checkouts, which has since moved.
    return is_known and _shares_history(project, checkout)


def _has_left(project: ProjectKeys, address: str) -> bool:
    """Whether its checkouts have changed their origin since it was stored, and taken it along.

    The old address may be a template, whose next clone must not get this project's memories.
    """
    for sighting, checkout in _current_checkouts(project):
        if checkout.source and last_sighting([project], checkout.source):
            continue  # It goes wherever its source goes.
        if checkout.git_error or checkout.address == address or sighting.has_same_origin(checkout):
            return False
        return _keeps_project_after_change(sighting, checkout)
    return False


def _keeps_project_after_change(sighting: Sighting, checkout: Checkout) -> bool:
    """Whether a changed origin is the project's new address, and not the start of another one."""
    project = sighting.project
    had_no_origin = sighting.clone is None or sighting.clone.origin is None
    if had_no_origin and not project.remotes:
        return True
    if project.has_split:
        return False
    for _, other in _current_checkouts(project):
        if other.main != checkout.main and other.address != checkout.address:
            return False
    return True


def _current_checkouts(project: ProjectKeys) -> Iterator[tuple[Sighting, Checkout]]:
    """The project's repositories that are still where they were, as they are today."""
    for folder in filter(is_repository, project.recorded_checkouts()):
        checkout = read_checkout(folder)
        if checkout.git_error:
            yield Sighting(project, None), checkout
        elif sighting := last_sighting([project], checkout):
            yield sighting, checkout


def _is_in_place(project: ProjectKeys, clone: Clone) -> bool:
    """Whether the clone's folder is still there. Any may be, if it was seen through a worktree."""
    folders = {digest(folder) for folder in project.recorded_checkouts()}
    other_clones = {other.folder for other in project.clones if other != clone}
    return bool(folders - other_clones)


def _shares_history(project: ProjectKeys, checkout: Checkout) -> bool:
    return not project.first_commits or any(map(checkout.has_commit, project.first_commits))


def _has_name(project: ProjectKeys, checkout: Checkout) -> bool:
    return checkout.name.casefold() in map(str.casefold, project.names)


def widen_to_project(projects: Collection[ProjectKeys], checkout: Checkout) -> Checkout:
    """For a folder outside git, the known project's folder that it lies in, if there is one."""
    if is_repository(checkout.root):
        return checkout
    plain_folders = {
        folder for project in projects if not project.first_commits for folder in project.folders
    }
    for folder in (checkout.root, *checkout.root.parents):
        if digest(folder) in plain_folders:
            if folder != checkout.root and holds_its_subfolders(folder):
                return Checkout(folder, folder)
            break
        if any(os.path.lexists(folder / name) for name in _PROJECT_FILES):
            break
    return checkout


def holds_its_subfolders(folder: Path) -> bool:
    """Whether a folder outside git is one piece of work, and not a place where several are kept."""
    for place in (os.path.expanduser("~"), tempfile.gettempdir()):  # noqa: PTH111
        if Path(os.path.realpath(place)).is_relative_to(folder):
            return False
    if folder.name.casefold() in _COLLECTION_NAMES:
        return False
    return not any(folder.glob("*/.git"))
