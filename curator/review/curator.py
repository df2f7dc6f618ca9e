"""An open home, and the one transaction through which its store is changed."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from curator.base import files, log
from curator.base.errors import CuratorError, WriteError
from curator.base.home import Home, abbreviate, expanded
from curator.base.words import count
from curator.memory import dates, lifecycle
from curator.memory.model import Kind, Via
from curator.memory.proposal import Proposal
from curator.memory.text import normalise
from curator.review import ingest, upkeep
from curator.review.publisher import ChangeSet, Plan, Publisher
from curator.review.transaction import Transaction
from curator.settings import Settings
from curator.store.snapshot import Snapshot
from curator.store.store import Store

if TYPE_CHECKING:
    from curator.guard.guard import Guard
    from curator.recall.served import Use

BURST_SECONDS = 1.0
"""A burst of changes is over once there has been none for this long."""


class Curator:
    """One pane's or one command's view of a home. Get one from `app.open_home`."""

    def __init__(
        self,
        home: Home,
        via: Via,
        settings: Settings,
        make_publishers: Callable[[], Sequence[Publisher]],
        watch: Iterable[Path] = (),
        clock: Callable[[], datetime] = dates.now,
    ) -> None:
        self.home = home
        self.via = via
        self.now = clock
        self.settings = settings
        configured = (home.root / expanded(folder) for folder in settings.watch)
        self.watched = list(dict.fromkeys(folder.resolve() for folder in (*watch, *configured)))
        self.store = Store(home)
        self.own_entries: set[int] = set()
        """The numbers of the history entries made here, which undo takes first."""
        self.has_published = False
        self._make_publishers = make_publishers
        self._defers = False
        self._last_deferred_at: float | None = None
        self._publish_error: WriteError | None = None
        self._notices: list[str] = []
        self._uses: Mapping[str, Use] = {}
        self._uses_stamp: files.Stamp | None = None

    @cached_property
    def guard(self) -> "Guard":
        from curator.guard.guard import Guard  # Compiling its patterns would slow every start.

        rules = self.settings.guard
        return Guard(self.home.scanner_cache, rules.allow, rules.personal_data == "mask")

    @cached_property
    def _publishers(self) -> Sequence[Publisher]:
        return self._make_publishers()

    def mask(self, text: str, known: Iterable[str] = ()) -> str:
        """Outside text as it may be stored, shown or sent. `known` are secrets seen elsewhere."""
        return self.guard.mask(normalise(text), self.store.read().redactions.values(), known)

    def read(self) -> Snapshot:
        """The present state, after archiving whatever has expired and screening hand edits."""
        if self.store.read().is_out_of_date(self.now()) or self.store.seems_hand_edited:
            with log.ignoring(WriteError, because="a read-only home can still be looked at"):
                self.refresh()
        return self.store.read()

    def uses(self) -> Mapping[str, "Use"]:
        """How often each memory has been served. The same object while nothing changes."""
        stamp = files.stamp(self.home.served)
        if stamp != self._uses_stamp:
            from curator.recall import served

            uses = served.uses(self.home.served)
            if uses is not None:
                self._uses = uses
                self._uses_stamp = stamp
        return self._uses

    @property
    def last_uses(self) -> Mapping[str, "Use"]:
        """What `uses` last returned, for a caller that cannot wait for the disk."""
        return self._uses

    def take_notices(self) -> list[str]:
        """What the publishers have done that the user should hear of, each once."""
        notices, self._notices = self._notices, []
        return notices

    def prepare(
        self, proposals: Iterable[Proposal], received_at: datetime | None = None
    ) -> list[ingest.Candidate]:
        """Do the slow steps of taking proposals in, before the store is locked."""
        return ingest.prepare(proposals, self.guard, self.store.read(), self.now(), received_at)

    def propose(self, proposals: Iterable[Proposal]) -> list[ingest.Admitted]:
        candidates = self.prepare(proposals)
        with self.change() as transaction:
            return ingest.admit(transaction, candidates)

    @contextmanager
    def change(self) -> Iterator[Transaction]:
        """Gather changes, then commit and publish them. If the block fails, nothing changes."""
        with self._change(may_defer=self._defers) as transaction:
            yield transaction

    @contextmanager
    def deferring(self) -> Iterator[None]:
        """For many changes in a row. Each is durable at once, by a small write to the journal.

        `store.json` and the curated set catch up at the end, or at a `refresh` between bursts.
        A change that takes something away from agents is still published at once.
        """
        was_deferring = self._defers
        self._defers = True
        try:
            yield
        finally:
            self._defers = was_deferring
            if not was_deferring:
                self.publish_deferred()

    def publish_deferred(self) -> None:
        """Bring every file up to date with the changes that were deferred, if there are any."""
        if self._last_deferred_at is not None:
            self._catch_up()

    @property
    def is_in_burst(self) -> bool:
        last = self._last_deferred_at
        return last is not None and time.monotonic() - last < BURST_SECONDS

    def refresh(self) -> None:
        """Archive what has expired, and bring every file up to date, unless a burst is going on."""
        if self.is_in_burst:
            return
        snapshot = self.store.read()
        now = self.now()
        is_current = all(publisher.is_current(snapshot, now) for publisher in self._publishers)
        is_file_stale = self.store.is_file_behind or self.store.seems_hand_edited
        if not is_current or is_file_stale or snapshot.is_out_of_date(now):
            with self.store.locked():
                if not self.is_in_burst:  # One may have begun while this waited for the lock.
                    self._catch_up()
            self.check_published()

    def check_published(self) -> None:
        """Raise if the last change was saved but could not be published."""
        if error := self._publish_error:
            self._publish_error = None
            raise WriteError(
                f"{error} Your changes are saved, but the curated set is out of date "
                "until `memcurator sync` succeeds."
            )

    def _catch_up(self) -> None:
        with self._change(may_defer=False):
            pass

    @contextmanager
    def _change(self, may_defer: bool) -> Iterator[Transaction]:
        with self.store.locked() as base:
            transaction = Transaction(base, self.now(), self.store.excerpts, lambda: self.guard)
            unedited = self.store.before_hand_edits()
            if unedited:
                upkeep.screen_hand_edits(transaction, unedited)
            upkeep.follow_expiry_dates(transaction, self.store.history)
            yield transaction

            may_defer = may_defer and not unedited
            if not may_defer:
                upkeep.apply_caps(transaction, self.settings.caps, self.uses)
            before = _last_known(base, unedited)
            plans = self._plan(transaction, before, may_defer)
            snapshot = transaction.snapshot()
            has_changed = snapshot is not base or bool(transaction.other_files)
            is_file_behind = not may_defer and (bool(unedited) or self.store.is_file_behind)
            if has_changed or is_file_behind:
                self.store.commit(snapshot, transaction.entries, transaction.other_files, may_defer)
                self.own_entries.update(entry.number for entry in transaction.entries)
            self._notices += transaction.notices
            self._publish(plans, snapshot, transaction.now)
            if not may_defer:
                self._last_deferred_at = None
            elif has_changed:
                self._last_deferred_at = time.monotonic()

    def _plan(
        self, transaction: Transaction, before: Snapshot, may_defer: bool
    ) -> list[tuple[Publisher, Plan]]:
        """Ask each publisher what it will write, and store first what that would overwrite."""
        changes = ChangeSet(before, transaction.snapshot(), transaction.now, not may_defer)
        is_urgent = not may_defer or _must_reach_agents_now(changes)
        plans = []
        for publisher in self._publishers:
            if publisher.can_wait and not is_urgent:
                continue
            if changes.after is not transaction.snapshot():
                changes = ChangeSet(before, transaction.snapshot(), transaction.now, not may_defer)
            plan = publisher.plan(changes)
            try:
                store_plan(transaction, plan)
            except CuratorError as error:
                self._notices.append(f"{error} Files that were edited by hand are out of date.")
            else:
                plans.append((publisher, plan))
        return plans

    def _publish(
        self, plans: Sequence[tuple[Publisher, Plan]], snapshot: Snapshot, now: datetime
    ) -> None:
        self._publish_error = None
        for publisher, plan in plans:
            try:
                publisher.publish(plan, snapshot, now)
            except WriteError as error:
                self._publish_error = self._publish_error or error
            self._notices += plan.notices
        self.has_published = self.has_published or self._publish_error is None


def _last_known(base: Snapshot, unedited: Snapshot | None) -> Snapshot:
    """The state that the published files were written from."""
    if unedited is None:
        return base
    if unedited.memories:
        return unedited
    # The backup is gone, so this is the best guess. It is not any revision that we wrote.
    return Snapshot(base.memories, base.projects, base.redactions, base.last_entry, revision=-1)


def _must_reach_agents_now(changes: ChangeSet) -> bool:
    """Whether something that they may have been given is now gone, changed or in doubt.

    A change of the projects counts too, as hooks tell from the curated set whose folder is whose.
    """
    before, after = changes.before, changes.after
    if before.redactions != after.redactions or before.projects != after.projects:
        return True
    for old, new in changes.revisions:
        if old is None or not lifecycle.is_served(old, changes.now):
            continue
        if old.kind is Kind.PROGRESS and new.replaced_by:
            continue  # An older note does no harm in the moment before its successor is published.
        if (old.substance, old.place) != (new.substance, new.place):
            return True
        if new.doubts and not old.doubts:
            return True
    return False


def store_plan(transaction: Transaction, plan: Plan) -> None:
    """Add to a transaction what must be stored before a plan's files are written."""
    redactions = transaction.redactions.values()
    for path, proposals in plan.hand_edits.items():
        if not proposals:
            continue
        candidates = ingest.prepare(
            proposals, transaction.guard, transaction.snapshot(), transaction.now
        )
        admitted = ingest.admit(transaction, candidates)
        if new := sum(not result.is_repeat for result in admitted):
            transaction.notices.append(
                f"{count(new, 'hand edit')} of {abbreviate(path)} went to review."
            )
    for path, text in plan.copies.items():
        transaction.other_files[path] = transaction.guard.mask(text, redactions).encode()
    transaction.projects |= plan.projects
