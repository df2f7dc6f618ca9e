"""Finds the checkout that each export is in, after a move or a redaction of its path."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from curator import marked
from curator.errors import InputError
from curator.guard import redaction
from curator.home import abbreviate
from curator.memory.projects import Export, Project
from curator.project import folders_at
from curator.publish.targets import TARGETS
from curator.publish.targets.target import Request
from curator.review import checkouts
from curator.review.curator import Curator
from curator.review.draft import Draft
from curator.user_files import UserFile


def located(curator: Curator, project: Project) -> tuple[Export, ...]:
    """A project's exports, each with the root that its checkout has today, if that is found."""
    known = {e: checkouts.among(curator, project, folders_at(e.root)) for e in project.exports}

    def moved_to(export: Export) -> Path | None:
        """A checkout that has its block, and no such export of its own."""
        taken = {r for other, its in known.items() for r in its if other.target == export.target}
        free = (root for root in checkouts.of(curator, project) if root not in taken)
        with_block = (r for r in known[export] or free if any(map(has_block, files_in(r, export))))
        return next(with_block, None)

    found = ((e, its[0] if len(its) == 1 else moved_to(e)) for e, its in known.items())
    return tuple(dict.fromkeys(e.but(root=str(root or e.root)) for e, root in found))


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


def has_block(file: UserFile) -> bool:
    return marked.offset(file.text) is not None


def follow_moves(curator: Curator, draft: Draft, project: Project) -> tuple[Export, ...]:
    keep(draft, project, running := located(curator, project))
    draft.notices += (
        f"The export {each.target} has followed its checkout to {abbreviate(each.root)}."
        for each in draft.projects[project.id].exports
        if each not in project.exports
    )
    return running
