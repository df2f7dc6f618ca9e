"""Finds the checkout that each export is in, after a move or a redaction of its path."""

from collections.abc import Collection, Iterable
from pathlib import Path

from curator.base.home import Home
from curator.guard import redaction
from curator.memory.model import Redaction
from curator.projects.checkout import checkout_fingerprint
from curator.projects.folders import checkouts_among, checkouts_of
from curator.projects.project import Export, Project


def current_exports(home: Home, project: Project) -> tuple[Export, ...]:
    """A project's exports, each with the root that its checkout has today, if that is found."""
    return tuple(_with_current_root(home, project, export) for export in project.exports)


def is_reachable(home: Home, project: Project, export: Export) -> bool:
    """Whether its root exists, and is still a checkout of the project."""
    root = Path(export.root)
    return root.is_dir() and bool(checkouts_among(home, project, [root]))


def with_exports(
    project: Project, exports: Iterable[Export], redactions: Collection[Redaction]
) -> Project:
    """The project as it may be stored: not even a path may hold what was redacted."""
    stored = tuple(
        export.replace(root=redaction.remove(export.root, redactions)) for export in exports
    )
    return project if stored == project.exports else project.replace(exports=stored)


def _with_current_root(home: Home, project: Project, export: Export) -> Export:
    if is_reachable(home, project, export):
        return export.replace(birthmark=checkout_fingerprint(Path(export.root)))
    # Another clone may have the same block, committed, but nobody has asked us to write there.
    if export.birthmark:
        for root in checkouts_of(home, project):
            if checkout_fingerprint(root) == export.birthmark:
                return export.replace(root=str(root))
    return export
