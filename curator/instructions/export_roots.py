"""Finds the checkout that each export is in, after a move or a redaction of its path."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from curator.base.errors import InputError
from curator.base.home import abbreviate
from curator.base.user_files import UserFile
from curator.formats.export_target import ExportRequest
from curator.guard import redaction
from curator.instructions import targets
from curator.projects.checkout import checkout_fingerprint
from curator.projects.folders import checkouts_among, checkouts_of
from curator.projects.project import Export, Project
from curator.review.curator import Curator
from curator.review.transaction import Transaction


def current_exports(curator: Curator, project: Project) -> tuple[Export, ...]:
    """A project's exports, each with the root that its checkout has today, if that is found."""
    return tuple(_located(curator, project, export) for export in project.exports)


def is_in_reach(curator: Curator, project: Project, export: Export) -> bool:
    """Whether its root is there, and still a checkout of the project."""
    root = Path(export.root)
    return root.is_dir() and bool(checkouts_among(curator.home, project, [root]))


def _located(curator: Curator, project: Project, export: Export) -> Export:
    if is_in_reach(curator, project, export):
        return export.replace(birthmark=checkout_fingerprint(Path(export.root)))
    # Another clone may have the same block, committed. Nobody has asked us to write there.
    candidates = checkouts_of(curator.home, project) if export.birthmark else ()
    same = (each for each in candidates if checkout_fingerprint(each) == export.birthmark)
    return export.replace(root=str(next(same, export.root)))


def record(transaction: Transaction, project: Project, running: Iterable[Export]) -> None:
    """Record a project's exports. Not even a path may hold what was redacted."""
    redactions = transaction.redactions.values()
    stored = tuple(each.replace(root=redaction.remove(each.root, redactions)) for each in running)
    if stored != project.exports:
        transaction.projects[project.id] = project.replace(exports=stored)


def files_in(root: Path, export: Export) -> list[UserFile]:
    """The files that an export would have in some checkout."""
    with suppress(InputError):
        return [
            part.file
            for part in targets.files_of(ExportRequest(export.replace(root=str(root)), ()))
        ]
    return []


def follow_moves(
    curator: Curator, transaction: Transaction, project: Project
) -> tuple[Export, ...]:
    """Like `located`, but what is found is recorded, and a move is told of."""
    running = current_exports(curator, project)
    record(transaction, project, running)
    for before, after in zip(
        project.exports, transaction.projects[project.id].exports, strict=True
    ):
        if before.root != after.root:
            where = abbreviate(after.root)
            transaction.notices.append(
                f"The export {after.target} has followed its checkout to {where}."
            )
    return running
