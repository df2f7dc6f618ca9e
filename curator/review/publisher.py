"""What a publisher is: something that keeps files outside the store in step with it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from curator.base.errors import CuratorError
from curator.base.user_files import Rewrite
from curator.memory.model import Memory
from curator.memory.proposal import Proposal
from curator.projects.project import Project
from curator.store.snapshot import Snapshot, changed_records


@dataclass(frozen=True)
class ChangeSet:
    before: Snapshot
    """The state as memcurator last left it, and so without any new hand edit of the store."""
    after: Snapshot
    now: datetime
    is_thorough: bool
    """Whether to look at the files of every project, and not only of those that have changed."""

    @cached_property
    def revisions(self) -> list[tuple[Memory | None, Memory]]:
        """Each new or changed memory, as it was and as it is."""
        changed = changed_records(self.before.memories, self.after.memories)
        return [(self.before.memories.get(memory.id), memory) for memory in changed]

    def projects(self) -> list[Project]:
        """The projects whose files a publisher should look at."""
        projects = self.after.projects
        if self.is_thorough:
            return list(projects.values())
        ids = {memory.project_id for pair in self.revisions for memory in pair if memory}
        ids |= {project.id for project in changed_records(self.before.projects, projects)}
        return [project for project in projects.values() if project.id in ids]


@dataclass
class Plan:
    """What a publisher is about to write, and what must be stored with the commit first."""

    rewrites: list[tuple[Path, Rewrite]] = field(default_factory=list)
    """Changes to the user's files, each with the root of its checkout."""
    hand_edits: dict[Path, list[Proposal]] = field(default_factory=dict)
    """What somebody wrote into a file that will be overwritten. It goes to review."""
    copies: dict[Path, str] = field(default_factory=dict)
    """Text that cannot go to review, by the file to keep it in. It is masked first."""
    projects: dict[str, Project] = field(default_factory=dict)
    """Projects whose record of these files has changed."""
    notices: list[str] = field(default_factory=list)


class Publisher(ABC):
    """`app.py` registers the publishers. They are handed each change, and never call back."""

    can_wait: ClassVar[bool] = False
    """Whether it may be left until the end of a burst, unless a memory is taken from agents."""

    @abstractmethod
    def plan(self, changes: ChangeSet) -> Plan:
        """Called before the commit. It only reads."""

    def publish(self, plan: Plan, snapshot: Snapshot, now: datetime) -> None:
        """Called after the commit, with the store still locked."""
        for root, rewrite in plan.rewrites:
            try:
                rewrite.apply(root)
            except CuratorError as error:
                plan.notices.append(f"{error} Your change is saved, but has not reached that file.")

    def is_current(self, snapshot: Snapshot, now: datetime) -> bool:
        """False if it has work to do although the store has not changed. It must be quick."""
        return True
