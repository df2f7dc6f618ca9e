"""Carries the user's verdicts to the files that they have shared."""

from curator.base.home import Home
from curator.memory.model import Flag, Memory, Status, Via
from curator.projects.folders import checkouts_of
from curator.projects.project import Project, TeamFile
from curator.review.publisher import ChangeSet, Plan, Publisher
from curator.store.snapshot import Snapshot
from curator.team import links, shared_file
from curator.team.folder import TeamFolder


class TeamPublisher(Publisher):
    def __init__(self, home: Home) -> None:
        self._home = home

    def plan(self, changes: ChangeSet) -> Plan:
        plan = Plan()
        for project in changes.projects():
            team = dict(project.team)
            for name, link in project.team.items():
                if link.is_kept:
                    team[name] = self._plan_file(plan, project, name, changes)
            if team != project.team:
                plan.projects[project.id] = project.replace(team=team)
        return plan

    def _plan_file(self, plan: Plan, project: Project, name: str, changes: ChangeSet) -> TeamFile:
        """Plan the change to one file, and return what is then known of it."""
        link = project.team[name]
        old = _shareable(link, project, changes.before)
        new = _shareable(link, project, changes.after)
        has_verdict = _version(new) != _version(old)
        has_verdict = has_verdict and not _expired_automatically(old, changes.after)
        if new is None and (redacted := _redacted_after_expiry(link, changes)):
            new, has_verdict = redacted, True
        wanted = _version(new)
        if not (has_verdict or link.is_behind):
            return link
        if wanted == link.seen:
            return link.replace(is_behind=False)
        # Only a file that is as we last saw it is written. Any other has a teammate's change.
        if not links.pending(link, changes.after.memories):
            for folder in map(TeamFolder, checkouts_of(self._home, project)):
                if folder.version_of(name, changes.now) == link.seen:
                    plan.rewrites.append((folder.root, folder.rewrite(name, new)))
                    return link.replace(seen=wanted, is_behind=False)
        if has_verdict:
            plan.notices.append(
                f"The shared file {name} is missing or changed here, so it was left alone for now."
            )
        return link.replace(is_behind=True)


def _version(memory: Memory | None) -> str | None:
    return shared_file.version(memory) if memory else None


def _shareable(link: TeamFile, project: Project, snapshot: Snapshot) -> Memory | None:
    memory = links.approved(link, snapshot.memories)
    if memory and memory.project_id == project.id and Flag.PERSONAL not in memory.flags:
        return memory
    return None


def _expired_automatically(old: Memory | None, after: Snapshot) -> bool:
    """Such an expiry is nobody's decision, so it does not delete the team's file."""
    memory = after.memories.get(old.id) if old else None
    if memory is None or memory.verdict is None:
        return False
    return memory.status is Status.EXPIRED and memory.verdict.via is Via.AUTO


def _redacted_after_expiry(link: TeamFile, changes: ChangeSet) -> Memory | None:
    """The file outlasts an automatic expiry, so a later redaction must still reach it."""
    if changes.before.redactions == changes.after.redactions:
        return None
    for old in filter(None, map(changes.before.memories.get, link.ids)):
        if _version(old) == link.seen and _expired_automatically(old, changes.after):
            return changes.after.memories[old.id]
    return None
