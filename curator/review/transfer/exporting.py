"""Starts, previews and ends the export of a project's memories to files in its checkout."""

from pathlib import Path
from typing import NamedTuple

from curator import marked
from curator.memory.model import Scope, Status
from curator.memory.projects import Export, Project
from curator.project import birthmark
from curator.publish import exports
from curator.publish.exports import Plan
from curator.publish.targets import LINKABLE, TARGETS
from curator.publish.targets.target import Request
from curator.review.curator import Curator, Snapshot
from curator.review.transfer import outlets, roots
from curator.words import count

__all__ = ["LINKABLE", "TARGETS", "Order", "Plan", "carry_out", "preview"]

_UNKNOWN = Project(id="unknown", name="")


class Order(NamedTuple):
    project_id: str
    root: Path
    target: str
    is_linked: bool | None = None
    """None keeps it as it was."""
    removes: bool = False


def preview(curator: Curator, order: Order) -> Plan:
    snapshot = curator.read()
    project = _located(curator, snapshot, order)
    return _plan(curator, snapshot, project, order)[1]


def carry_out(curator: Curator, order: Order) -> Plan:
    """Hand edits are stored first, and the files are written only once that has succeeded."""
    with curator.store.locked():
        with curator.change() as draft:
            project = _located(curator, draft.snapshot(), order)
            export, plan = _plan(curator, draft.snapshot(), project, order)
            for rewrite in plan.rewrites:
                place = Scope.UNASSIGNED if project is _UNKNOWN else project.id
                outlets.rescue(curator, draft, place, rewrite)
            others = [each for each in project.exports if not _is_superseded(each, order)]
            if project is not _UNKNOWN:
                kept = () if order.removes else (export,)
                roots.keep(draft, draft.projects[project.id], (*others, *kept))
            draft.is_exporting = True
        for rewrite in plan.rewrites:
            rewrite.apply(order.root)
    return plan


def _located(curator: Curator, snapshot: Snapshot, order: Order) -> Project:
    project = snapshot.projects.get(order.project_id)
    return project.but(exports=roots.located(curator, project)) if project else _UNKNOWN


def _plan(
    curator: Curator, snapshot: Snapshot, project: Project, order: Order
) -> tuple[Export, Plan]:
    export = next((each for each in project.exports if _is_ordered(each, order)), None)
    if export is None:
        export = Export(target=order.target, root=str(order.root), birthmark=birthmark(order.root))
        export = export.but(made_file=_is_ours_to_delete(export, project))
    if order.is_linked is not None:
        export = export.but(is_linked=order.is_linked)
    memories = None if order.removes else exports.exportable(snapshot, project.id, curator.now())
    plan = exports.plan(export, memories, project.exports)
    own = (m for m in snapshot.memories.values() if m.project_id == project.id)
    personal = sum(m.status is Status.APPROVED and exports.is_personal(m) for m in own)
    if personal and not order.removes:
        plan.warnings.append(f"Left out {count(personal, 'personal memory')}.")
    return export, plan


def _is_ours_to_delete(export: Export, project: Project) -> bool:
    """Whether its file is not there yet, or is only a block that no other export accounts for."""
    parts = TARGETS[export.target](Request(export, ()))
    there = [part.file for part in parts if part.front_matter is None and part.file.exists]
    is_alone = all(each.root != export.root for each in project.exports)
    return all(is_alone and file.text and not marked.without(file.text) for file in there)


def _is_ordered(export: Export, order: Order) -> bool:
    return (export.target, export.root) == (order.target, str(order.root))


def _is_superseded(export: Export, order: Order) -> bool:
    is_lost = export.target == order.target and not Path(export.root).is_dir()
    return is_lost or _is_ordered(export, order)
