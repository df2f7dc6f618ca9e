"""Runs long requests one after another, and in between captures the sessions that have ended."""

import queue
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from curator.base.errors import BusyError, CuratorError
from curator.base.words import count
from curator.review.curator import Curator
from curator.tui.report import Report, Reporter

if TYPE_CHECKING:
    from curator.capture.backlog import Batch

_FIRST_LOOK_AFTER = 2
_LOOK_EVERY = 30


Errand = Callable[[Curator, Reporter], str]
"""Slow work that may report its progress, and returns what came of it."""


class Errands:
    def __init__(self, curator: Curator, stop: threading.Event) -> None:
        self._curator, self._stop = curator, stop
        self._requests: queue.SimpleQueue[Errand | None] = queue.SimpleQueue()

    def request(self, errand: Errand) -> None:
        """It takes its turn with captures, which use the same model and the same lock."""
        self._requests.put(errand)

    def capture(self, batch: "Batch", agents_to_enable: Sequence[str]) -> None:
        self.request(lambda _, report: self._capture_batch(batch, agents_to_enable, report))

    def wake(self) -> None:
        self._requests.put(None)

    def run(self, report: Reporter) -> None:
        pause = _FIRST_LOOK_AFTER
        while True:
            request = None
            with suppress(queue.Empty):
                request = self._requests.get(timeout=pause)
            if self._stop.is_set():
                return
            pause = _LOOK_EVERY
            try:
                if request:
                    report(Report(request(self._curator, report)))
                else:
                    self._notice(report)
            except CuratorError as error:
                if request or not isinstance(error, BusyError):
                    report(Report(str(error), is_failure=True))

    def _capture_batch(self, batch: "Batch", agents: Sequence[str], report: Reporter) -> str:
        from curator.capture import backlog
        from curator.capture.capture import capturing

        done = proposed = 0
        with capturing(self._curator) as run:
            for done, (_, captured) in enumerate(backlog.work_through(run, batch.sessions), 1):
                proposed += len(captured.new)
                share = max(done / len(batch.sessions), proposed / backlog.ENOUGH)
                tally = f"{count(done, 'session')} read, {proposed} proposed"
                report(Report.of_progress(share, tally))
                if self._stop.is_set():
                    return ""
            left = len(backlog.unread(run))
        if agents:
            backlog.enable(self._curator, agents)
        more = f" {left:,} to go: capture again for more." if left else ""
        return f"Proposed {count(proposed)} from {count(done, 'session')}.{more}"

    def _notice(self, report: Reporter) -> None:
        curator = self._curator
        if not (curator.settings.capture.agents or any(curator.home.queue.glob("*.json"))):
            return
        from curator.capture import backlog
        from curator.capture.capture import capturing

        with capturing(curator, wait=False) as run:
            for _, captured in backlog.work_through(run, backlog.finished(run)):
                if captured.new:
                    report(
                        Report(f"Proposed {count(len(captured.new))} from a session that ended.")
                    )
                if self._stop.is_set():
                    return
