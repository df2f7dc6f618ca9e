"""The pane's threads. They never touch a widget: their results reach the pane as messages."""

import asyncio
import itertools
import threading
import time
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any, Generic, TypeVar

from curator.app import Step, Synced, Syncer
from curator.base import files, log, platform
from curator.base.errors import CuratorError
from curator.base.home import abbreviate
from curator.base.words import count
from curator.capture import queue
from curator.review import describe
from curator.review.curator import BURST_SECONDS, Curator
from curator.store.snapshot import Snapshot
from curator.tui.jobs import Job, Report, Reporter

T = TypeVar("T")

_SECONDS_AFTER_FAILURE = 2
_SECONDS_BEFORE_FIRST_SYNC = 0.5
_SECONDS_BETWEEN_SYNCS = 2
_SECONDS_BEFORE_FIRST_CAPTURE = 2
_SECONDS_BETWEEN_CAPTURES = 30
_SECONDS_UNTIL_SESSION_IS_QUIET = 60


@dataclass(frozen=True)
class Outcome(Generic[T]):
    """What a task returned or why it failed, and the store as it stood afterwards."""

    value: T | None
    error: CuratorError | None
    snapshot: Snapshot | None
    serial: int
    """Rises with each reading of the store, as outcomes may be delivered out of order."""


class _ClosingError(Exception):
    """Ends a job when the pane closes."""


