"""Puts the features together: opens a home with its publishers, and keeps it in sync.

Features are imported where they are first used, so that the pane starts without them.
"""

import enum
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from curator import settings
from curator.base import files, log
from curator.base.errors import BusyError, InputError
from curator.base.home import Home
from curator.capture import queue
from curator.capture.distillers import table
from curator.memory import dates
from curator.memory.model import Memory, Via
from curator.review.curator import Curator
from curator.review.publisher import Publisher
from curator.settings import Settings

if TYPE_CHECKING:
    from curator.capture.capture import Captured
    from curator.importing.backup import Backup
    from curator.importing.memory_watch import MemoryWatch, WatchResult
    from curator.inbox.inbox import Arrivals, Inbox
    from curator.team.incoming import TeamArrivals

_SECONDS_BETWEEN_CHECKS = 15


def open_home(
    home: Home, via: Via, watch: Iterable[Path] = (), clock: Callable[[], datetime] = dates.now
) -> Curator:
    return Curator(home, via, load_settings(home), partial(_publishers, home), watch, clock)


def load_settings(home: Home) -> Settings:
    loaded = settings.load(home.config)
    try:
        table.model_of(loaded.capture)
    except InputError as error:
        raise settings.bad_setting(home.config, ("capture", "distiller"), str(error)) from None
    return loaded


def _publishers(home: Home) -> Sequence[Publisher]:
    """Everything that is written from the store, in the order in which it is written."""
    from curator.instructions.publisher import ExportPublisher
    from curator.review.curated_set import CuratedSet
    from curator.review.index_publisher import IndexPublisher
    from curator.review.status_publisher import StatusPublisher
    from curator.team.publisher import TeamPublisher

    curated_set = CuratedSet(home)
    index = IndexPublisher(home, curated_set)
    return curated_set, index, StatusPublisher(home), ExportPublisher(home), TeamPublisher(home)


def restore_backup(curator: Curator, backup: "Backup") -> str:
    """What was redacted where the backup was made is redacted here too."""
    from curator import redact
    from curator.importing.backup import restore

    redact.apply_recorded(curator, backup.redactions)
    return restore(curator, backup)


class Step(enum.Flag):
    """The things that `sync` can do, in the order in which it does them."""

    INDEXES = enum.auto()
    """Repair search indexes that are damaged or behind."""
    QUEUE = enum.auto()
    """Capture the sessions that hooks have queued."""
    MISSED_SESSIONS = enum.auto()
    """Capture sessions that no hook reported, and try again those that failed."""
    INBOX = enum.auto()
    """Take in dropped files, archive what has expired, and publish."""
    TEAM = enum.auto()
    """Take in teammates' files."""
    AGENT_MEMORY = enum.auto()
    """Propose what has appeared in connected agents' built-in memory."""
    CHECKS = enum.auto()
    """Check memories against their repositories."""
    VECTORS = enum.auto()
    """Embed the memories that search cannot find by meaning yet."""


@dataclass
class Synced:
    """What a sync found. The fields of a step that was not run are empty."""

    sessions: "list[tuple[Path, Captured]]" = field(default_factory=list)
    inbox: "Arrivals | None" = None
    failed_sessions: list[queue.Entry] = field(default_factory=list)
    team: "TeamArrivals | None" = None
    agent_memory: "WatchResult | None" = None
    newly_in_doubt: list[Memory] = field(default_factory=list)


class Syncer:
    """Remembers what it has seen, so that the pane can sync every few seconds.

    Each step may be run from one thread only.
    """

    def __init__(self, curator: Curator, should_stop: Callable[[], bool] = lambda: False) -> None:
        self._curator = curator
        self._should_stop = should_stop
        self._linked_projects: object = None
        self._team_files: object = None
        self._checked_snapshot: object = None
        self._checked_at = 0.0
        self._embedded: object = None

    @cached_property
    def inbox(self) -> "Inbox":
        from curator.inbox.inbox import Inbox

        return Inbox(self._curator)

    @cached_property
    def _memory_watch(self) -> "MemoryWatch":
        from curator.importing.memory_watch import MemoryWatch

        return MemoryWatch(self._curator)

    def sync(self, steps: Step) -> Synced:
        """The one way in which the `sync` command, the worker and the pane catch up."""
        actions = {
            Step.INDEXES: self._repair_indexes,
            Step.QUEUE: self._empty_queue,
            Step.MISSED_SESSIONS: self._capture_missed,
            Step.INBOX: self._take_in_files,
            Step.TEAM: self._take_in_team,
            Step.AGENT_MEMORY: self._watch_agent_memory,
            Step.CHECKS: self._check,
            Step.VECTORS: self._embed,
        }
        synced = Synced()
        for step in steps:
            actions[step](synced)
        return synced

    def _repair_indexes(self, _: Synced) -> None:
        from curator.recall import index_writer

        index_writer.repair_all(self._curator.home)

    def _empty_queue(self, synced: Synced) -> None:
        from curator.capture import backlog

        synced.sessions += backlog.empty_queue(self._curator)

    def _capture_missed(self, synced: Synced) -> None:
        curator = self._curator
        if not (curator.settings.capture.agents or queue.entries(curator.home, queue.FAILED)):
            return
        from curator.capture import backlog
        from curator.capture.capture import capturing

        with (
            log.ignoring(BusyError, because="a later sync will find these sessions"),
            capturing(curator, wait=False) as capture,
        ):
            for result in backlog.work_through(capture, backlog.missed(capture)):
                synced.sessions.append(result)
                if self._should_stop():
                    break

    def _take_in_files(self, synced: Synced) -> None:
        from curator.review import projects

        synced.inbox = self.inbox.take_in()
        synced.failed_sessions = queue.entries(self._curator.home, queue.FAILED)
        project_ids = set(self._curator.store.read().projects)
        if project_ids != self._linked_projects:
            self._linked_projects = project_ids
            projects.link_current_folder(self._curator)

    def _take_in_team(self, synced: Synced) -> None:
        from curator.team import incoming

        team_files = incoming.fingerprint(incoming.roots_with_team_files(self._curator))
        if team_files != self._team_files:
            self._team_files = team_files
            synced.team = incoming.take_in(self._curator)

    def _watch_agent_memory(self, synced: Synced) -> None:
        if self._curator.settings.capture.agents:
            synced.agent_memory = self._memory_watch.scan()

    def _check(self, synced: Synced) -> None:
        """Runs after each change, so that a new proposal gets its cautions. Otherwise seldom."""
        snapshot = self._curator.store.read()
        is_recent = time.monotonic() - self._checked_at < _SECONDS_BETWEEN_CHECKS
        if snapshot is self._checked_snapshot and is_recent:
            return
        self._checked_snapshot = snapshot
        self._checked_at = time.monotonic()
        if any(project.paths for project in snapshot.projects.values()):
            from curator.checks import checking

            synced.newly_in_doubt = checking.check(self._curator, again=False).newly_in_doubt

    def _embed(self, _: Synced) -> None:
        from curator.recall import vectors

        home = self._curator.home
        state = files.stamp(home.published), files.stamp(home.model)
        if state != self._embedded:
            self._embedded = state
            for _added in vectors.add_in_batches(home):
                if self._should_stop():
                    break
