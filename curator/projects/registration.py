"""Decides which project a checkout or a name belongs to."""

from collections.abc import Collection, Mapping, MutableMapping
from pathlib import Path

from curator.base.hashing import digest
from curator.guard import redaction
from curator.memory.model import Place, Redaction, Scope
from curator.memory.text import normalise
from curator.projects import identity
from curator.projects.checkout import Checkout
from curator.projects.folders import folders_at
from curator.projects.project import Project


def project_of(projects: Collection[Project], checkout: Checkout) -> Project | None:
    """The known project that a checkout is of."""
    found = identity.identify([project.identity_keys for project in projects], checkout)
    return next((project for project in projects if project.id == found), None)


def register(
    projects: MutableMapping[str, Project], redactions: Collection[Redaction], checkout: Checkout
) -> Place:
    """The checkout's project, created or brought up to date."""
    project = project_of(projects.values(), checkout)
    if project is None:
        mark = checkout.remote or checkout.first_commit or checkout.main
        name = redaction.remove(normalise(checkout.name), redactions)
        project = Project(id=_free_id(projects, mark), name=name)
    root = redaction.remove(str(checkout.root), redactions)
    folders = (digest(checkout.main), digest(checkout.root))
    for other in list(projects.values()):
        if other.id != project.id and set(folders) & set(other.folders):  # It was replaced there.
            projects[other.id] = other.replace(
                paths=tuple(path for path in other.paths if path != root),
                folders=tuple(known for known in other.folders if known not in folders),
            )
    paths = [*filter(folders_at, project.paths), *([root] if root.isprintable() else ())]
    remotes = project.remotes
    if checkout.remote and digest(checkout.remote) not in remotes:
        remotes = (digest(checkout.remote),)
    projects[project.id] = project.replace(
        paths=tuple(dict.fromkeys(paths)),
        folders=_with(
            project.folders, *folders, checkout.fingerprint and digest(checkout.fingerprint)
        ),
        remotes=remotes,
        first_commits=_with(project.first_commits, checkout.first_commit),
    )
    return project.id


def register_name(projects: MutableMapping[str, Project], name: str) -> Place:
    """The one project of that name, or a provisional one. Unassigned if there are several."""
    if name.casefold() == Scope.GLOBAL:
        return Scope.GLOBAL
    known = projects.values()
    short = name.removesuffix(".git")
    named = [p for p in known if p.is_called(name)] or [p for p in known if p.is_called(short)]
    if named:
        return named[0].id if len(named) == 1 else Scope.UNASSIGNED
    project = Project(id=_free_id(projects, f"name:{name.casefold()}"), name=name)
    projects[project.id] = project
    return project.id


def project_holding(projects: Collection[Project], folder: Path) -> Project | None:
    """The project whose checkout held a folder that no longer exists."""
    for above in (folder, *folder.parents):
        there = (p for p in projects if digest(above) in p.folders or str(above) in p.paths)
        # Outside git a project is one folder, and that may well be the user's home.
        if found := next((p for p in there if above == folder or p.is_repository), None):
            return found
    return None


def current_id(projects: Mapping[str, Project], place: Place) -> Place:
    """Follow a project's id through merges."""
    return next((p.id for p in projects.values() if place in p.former_ids), place)


def _free_id(projects: Mapping[str, Project], mark: object) -> str:
    taken = {known for project in projects.values() for known in (project.id, *project.former_ids)}
    candidate = digest(mark)
    while candidate in taken:
        candidate = digest(candidate)
    return candidate


def _with(known: tuple[str, ...], *new: str | None) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*known, *filter(None, new))))
