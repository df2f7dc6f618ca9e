"""Keeps the exports that the user has asked for current."""

from pathlib import Path

from curator.base.errors import CuratorError
from curator.base.home import Home, abbreviate
from curator.base.user_files import Rewrite
from curator.formats import managed_block
from curator.instructions import export_plan, export_roots, hand_edits
from curator.projects.project import Export, Project
from curator.review.publisher import ChangeSet, Plan, Publisher


class ExportPublisher(Publisher):
    def __init__(self, home: Home) -> None:
        self._home = home

    def plan(self, changes: ChangeSet) -> Plan:
        """An export that cannot be kept current is reported, and stops no verdict."""
        plan = Plan()
        for stored in changes.projects():
            if not stored.exports:
                continue
            project = self._follow_moves(plan, stored, changes)
            for export in project.exports:
                try:
                    if export_roots.is_reachable(self._home, project, export):
                        _plan_export(plan, project, export, changes)
                except CuratorError as error:
                    plan.notices.append(f"The export {export.target} is out of date. {error}")
        return plan

    def _follow_moves(self, plan: Plan, project: Project, changes: ChangeSet) -> Project:
        """The project with its exports' real roots. The plan records those that have moved."""
        exports = export_roots.current_exports(self._home, project)
        moved = export_roots.with_exports(project, exports, changes.after.redactions.values())
        if moved is not project:
            plan.projects[project.id] = moved
        for old, new in zip(project.exports, moved.exports, strict=True):
            if old.root != new.root:
                where = abbreviate(new.root)
                plan.notices.append(
                    f"The export {new.target} has followed its checkout to {where}."
                )
        return project.replace(exports=exports)


def _plan_export(plan: Plan, project: Project, export: Export, changes: ChangeSet) -> None:
    root = Path(export.root)
    memories = export_plan.exportable(changes.after, project.id, changes.now)
    rewrites = export_plan.plan(export, memories, project.exports).rewrites
    if not rewrites:
        return
    earlier = export_plan.exportable(changes.before, project.id, changes.now)
    if not all(map(_has_block, rewrites)):
        # A block that should have been there already is on another branch. Adding it here would
        # keep git from switching back.
        exports_before = changes.before.projects.get(project.id, project).exports
        overdue = export_plan.plan(export, earlier, exports_before).rewrites
        on_other_branch = {rewrite.file.path for rewrite in overdue if not _has_block(rewrite)}
        rewrites = [rewrite for rewrite in rewrites if rewrite.file.path not in on_other_branch]
        if on_other_branch and memories != earlier:
            plan.notices.append(
                f"The export {export.target} is not in {abbreviate(root)}, and was not put back."
            )
    plan.hand_edits |= {
        rewrite.file.path: hand_edits.proposals(rewrite, project.id, changes.after.memories)
        for rewrite in rewrites
    }
    plan.rewrites += ((root, rewrite) for rewrite in rewrites)
    follows_a_change = memories != earlier or changes.before.projects != changes.after.projects
    if rewrites and not follows_a_change:  # The user should know why git now shows a change.
        plan.notices.append(f"The export {export.target} in {abbreviate(root)} is current again.")


def _has_block(rewrite: Rewrite) -> bool:
    return managed_block.offset(rewrite.file.text) is not None
