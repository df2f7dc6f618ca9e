"""Starts, previews and ends the export of a project's memories to files in its checkout."""

from pathlib import Path
from typing import NamedTuple

from curator.base.words import count
from curator.formats import managed_block
from curator.formats.export_target import ExportRequest
from curator.instructions import export_plan, export_roots, publisher, targets
from curator.instructions.export_plan import Plan
from curator.memory.model import Scope, Status
from curator.projects.checkout import checkout_fingerprint
from curator.projects.project import Export, Project
from curator.review.curator import Curator, Snapshot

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
        with curator.change() as transaction:
            project = _located(curator, transaction.snapshot(), order)
            export, plan = _plan(curator, transaction.snapshot(), project, order)
            for rewrite in plan.rewrites:
                place = Scope.UNASSIGNED if project is _UNKNOWN else project.id
                publisher.rescue(curator, transaction, place, rewrite)
            others = [each for each in project.exports if not _is_superseded(each, order)]
            if project is not _UNKNOWN:
                kept = () if order.removes else (export,)
                export_roots.record(transaction, transaction.projects[project.id], (*others, *kept))
            transaction.is_exporting = True
        for rewrite in plan.rewrites:
            rewrite.apply(order.root)
    return plan


def _located(curator: Curator, snapshot: Snapshot, order: Order) -> Project:
    project = snapshot.projects.get(order.project_id)
    return (
        project.replace(exports=export_roots.current_exports(curator, project))
        if project
        else _UNKNOWN
    )


def _plan(
    curator: Curator, snapshot: Snapshot, project: Project, order: Order
) -> tuple[Export, Plan]:
    export = next((each for each in project.exports if _is_ordered(each, order)), None)
    if export is None:
        export = Export(
            target=order.target, root=str(order.root), birthmark=checkout_fingerprint(order.root)
        )
        export = export.replace(made_file=_is_ours_to_delete(export, project))
    if order.is_linked is not None:
        export = export.replace(is_linked=order.is_linked)
    memories = (
        None if order.removes else export_plan.exportable(snapshot, project.id, curator.now())
    )
    plan = export_plan.plan(export, memories, project.exports)
    own = (m for m in snapshot.memories.values() if m.project_id == project.id)
    personal = sum(m.status is Status.APPROVED and export_plan.is_personal(m) for m in own)
    if personal and not order.removes:
        plan.warnings.append(f"Left out {count(personal, 'personal memory')}.")
    return export, plan


def _is_ours_to_delete(export: Export, project: Project) -> bool:
    """Whether its file is not there yet, or is only a block that no other export accounts for."""
    parts = targets.files_of(ExportRequest(export, ()))
    there = [part.file for part in parts if part.front_matter is None and part.file.exists]
    is_alone = all(each.root != export.root for each in project.exports)
    return all(is_alone and file.text and not managed_block.without(file.text) for file in there)


def _is_ordered(export: Export, order: Order) -> bool:
    return (export.target, export.root) == (order.target, str(order.root))


def _is_superseded(export: Export, order: Order) -> bool:
    is_lost = export.target == order.target and not Path(export.root).is_dir()
    return is_lost or _is_ordered(export, order)
