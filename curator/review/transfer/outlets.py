"""Keeps what we were asked to write in repositories current: exports, and shared memories.

It is planned before a change is committed, to store hand edits with it, and written after.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curator import marked
from curator.errors import CuratorError
from curator.home import abbreviate
from curator.memory.projects import Export, Project
from curator.publish import exports, hand_edits
from curator.publish.exports import Rewrite
from curator.review import admission
from curator.review.curator import Curator
from curator.review.draft import Draft
from curator.review.transfer import roots, sharing
from curator.user_files import UserFile
from curator.words import count


class Write(NamedTuple):
    root: Path
    rewrite: Rewrite


def plan(curator: Curator, draft: Draft) -> list[Write]:
    """A file that cannot be kept current is told of, and stops no verdict."""
    writes: list[Write] = []
    for project in list(draft.projects.values()):
        running = () if draft.is_exporting else roots.follow_moves(curator, draft, project)
        for export in running:
            try:
                writes += _exported(curator, draft, project.but(exports=running), export)
            except CuratorError as error:
                draft.notices.append(f"The export {export.target} is out of date. {error}")
        if project.team:
            shared = sharing.follow(curator, draft, draft.projects[project.id])
            writes += (Write(*pair) for pair in shared)
    return writes


def write(writes: list[Write]) -> Iterator[str]:
    """Yields what went wrong."""
    for root, rewrite in writes:
        try:
            rewrite.apply(root)
        except CuratorError as error:
            yield f"{error} Your change is saved, but has not reached that file."


def rescue(curator: Curator, draft: Draft, place: str, rewrite: Rewrite) -> None:
    """Propose what somebody wrote in our part of a file. Raises if any of it would be lost."""
    path = rewrite.file.path
    proposals = hand_edits.in_export(path, rewrite.foreign, place, draft.memories)
    admitted = (
        admission.admit(curator, draft, admission.prepare(curator, proposals)) if proposals else []
    )
    if new := sum(not each.is_repeat for each in admitted):
        draft.notices.append(f"{count(new, 'hand edit')} of {abbreviate(path)} went to review.")


def _exported(curator: Curator, draft: Draft, project: Project, export: Export) -> list[Write]:
    root = Path(export.root)
    if not roots.is_in_reach(curator, project, export):
        return []
    memories = exports.exportable(draft.snapshot(), project.id, draft.now)
    rewrites = exports.plan(export, memories, project.exports).rewrites
    if not rewrites:
        return []
    earlier = exports.exportable(draft.base, project.id, draft.now)
    if not all(_has_block(each.file) for each in rewrites):
        # A block that should have been there already is on another branch. Adding it here would
        # keep git from switching back.
        missing = exports.plan(export, earlier, project.exports).rewrites
        elsewhere = {each.file.path for each in missing if not _has_block(each.file)}
        rewrites = [each for each in rewrites if each.file.path not in elsewhere]
        if elsewhere and memories != earlier:
            draft.notices.append(
                f"The export {export.target} is not in {abbreviate(root)}, and was not put back."
            )
    for rewrite in rewrites:
        rescue(curator, draft, project.id, rewrite)
    if rewrites and memories == earlier:  # No verdict explains why git now shows a change.
        draft.notices.append(f"The export {export.target} in {abbreviate(root)} is current again.")
    return [Write(root, rewrite) for rewrite in rewrites]


def _has_block(file: UserFile) -> bool:
    return marked.offset(file.text) is not None
