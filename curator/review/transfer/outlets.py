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
from curator.recall import whereabouts
from curator.review import admission
from curator.review.curator import Curator
from curator.review.draft import Draft
from curator.review.transfer import sharing
from curator.words import count


class Write(NamedTuple):
    root: Path
    rewrite: Rewrite


def plan(curator: Curator, draft: Draft) -> list[Write]:
    """A file that cannot be kept current is told of, and stops no verdict."""
    writes: list[Write] = []
    for project in list(draft.projects.values()):
        for export in () if draft.is_exporting else project.exports:
            try:
                writes += _exported(curator, draft, project, export)
            except CuratorError as error:
                draft.notices.append(f"The export {export.target} is out of date. {error}")
        if project.team:
            writes += (Write(*pair) for pair in sharing.follow(curator, draft, project))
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
    there = whereabouts.find(curator.home, root).project_id if root.is_dir() else None
    if there not in (project.id, *project.former_ids):
        return []
    memories = exports.exportable(draft.snapshot(), project.id, draft.now)
    rewrites = exports.plan(export, memories, project.exports).rewrites
    if any(marked.offset(each.file.text) is None for each in rewrites):
        # A block that should have been there already is on another branch. Adding it here would
        # keep git from switching back.
        earlier = exports.exportable(draft.base, project.id, draft.now)
        missing = exports.plan(export, earlier, project.exports).rewrites
        elsewhere = {each.file.path for each in missing if marked.offset(each.file.text) is None}
        rewrites = [each for each in rewrites if each.file.path not in elsewhere]
        if elsewhere and memories != earlier:
            draft.notices.append(
                f"The export {export.target} is not in {abbreviate(root)}, and was not put back."
            )
    for rewrite in rewrites:
        rescue(curator, draft, project.id, rewrite)
    return [Write(root, rewrite) for rewrite in rewrites]
