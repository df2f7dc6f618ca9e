"""Adds projects, and keeps what they are recognised by up to date."""

from collections.abc import Collection, Mapping, MutableMapping
from dataclasses import replace
from pathlib import Path

from curator.base.hashing import digest
from curator.guard import redaction
from curator.memory.model import Place, Redaction, Scope
from curator.memory.text import normalise
from curator.projects import identity
from curator.projects.checkout import Checkout, folders_at, read_checkout
from curator.projects.keys import Clone, ProjectKeys
from curator.projects.project import Project


def checkout_at(projects: Collection[Project], folder: Path) -> Checkout:
    """The checkout that holds a folder. Outside git, its root may be a known project's folder."""
    return identity.widen_to_project(_keys(projects), read_checkout(folder))


def project_of(projects: Collection[Project], checkout: Checkout) -> Project | None:
    """The known project that a checkout belongs to."""
    project_id = identity.identify(_keys(projects), checkout)
    return next((project for project in projects if project.id == project_id), None)


def register(
    projects: MutableMapping[str, Project], redactions: Collection[Redaction], checkout: Checkout
) -> Place:
    """The checkout's project, created or brought up to date.

    Unassigned if the repository is new to us and git cannot read it.
    """
    project = project_of(projects.values(), checkout)
    if checkout.git_error:
        return project.id if project else Scope.UNASSIGNED
    if project is None:
        project = Project(
            id=_free_id(projects, checkout.remote or checkout.early_commit or checkout.main),
            name=redaction.remove(normalise(checkout.name), redactions),
        )
    sighting = identity.last_sighting(_keys(projects.values()), checkout)
    path = redaction.remove(str(checkout.root), redactions)
    taken = {digest(key) for key in (checkout.main, checkout.root, checkout.remote) if key}
    for other in list(projects.values()):
        if other.id != project.id:
            projects[other.id] = _without_checkout(other, taken, path, sighting)
    projects[project.id] = _with_checkout(project, checkout, path, sighting)
    return project.id


def _with_checkout(
    project: Project, checkout: Checkout, path: str, sighting: identity.Sighting | None
) -> Project:
    if sighting and sighting.project.id != project.id:
        sighting = None
    paths = [known for known in project.paths if folders_at(known)]
    if path.isprintable():
        paths.append(path)

    remotes = project.remotes
    if checkout.remote and digest(checkout.remote) not in remotes:
        remotes = (digest(checkout.remote),)
    elif sighting and not checkout.remote and not sighting.has_same_origin(checkout):
        remotes = ()

    first_commits = project.first_commits
    is_recorded = sighting is not None and sighting.clone is not None
    if checkout.early_commit and not (is_recorded and first_commits):
        first_commits = _distinct(*first_commits, checkout.early_commit)

    clones = project.clones
    today = Clone.of(checkout)
    if (checkout.commit or checkout.branch) and today not in clones:
        previous = sighting.clone if sighting else None
        others = [clone for clone in clones if clone != previous and clone.folder != today.folder]
        clones = (*others, today)

    return project.replace(
        paths=_distinct(*paths),
        folders=_distinct(*project.folders, digest(checkout.main), digest(checkout.root)),
        remotes=remotes,
        first_commits=first_commits,
        clones=clones,
    )


def _without_checkout(
    project: Project, taken: set[str], path: str, sighting: identity.Sighting | None
) -> Project:
    """Another project, without the checkout. `taken` has the digests of its folders and remote."""
    has_left = sighting is not None and sighting.project.id == project.id
    if not has_left and taken.isdisjoint(project.folders + project.remotes):
        return project
    remaining = [clone for clone in project.clones if sighting is None or clone != sighting.clone]
    # A repository that was in this folder before may have been moved, and turn up again.
    clones = [
        replace(clone, folder=None) if clone.folder in taken else clone for clone in remaining
    ]
    return project.replace(
        paths=tuple(known for known in project.paths if known != path),
        folders=tuple(folder for folder in project.folders if folder not in taken),
        remotes=tuple(remote for remote in project.remotes if remote not in taken),
        clones=tuple(clones),
        has_split=project.has_split or has_left,
    )


def register_name(projects: MutableMapping[str, Project], name: str) -> Place:
    """The one project of that name, or a provisional one. Unassigned if there are several."""
    if name.casefold() == Scope.GLOBAL:
        return Scope.GLOBAL
    for spelling in (name, name.removesuffix(".git")):
        named = [project for project in projects.values() if project.is_called(spelling)]
        if named:
            return named[0].id if len(named) == 1 else Scope.UNASSIGNED
    project = Project(id=_free_id(projects, f"name:{name.casefold()}"), name=name)
    projects[project.id] = project
    return project.id


def project_holding(projects: Collection[Project], folder: Path) -> Project | None:
    """The project whose checkout held a folder that no longer exists."""
    for above in (folder, *folder.parents):
        for project in projects:
            if digest(above) not in project.folders and str(above) not in project.paths:
                continue
            if above == folder or project.is_repository or identity.holds_its_subfolders(above):
                return project
    return None


def project_of_lost_folder(
    projects: Collection[Project], folder: Path, name: str
) -> Project | None:
    """For a folder that no longer exists: the project that held it, or else one of this name."""
    named = (project for project in projects if project.is_called(name))
    return project_holding(projects, folder) or next(named, None)


def current_id(projects: Mapping[str, Project], place: Place) -> Place:
    """Follow a project's id through merges."""
    return next((project.id for project in projects.values() if place in project.former_ids), place)


def _free_id(projects: Mapping[str, Project], seed: object) -> str:
    taken = {known for project in projects.values() for known in (project.id, *project.former_ids)}
    candidate = digest(seed)
    while candidate in taken:
        candidate = digest(candidate)
    return candidate


def _keys(projects: Collection[Project]) -> list[ProjectKeys]:
    return [project.identity_keys for project in projects]


def _distinct(*values: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(values))