class Workers:
    """One thread each for writes, lookups, dropped files, periodic syncing and long jobs."""

    def __init__(self, curator: Curator) -> None:
        self.curator = curator
        self.lookups = ThreadPoolExecutor(max_workers=1, thread_name_prefix="lookups")
        self.keyboard_is_quiet = threading.Event()
        self.keyboard_is_quiet.set()
        self._writer = ThreadPoolExecutor(max_workers=1, thread_name_prefix="writer")
        self._threads: list[threading.Thread] = []
        self._jobs: SimpleQueue[Job | None] = SimpleQueue()
        self._stop = threading.Event()
        self._syncer = Syncer(curator, self._stop.is_set)
        self._unreported: set[Future[Outcome[Any]]] = set()
        self._reading = threading.Lock()
        self._serials = itertools.count(1)
        self._last_read: object = None
        self._end_of_burst: threading.Timer | None = None
        self._deferring = ExitStack()
        self._deferring.enter_context(curator.deferring())

    def write(self, task: Callable[[Curator], T], delay: float = 0) -> Awaitable[Outcome[T]]:
        """Queue a change now. Changes run in order, and finish even if nobody waits for them.

        A `delay` in seconds leaves the interpreter to the UI thread, which has a frame to draw.
        """
        future = self._writer.submit(self._run_write, task, time.monotonic() + delay)
        self._unreported.add(future)

        async def outcome() -> Outcome[T]:
            result = await asyncio.shield(asyncio.wrap_future(future))
            self._unreported.discard(future)
            return result

        return asyncio.ensure_future(outcome())

    async def finish_writes(self) -> None:
        """Wait for the changes that have been queued so far."""
        await asyncio.wrap_future(self._writer.submit(lambda: None))

    def request(self, job: Job) -> None:
        """Queue a long job. It takes turns with captures, which use the same model and lock."""
        self._jobs.put(job)

    def start(
        self,
        deliver: Callable[[Outcome[Synced]], object],
        report: Reporter,
        crash: Callable[[Exception], object],
    ) -> None:
        def guarded(loop: Callable[[], None]) -> None:
            try:
                loop()
            except _ClosingError:
                return
            except Exception as error:  # noqa: BLE001 (a pane that has stopped watching must say so)
                crash(error)

        def report_or_stop(message: Report) -> None:
            if self._stop.is_set():
                raise _ClosingError
            report(message)

        loops = (
            partial(self._watch_files, deliver),
            partial(self._sync_periodically, report_or_stop),
            partial(self._run_jobs, report_or_stop),
        )
        self._threads = [threading.Thread(target=guarded, args=[f], daemon=True) for f in loops]
        for thread in self._threads:
            thread.start()

    def close(self) -> list[CuratorError]:
        """Wait until every write is on disk and published. Returns the failures never shown."""
        self._stop.set()
        self.keyboard_is_quiet.set()
        self._jobs.put(None)
        self._writer.shutdown()
        self.lookups.shutdown(wait=False, cancel_futures=True)
        if self._end_of_burst:
            self._end_of_burst.cancel()
        for thread in self._threads:
            thread.join(timeout=1)  # What they do is safe to cut short.
        outcomes = (future.result() for future in self._unreported if not future.exception())
        failures = [outcome.error for outcome in outcomes if outcome.error]
        try:
            self._deferring.close()
        except CuratorError as error:
            failures.append(CuratorError(f"{error} Your verdicts are saved in the journal."))
        return failures

    def _run(self, task: Callable[[Curator], T]) -> Outcome[T]:
        value = error = snapshot = None
        try:
            value = task(self.curator)
        except CuratorError as failure:
            error = failure
        with self._reading:
            serial = next(self._serials)
            self._last_read = self._store_stamps()
            with log.ignoring(CuratorError, because="the next sync reports a damaged store"):
                snapshot = self.curator.store.read()
                self.curator.uses()  # The card shows what was last read, and must not wait for it.
        return Outcome(value, error, snapshot, serial)

    def _run_write(self, task: Callable[[Curator], T], not_before: float) -> Outcome[T]:
        if self._end_of_burst:
            self._end_of_burst.cancel()
        time.sleep(max(0, not_before - time.monotonic()))
        outcome = self._run(task)
        self._end_of_burst = threading.Timer(BURST_SECONDS, self._publish)
        self._end_of_burst.start()
        return outcome

    def _publish(self) -> None:
        with log.ignoring(CuratorError, because="the next sync tries again, and reports it"):
            self.curator.refresh()

    def _store_stamps(self) -> object:
        return files.stamp(self.curator.home.store), files.stamp(self.curator.home.journal)

    def _watch_files(self, deliver: Callable[[Outcome[Synced]], object]) -> None:
        """Take in dropped files, and notice what other processes have written."""

        def is_store_known() -> bool:
            return self._store_stamps() == self._last_read

        for _ in self._syncer.inbox.changes(self._stop, is_store_known):
            outcome = self._run(lambda _: self._syncer.sync(Step.INBOX))
            deliver(outcome)
            if outcome.error:
                self._stop.wait(_SECONDS_AFTER_FAILURE)

    def _sync_periodically(self, report: Reporter) -> None:
        pause = _SECONDS_BEFORE_FIRST_SYNC
        last_failure = None
        while not self._stop.wait(pause):
            pause = _SECONDS_BETWEEN_SYNCS
            if self.curator.is_in_burst:
                continue
            try:
                for step in Step.TEAM | Step.AGENT_MEMORY | Step.CHECKS | Step.VECTORS:
                    for message in _reports(self._syncer.sync(step)):
                        report(message)
                self._wake_worker()
                platform.release_free_memory()
            except CuratorError as error:
                if str(error) != last_failure:
                    last_failure = str(error)
                    report(Report(last_failure, is_failure=True))

    def _wake_worker(self) -> None:
        """A session's last turns stay queued if they came too soon after its previous capture."""
        home = self.curator.home
        if queue.count_new(home, older_than_seconds=_SECONDS_UNTIL_SESSION_IS_QUIET):
            with log.ignoring(OSError, because="`doctor` reports a worker that cannot start"):
                queue.start_worker(home, unless_within=_SECONDS_UNTIL_SESSION_IS_QUIET)

    def _run_jobs(self, report: Reporter) -> None:
        """Run the requested jobs, and in between capture the sessions that hooks have missed."""
        pause = _SECONDS_BEFORE_FIRST_CAPTURE
        while True:
            try:
                job = self._jobs.get(timeout=pause)
            except Empty:
                job = None
            if self._stop.is_set():
                return
            pause = _SECONDS_BETWEEN_CAPTURES
            try:
                if job:
                    report(Report(job(self.curator, report), ends=job))
                else:
                    for message in _reports(self._syncer.sync(Step.MISSED_SESSIONS)):
                        report(message)
            except CuratorError as error:
                report(Report(str(error), is_failure=True))


def _reports(synced: Synced) -> Iterator[Report]:
    for _, captured in synced.sessions:
        if captured.new:
            yield Report(f"Proposed {count(len(captured.new))} from a session that ended.")
    if synced.team and synced.team.new:
        yield Report(f"{count(len(synced.team.new), 'proposal')} from your team.", offers="team")
    if synced.team and synced.team.unreadable:
        path, cause = synced.team.unreadable[0]
        yield Report(f"{abbreviate(path)}: {cause}", is_failure=True)
    if synced.agent_memory and synced.agent_memory.new:
        yield Report(f"Proposed {count(len(synced.agent_memory.new))} that an agent wrote itself.")
    if synced.agent_memory and synced.agent_memory.unreadable:
        path, cause = synced.agent_memory.unreadable[0]
        yield Report(f"{abbreviate(path)}: {cause}", is_failure=True)
    if synced.newly_in_doubt:
        subject = describe.subject(synced.newly_in_doubt)
        yield Report(f"Now in doubt, under Stale: {subject}.", is_warning=True)
