"""Keeps what we were asked to write in repositories current: exports, and shared memories.

It is planned before a change is committed, to store hand edits with it, and written after.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curator.base.errors import CuratorError
from curator.base.home import abbreviate
from curator.base.user_files import Rewrite, UserFile
from curator.base.words import count
from curator.formats import managed_block
from curator.instructions import export_plan, export_roots, hand_edits
from curator.projects.project import Export, Project
from curator.review import ingest
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.team import sharing


class Write(NamedTuple):
    root: Path
    rewrite: Rewrite


def plan(curator: Curator, transaction: Transaction) -> list[Write]:
    """A file that cannot be kept current is told of, and stops no verdict."""
    writes: list[Write] = []
    for project in list(transaction.projects.values()):
        running = (
            ()
            if transaction.is_exporting
            else export_roots.follow_moves(curator, transaction, project)
        )
        for export in running:
            try:
                writes += _exported(curator, transaction, project.replace(exports=running), export)
            except CuratorError as error:
                transaction.notices.append(f"The export {export.target} is out of date. {error}")
        if project.team:
            shared = sharing.follow(curator, transaction, transaction.projects[project.id])
            writes += (Write(*pair) for pair in shared)
    return writes


def write(writes: list[Write]) -> Iterator[str]:
    """Yields what went wrong."""
    for root, rewrite in writes:
        try:
            rewrite.apply(root)
        except CuratorError as error:
            yield f"{error} Your change is saved, but has not reached that file."


def rescue(curator: Curator, transaction: Transaction, place: str, rewrite: Rewrite) -> None:
    """Propose what somebody wrote in our part of a file. Raises if any of it would be lost."""
    path = rewrite.file.path
    proposals = hand_edits.in_export(path, rewrite.foreign, place, transaction.memories)
    admitted = (
        ingest.admit(curator, transaction, ingest.prepare(curator, proposals)) if proposals else []
    )
    if new := sum(not each.is_repeat for each in admitted):
        transaction.notices.append(
            f"{count(new, 'hand edit')} of {abbreviate(path)} went to review."
        )


def _exported(
    curator: Curator, transaction: Transaction, project: Project, export: Export
) -> list[Write]:
    root = Path(export.root)
    if not export_roots.is_in_reach(curator, project, export):
        return []
    memories = export_plan.exportable(transaction.snapshot(), project.id, transaction.now)
    rewrites = export_plan.plan(export, memories, project.exports).rewrites
    if not rewrites:
        return []
    earlier = export_plan.exportable(transaction.base, project.id, transaction.now)
    if not all(_has_block(each.file) for each in rewrites):
        # A block that should have been there already is on another branch. Adding it here would
        # keep git from switching back.
        missing = export_plan.plan(export, earlier, project.exports).rewrites
        elsewhere = {each.file.path for each in missing if not _has_block(each.file)}
        rewrites = [each for each in rewrites if each.file.path not in elsewhere]
        if elsewhere and memories != earlier:
            transaction.notices.append(
                f"The export {export.target} is not in {abbreviate(root)}, and was not put back."
            )
    for rewrite in rewrites:
        rescue(curator, transaction, project.id, rewrite)
    if rewrites and memories == earlier:  # No verdict explains why git now shows a change.
        transaction.notices.append(
            f"The export {export.target} in {abbreviate(root)} is current again."
        )
    return [Write(root, rewrite) for rewrite in rewrites]


def _has_block(file: UserFile) -> bool:
    return managed_block.offset(file.text) is not None
