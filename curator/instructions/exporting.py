"""Starts, previews and ends the export of a project's memories to files in its checkout."""

from pathlib import Path
from typing import NamedTuple

from curator.base import log
from curator.base.errors import InputError
from curator.base.words import count
from curator.formats import managed_block
from curator.formats.export_target import ExportRequest
from curator.instructions import export_plan, export_roots, hand_edits, targets
from curator.instructions.export_plan import ExportPlan
from curator.memory.model import Scope, Status
from curator.projects.checkout import checkout_fingerprint
from curator.projects.project import Export
from curator.review.curator import Curator, store_plan
from curator.review.publisher import Plan
from curator.store.snapshot import Snapshot


class ExportOptions(NamedTuple):
    """Which export the user asks to start, change or remove."""

    project_id: str
    """For a removal it may be unknown: a block can be taken out of any checkout."""
    root: Path
    target: str
    is_linked: bool | None = None
    """None keeps it as it was."""
    removes: bool = False


def preview(curator: Curator, options: ExportOptions) -> ExportPlan:
    snapshot = curator.read()
    exports = _current_exports(curator, snapshot, options)
    return _plan(curator, snapshot, options, _requested_export(options, exports), exports)


def run(curator: Curator, options: ExportOptions) -> ExportPlan:
    """Write or remove the export. Hand edits in its files are first stored as proposals."""
    with curator.store.locked():
        with curator.change() as transaction:
            snapshot = transaction.snapshot()
            exports = _current_exports(curator, snapshot, options)
            export = _requested_export(options, exports)
            plan = _plan(curator, snapshot, options, export, exports)
            to_store = Plan()
            project = snapshot.projects.get(options.project_id)
            place = project.id if project else Scope.UNASSIGNED
            for rewrite in plan.rewrites:
                edits = hand_edits.proposals(rewrite, place, snapshot.memories)
                to_store.hand_edits[rewrite.file.path] = edits
            if project:
                kept = [other for other in exports if not _is_superseded(other, options)]
                if not options.removes:
                    kept.append(export)
                redactions = snapshot.redactions.values()
                to_store.projects[project.id] = export_roots.with_exports(project, kept, redactions)
            store_plan(transaction, to_store)
        # The publisher has updated the blocks that were there. It never adds or removes one.
        for rewrite in _plan(curator, snapshot, options, export, exports).rewrites:
            rewrite.apply(options.root)
    return plan


def paths_in(root: Path, export: Export) -> list[Path]:
    """The files that an export would have in some checkout."""
    with log.ignoring(InputError, because="a file that cannot be read holds no export"):
        request = ExportRequest(export.replace(root=str(root)), ())
        return [exported.file.path for exported in targets.files_of(request)]
    return []


def _current_exports(
    curator: Curator, snapshot: Snapshot, options: ExportOptions
) -> tuple[Export, ...]:
    project = snapshot.projects.get(options.project_id)
    return export_roots.current_exports(curator.home, project) if project else ()


def _requested_export(options: ExportOptions, exports: tuple[Export, ...]) -> Export:
    export = next((export for export in exports if _is_requested(export, options)), None)
    if export is None:
        fingerprint = checkout_fingerprint(options.root)
        export = Export(target=options.target, root=str(options.root), birthmark=fingerprint)
        export = export.replace(made_file=_is_ours_to_delete(export, exports))
    if options.is_linked is not None:
        export = export.replace(is_linked=options.is_linked)
    return export


def _plan(
    curator: Curator,
    snapshot: Snapshot,
    options: ExportOptions,
    export: Export,
    all_exports: tuple[Export, ...],
) -> ExportPlan:
    if options.removes:
        return export_plan.plan(export, None, all_exports)
    memories = export_plan.exportable(snapshot, options.project_id, curator.now())
    plan = export_plan.plan(export, memories, all_exports)
    own = [m for m in snapshot.memories.values() if m.project_id == options.project_id]
    personal = sum(memory.status is Status.APPROVED and memory.is_personal for memory in own)
    if personal:
        plan.warnings.append(f"Left out {count(personal, 'personal memory')}.")
    return plan


def _is_ours_to_delete(export: Export, others: tuple[Export, ...]) -> bool:
    """Whether its file is not there yet, or is only a block that no other export accounts for."""
    is_alone = all(other.root != export.root for other in others)
    for exported in targets.files_of(ExportRequest(export, ())):
        file = exported.file
        if exported.front_matter is None and file.exists:
            is_only_a_block = bool(file.text) and not managed_block.without(file.text)
            if not (is_alone and is_only_a_block):
                return False
    return True


def _is_requested(export: Export, options: ExportOptions) -> bool:
    return (export.target, export.root) == (options.target, str(options.root))


def _is_superseded(export: Export, options: ExportOptions) -> bool:
    """Whether it is the requested export, or one to the same target whose checkout is gone."""
    is_lost = export.target == options.target and not Path(export.root).is_dir()
    return is_lost or _is_requested(export, options)
