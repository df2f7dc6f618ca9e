"""Names, finds and merges projects."""

from collections.abc import Sequence

from curator.base.errors import InputError, RefusedError
from curator.base.words import either, shorten
from curator.memory.model import Place, Status, wording
from curator.memory.text import normalise
from curator.projects import registration
from curator.projects.checkout import existing_folder, read_checkout
from curator.projects.project import Project
from curator.review import ingest
from curator.review.curator import Curator, Snapshot
from curator.review.transaction import Transaction

_LONGEST_NAME = 100


def find(snapshot: Snapshot, reference: str) -> Project | None:
    """The known project that an id, a name or a folder refers to."""
    projects = snapshot.projects.values()
    by_id = snapshot.projects.get(registration.current_id(snapshot.projects, reference))
    found = [by_id] if by_id else [project for project in projects if project.is_called(reference)]
    if not found and (folder := existing_folder(reference)):
        return registration.project_of(projects, read_checkout(folder))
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


def register(curator: Curator, reference: str) -> Place:
    """Like `find`, but a folder or a name that is new becomes a project."""
    folder = existing_folder(reference)
    project = find(curator.store.read(), reference)
    if project and not (folder and project.is_provisional):
        return project.id
    checkout = read_checkout(folder) if folder else None
    with curator.change() as transaction:
        if checkout:
            return registration.register(
                transaction.projects, transaction.redactions.values(), checkout
            )
        return registration.register_name(transaction.projects, _checked(curator, reference))


def current(snapshot: Snapshot) -> Place | None:
    """The project of the current folder, if it is a known one."""
    folder = existing_folder(".")
    project = (
        registration.project_of(snapshot.projects.values(), read_checkout(folder))
        if folder
        else None
    )
    return project.id if project else None


def from_root(paths: Sequence[str]) -> list[str]:
    """Paths that were given in the current folder, as seen from its project's root."""
    if not (paths and (folder := existing_folder("."))):
        return list(paths)
    checkout = read_checkout(folder)
    return [checkout.relative(path, folder) for path in paths]


def link_current_folder(curator: Curator) -> None:
    """Tie a project that is known only by name to the current folder, if it has that name."""
    projects = curator.store.read().projects.values()
    if any(project.is_provisional for project in projects) and (folder := existing_folder(".")):
        checkout = read_checkout(folder)
        if (project := registration.project_of(projects, checkout)) and project.is_provisional:
            with curator.change() as transaction:
                registration.register(
                    transaction.projects, transaction.redactions.values(), checkout
                )


def rename(curator: Curator, project: Project, name: str) -> None:
    with curator.change() as transaction:
        known, name = _current(transaction, project), _checked(curator, name)
        # Files that still give the old name must go on finding the project, unless the old name
        # was shared: telling two projects apart is then the point of the renaming.
        shared = sum(other.is_called(known.name) for other in transaction.projects.values()) > 1
        former = {*known.former_names, *(() if shared else (known.name,))} - {name}
        transaction.projects[known.id] = known.replace(
            name=name, former_names=tuple(sorted(former))
        )


def mute(curator: Curator, project: Project, is_muted: bool) -> None:
    with curator.change() as transaction:
        known = _current(transaction, project)
        transaction.projects[known.id] = known.replace(muted=is_muted)


def merge(curator: Curator, source: Project, target: Project) -> int:
    """Move everything of `source` into `target`. Returns how many memories moved."""
    with curator.change() as transaction:
        source, target = _current(transaction, source), _current(transaction, target)
        if source.id == target.id:
            raise RefusedError("Those are one project already.")
        gained = source.replace(
            former_ids=(*source.former_ids, source.id),
            former_names=(*source.former_names, source.name),
        )
        joined = {
            name: tuple(dict.fromkeys((*mine, *getattr(gained, name))))
            for name, mine in target
            if isinstance(mine, tuple)
        }
        transaction.projects[target.id] = target.replace(**joined, team=source.team | target.team)
        del transaction.projects[source.id]
        moved = [m.placed(target.id) for m in transaction.memories.values() if m.place == source.id]
        transaction.memories.update((memory.id, memory) for memory in moved)
        _archive_twins(transaction, target.id)
        return len(moved)


def _archive_twins(transaction: Transaction, place: Place) -> None:
    kept = ingest.by_wording(transaction.memories.values(), {place})
    transaction.expire_automatically(
        memory
        for memory in transaction.memories.values()
        if memory.place == place
        and memory.status in (Status.PENDING, Status.APPROVED)
        and kept[place, wording(memory.text)] is not memory
    )


def _current(transaction: Transaction, project: Project) -> Project:
    return transaction.projects[registration.current_id(transaction.projects, project.id)]


def _checked(curator: Curator, name: str) -> str:
    if not (name := shorten(normalise(name), _LONGEST_NAME)):
        raise InputError("A project's name cannot be empty.")
    return curator.mask(name)
