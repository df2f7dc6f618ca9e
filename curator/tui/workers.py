"""Does the pane's slow work on other threads: one queue of writes, and the watchers."""

import asyncio
import itertools
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from curator.base import files
from curator.base.errors import CuratorError
from curator.review.curator import Curator, Snapshot
from curator.tui.chores import Chores
from curator.tui.errands import Errands
from curator.tui.report import Reporter
from curator.tui.right_of_way import RightOfWay

if TYPE_CHECKING:
    from curator.inbox.inbox import Arrivals


T = TypeVar("T")

_PAUSE_AFTER_FAILURE = 2


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """What a job gave or why it failed, and the store as it stood afterwards."""

    value: T | None
    error: CuratorError | None
    snapshot: Snapshot | None
    serial: int
    """Rises with each reading of the store, as outcomes may be delivered out of order."""


class Workers:
    def __init__(self, curator: Curator) -> None:
        self.curator = curator
        self._writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="writer")
        self._unheard: set[Future[Outcome[Any]]] = set()
        self._reading = threading.Lock()
        self._serials = itertools.count(1)
        self._last_read: files.Stamp | None = None
        self._stop = threading.Event()
        self._watchers: list[threading.Thread] = []
        self.right_of_way = RightOfWay()
        self.errands = Errands(curator, self._stop)
        self.chores = Chores(curator, self._stop)
        self.reader = ThreadPoolExecutor(max_workers=1, thread_name_prefix="reader")

    def submit(self, job: Callable[[Curator], T], gives_way: bool = False) -> Awaitable[Outcome[T]]:
        """Queue a job now. Jobs run in order, and are finished even if nobody waits for them."""
        if gives_way:
            self._writer.submit(self.right_of_way.give)
        future = self._writer.submit(self._run, job)
        self._unheard.add(future)

        async def outcome() -> Outcome[T]:
            result = await asyncio.shield(asyncio.wrap_future(future))
            self._unheard.discard(future)
            return result

        return asyncio.ensure_future(outcome())

    def watch(
        self,
        deliver: Callable[["Outcome[Arrivals]"], object],
        report: Reporter,
        crash: Callable[[Exception], object],
    ) -> None:
        """Take in dropped files, and notice other writers and finished sessions, until closed."""

        def guarded(work: Callable[[], None]) -> None:
            try:
                work()
            except Exception as error:  # noqa: BLE001 (a pane that has stopped watching must say so)
                crash(error)

        for work in (
            partial(self._watch, deliver),
            partial(self.errands.run, report),
            partial(self.chores.run, report),
        ):
            self._watchers.append(threading.Thread(target=guarded, args=[work], daemon=True))
            self._watchers[-1].start()

    def close(self) -> list[CuratorError]:
        """Wait until every write is on disk. Returns the failures that were never shown."""
        self._stop.set()
        self._writer.shutdown()
        self.reader.shutdown(cancel_futures=True)
        self.errands.wake()
        for watcher in self._watchers:
            watcher.join(timeout=1)  # Intake and capture are safe to cut short.
        outcomes = (future.result() for future in self._unheard if not future.exception())
        return [outcome.error for outcome in outcomes if outcome.error]

    def _watch(self, deliver: Callable[["Outcome[Arrivals]"], object]) -> None:
        from curator.inbox.inbox import Inbox
        from curator.review import projects

        inbox = Inbox(self.curator)
        linked_among = None
        for _ in inbox.changes(self._stop, lambda: self._store_stamp() == self._last_read):
            self.right_of_way.give()
            outcome = self._run(lambda _: inbox.take_in())
            deliver(outcome)
            if outcome.error:
                self._stop.wait(_PAUSE_AFTER_FAILURE)
            elif outcome.snapshot and outcome.snapshot.projects.keys() != linked_among:
                linked_among = outcome.snapshot.projects.keys()
                self._run(projects.link_current_folder)

    def _store_stamp(self) -> files.Stamp | None:
        return files.stamp(self.curator.home.store)

    def _run(self, job: Callable[[Curator], T]) -> Outcome[T]:
        value = error = snapshot = None
        try:
            value = job(self.curator)
        except CuratorError as failure:
            error = failure
        with self._reading, suppress(CuratorError):
            serial, self._last_read = next(self._serials), self._store_stamp()
            snapshot = self.curator.store.read()
            self.curator.uses()  # The card shows what was last read, and must not wait for it.
        return Outcome(value, error, snapshot, serial)
