"""Names, finds and merges projects."""

from collections.abc import Sequence

from curator.base.errors import InputError, RefusedError
from curator.base.words import either, shorten
from curator.memory.model import Place
from curator.memory.text import normalise
from curator.projects import registration
from curator.projects.checkout import Checkout, existing_folder
from curator.projects.project import Project
from curator.review import ingest
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.store.snapshot import Snapshot

_MAX_NAME_CHARACTERS = 100
_MIN_ID_PREFIX_CHARACTERS = 4


def find(snapshot: Snapshot, reference: str) -> Project | None:
    """The known project that an id, a name or a folder refers to."""
    by_id = snapshot.projects.get(registration.current_id(snapshot.projects, reference))
    if by_id:
        return by_id
    projects = snapshot.projects.values()
    matches = [project for project in projects if project.is_called(reference)]
    if not matches and (checkout := _checkout_at(snapshot, reference)):
        project = registration.project_of(projects, checkout)
        if project is None and checkout.git_error:
            raise checkout.git_error
        return project
    if not matches and len(reference) >= _MIN_ID_PREFIX_CHARACTERS:
        matches = [project for project in projects if project.id.startswith(reference)]
    if len(matches) > 1:
        options = either(map(_id_and_path, matches))
        raise RefusedError(f'Several projects match "{reference}". Give an id: {options}.')
    return matches[0] if matches else None


def require(snapshot: Snapshot, reference: str) -> Project:
    if project := find(snapshot, reference):
        return project
    raise RefusedError(f'No project is known as "{reference}". `memcurator projects` lists them.')


def register(curator: Curator, reference: str) -> Place:
    """Like `find`, but a folder or a name that is new becomes a project."""
    snapshot = curator.store.read()
    project = find(snapshot, reference)
    if project and project.is_called(reference) and not project.is_provisional:
        return project.id  # A name comes before a folder that happens to be called the same.
    if checkout := _checkout_at(snapshot, reference):
        return _register_checkout(curator, checkout)
    if project:
        return project.id
    with curator.change() as transaction:
        return registration.register_name(transaction.projects, _valid_name(curator, reference))


def current(snapshot: Snapshot) -> Place | None:
    """The project of the current folder, if it is a known one."""
    checkout = _checkout_at(snapshot, ".")
    if checkout is None:
        return None
    project = registration.project_of(snapshot.projects.values(), checkout)
    return project.id if project else None


def from_root(snapshot: Snapshot, paths: Sequence[str]) -> list[str]:
    """Paths that were given in the current folder, as seen from its project's root."""
    folder = existing_folder(".")
    if not paths or folder is None:
        return list(paths)
    checkout = registration.checkout_at(snapshot.projects.values(), folder)
    return [checkout.relative(path, folder) for path in paths]


def link_current_folder(curator: Curator) -> None:
    """Tie a project that is known only by name to the current folder, if it has that name."""
    snapshot = curator.store.read()
    projects = snapshot.projects.values()
    if not any(project.is_provisional for project in projects):
        return
    checkout = _checkout_at(snapshot, ".")
    if checkout is None:
        return
    project = registration.project_of(projects, checkout)
    if project and project.is_provisional:
        _register_checkout(curator, checkout)


def rename(curator: Curator, project: Project, name: str) -> None:
    with curator.change() as transaction:
        project = _latest(transaction, project)
        name = _valid_name(curator, name)
        # Files that still give the old name must go on finding the project, unless the old name
        # was shared: telling two projects apart is then the point of the renaming.
        former_names = set(project.former_names)
        if sum(other.is_called(project.name) for other in transaction.projects.values()) == 1:
            former_names.add(project.name)
        transaction.projects[project.id] = project.replace(
            name=name, former_names=tuple(sorted(former_names - {name}))
        )


def mute(curator: Curator, project: Project, is_muted: bool) -> None:
    with curator.change() as transaction:
        project = _latest(transaction, project)
        transaction.projects[project.id] = project.replace(muted=is_muted)


def merge(curator: Curator, source: Project, target: Project) -> int:
    """Move everything of `source` into `target`. Returns how many memories moved."""
    with curator.change() as transaction:
        source = _latest(transaction, source)
        target = _latest(transaction, target)
        if source.id == target.id:
            raise RefusedError("Those are one project already.")
        transaction.projects[target.id] = _merged(source, target)
        del transaction.projects[source.id]
        moved = [memory for memory in transaction.memories.values() if memory.place == source.id]
        for memory in moved:
            transaction.put(memory.placed(target.id))
        _archive_duplicates(transaction, target.id)
        return len(moved)


def _merged(source: Project, target: Project) -> Project:
    source = source.replace(
        former_ids=(*source.former_ids, source.id),
        former_names=(*source.former_names, source.name),
    )
    lists = {
        field: tuple(dict.fromkeys(values + getattr(source, field)))
        for field, values in target
        if isinstance(values, tuple)
    }
    return target.replace(**lists, team=source.team | target.team, has_split=False)


def _archive_duplicates(transaction: Transaction, place: Place) -> None:
    merged = transaction.snapshot()
    transaction.expire_automatically(
        memory
        for memory in transaction.memories.values()
        if memory.place == place
        and memory.status.is_live
        and ingest.find_same(merged, place, memory.text) is not memory
    )


def _checkout_at(snapshot: Snapshot, path: str) -> Checkout | None:
    folder = existing_folder(path)
    return registration.checkout_at(snapshot.projects.values(), folder) if folder else None


def _register_checkout(curator: Curator, checkout: Checkout) -> Place:
    with curator.change() as transaction:
        redactions = transaction.redactions.values()
        return registration.register(transaction.projects, redactions, checkout)


def _latest(transaction: Transaction, project: Project) -> Project:
    """The project as the transaction has it, which may be one that it was merged into."""
    return transaction.projects[registration.current_id(transaction.projects, project.id)]


def _id_and_path(project: Project) -> str:
    return f"{project.id} ({project.paths[0]})" if project.paths else project.id


def _valid_name(curator: Curator, name: str) -> str:
    name = shorten(normalise(name), _MAX_NAME_CHARACTERS)
    if not name:
        raise InputError("A project's name cannot be empty.")
    return curator.mask(name)
