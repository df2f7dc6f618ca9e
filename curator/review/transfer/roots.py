"""Finds the checkout that each export is in, after a move or a redaction of its path."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from curator.errors import InputError
from curator.guard import redaction
from curator.home import abbreviate
from curator.memory.projects import Export, Project
from curator.project import birthmark
from curator.publish.targets import TARGETS
from curator.publish.targets.target import Request
from curator.review import checkouts
from curator.review.curator import Curator
from curator.review.draft import Draft
from curator.user_files import UserFile


def located(curator: Curator, project: Project) -> tuple[Export, ...]:
    """A project's exports, each with the root that its checkout has today, if that is found."""
    return tuple(_located(curator, project, export) for export in project.exports)


def is_in_reach(curator: Curator, project: Project, export: Export) -> bool:
    """Whether its root is there, and still a checkout of the project."""
    root = Path(export.root)
    return root.is_dir() and bool(checkouts.among(curator, project, [root]))


def _located(curator: Curator, project: Project, export: Export) -> Export:
    if is_in_reach(curator, project, export):
        return export.but(birthmark=birthmark(Path(export.root)))
    # Another clone may have the same block, committed. Nobody has asked us to write there.
    candidates = checkouts.of(curator, project) if export.birthmark else ()
    same = (each for each in candidates if birthmark(each) == export.birthmark)
    return export.but(root=str(next(same, export.root)))


def keep(draft: Draft, project: Project, running: Iterable[Export]) -> None:
    """Record a project's exports. Not even a path may hold what was redacted."""
    redactions = draft.redactions.values()
    stored = tuple(each.but(root=redaction.remove(each.root, redactions)) for each in running)
    if stored != project.exports:
        draft.projects[project.id] = project.but(exports=stored)


def files_in(root: Path, export: Export) -> list[UserFile]:
    """The files that an export would have in some checkout."""
    with suppress(InputError):
        return [
            part.file for part in TARGETS[export.target](Request(export.but(root=str(root)), ()))
        ]
    return []


def follow_moves(curator: Curator, draft: Draft, project: Project) -> tuple[Export, ...]:
    """Like `located`, but what is found is recorded, and a move is told of."""
    running = located(curator, project)
    keep(draft, project, running)
    for before, after in zip(project.exports, draft.projects[project.id].exports, strict=True):
        if before.root != after.root:
            where = abbreviate(after.root)
            draft.notices.append(f"The export {after.target} has followed its checkout to {where}.")
    return running
