"""Names, finds and merges projects."""

from collections.abc import Sequence

from curator.errors import InputError, RefusedError
from curator.memory.model import Place, Status, wording
from curator.memory.projects import Project
from curator.memory.text import normalise
from curator.project import existing_folder, locate
from curator.review import admission, identity
from curator.review.curator import Curator, Snapshot
from curator.review.draft import Draft
from curator.words import either, shorten

_LONGEST_NAME = 100


def find(snapshot: Snapshot, reference: str) -> Project | None:
    """The known project that an id, a name or a folder refers to."""
    projects = snapshot.projects.values()
    by_id = snapshot.projects.get(identity.current_id(snapshot.projects, reference))
    found = [by_id] if by_id else [project for project in projects if project.is_called(reference)]
    if not found and (folder := existing_folder(reference)):
        return identity.recognise(projects, locate(folder))
    if not found and len(reference) >= 4:
        found = [project for project in projects if project.id.startswith(reference)]
    if len(found) > 1:
        options = either(f"{p.id} ({p.paths[0]})" if p.paths else p.id for p in found)
        raise RefusedError(f'Several projects match "{reference}". Give an id: {options}.')
    return found[0] if found else None


def require(snapshot: Snapshot, reference: str) -> Project:
    if project := find(snapshot, reference):
        return project
    raise RefusedError(f'No project is known as "{reference}". `memcurator projects` lists them.')


def enrol(curator: Curator, reference: str) -> Place:
    """Like `find`, but a folder or a name that is new becomes a project."""
    folder = existing_folder(reference)
    project = find(curator.store.read(), reference)
    if project and not (folder and project.is_provisional):
        return project.id
    checkout = locate(folder) if folder else None
    with curator.change() as draft:
        if checkout:
            return identity.enrol(draft, checkout)
        return identity.enrol_name(draft, _checked(curator, reference))


def here(snapshot: Snapshot) -> Place | None:
    """The project of the current folder, if it is a known one."""
    folder = existing_folder(".")
    project = identity.recognise(snapshot.projects.values(), locate(folder)) if folder else None
    return project.id if project else None


def from_root(paths: Sequence[str]) -> list[str]:
    """Paths that were given in the current folder, as seen from its project's root."""
    if not (paths and (folder := existing_folder("."))):
        return list(paths)
    checkout = locate(folder)
    return [checkout.relative(path, folder) for path in paths]


def link(curator: Curator) -> None:
    """Tie a project that is known only by name to the current folder, if it has that name."""
    projects = curator.store.read().projects.values()
    if any(project.is_provisional for project in projects) and (folder := existing_folder(".")):
        checkout = locate(folder)
        if (project := identity.recognise(projects, checkout)) and project.is_provisional:
            with curator.change() as draft:
                identity.enrol(draft, checkout)


def rename(curator: Curator, project: Project, name: str) -> None:
    with curator.change() as draft:
        known, name = _current(draft, project), _checked(curator, name)
        # Files that still give the old name must go on finding the project, unless the old name
        # was shared: telling two projects apart is then the point of the renaming.
        shared = sum(other.is_called(known.name) for other in draft.projects.values()) > 1
        former = {*known.former_names, *(() if shared else (known.name,))} - {name}
        draft.projects[known.id] = known.but(name=name, former_names=tuple(sorted(former)))


def mute(curator: Curator, project: Project, is_muted: bool) -> None:
    with curator.change() as draft:
        known = _current(draft, project)
        draft.projects[known.id] = known.but(muted=is_muted)


def merge(curator: Curator, source: Project, target: Project) -> int:
    """Move everything of `source` into `target`. Returns how many memories moved."""
    with curator.change() as draft:
        source, target = _current(draft, source), _current(draft, target)
        if source.id == target.id:
            raise RefusedError("Those are one project already.")
        gained = source.but(
            former_ids=(*source.former_ids, source.id),
            former_names=(*source.former_names, source.name),
        )
        joined = {
            name: tuple(dict.fromkeys((*mine, *getattr(gained, name))))
            for name, mine in target
            if isinstance(mine, tuple)
        }
        draft.projects[target.id] = target.but(**joined, team=source.team | target.team)
        del draft.projects[source.id]
        moved = [m.placed(target.id) for m in draft.memories.values() if m.place == source.id]
        draft.memories.update((memory.id, memory) for memory in moved)
        _archive_twins(draft, target.id)
        return len(moved)


def _archive_twins(draft: Draft, place: Place) -> None:
    kept = admission.index(draft.memories.values(), {place})
    draft.expire_automatically(
        memory
        for memory in draft.memories.values()
        if memory.place == place
        and memory.status in (Status.PENDING, Status.APPROVED)
        and kept[place, wording(memory.text)] is not memory
    )


def _current(draft: Draft, project: Project) -> Project:
    return draft.projects[identity.current_id(draft.projects, project.id)]


def _checked(curator: Curator, name: str) -> str:
    if not (name := shorten(normalise(name), _LONGEST_NAME)):
        raise InputError("A project's name cannot be empty.")
    return curator.mask(name)
