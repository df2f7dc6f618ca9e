"""What the pane keeps up in the background, so that hooks find it done."""

import threading
import time
from contextlib import suppress

from curator.base.errors import CuratorError
from curator.base.home import abbreviate
from curator.base.words import count
from curator.review import describe
from curator.review.curator import Curator
from curator.tui.report import Report, Reporter

_FIRST_AFTER = 0.5
_EVERY = 2
_CHECK_EVERY = 15
_QUIET_AFTER = 60


class _StoppedError(Exception):
    """The pane is closing."""


class Chores:
    def __init__(self, curator: Curator, stop: threading.Event) -> None:
        self._curator, self._stop = curator, stop
        self._wants_model = False
        self._embedded: object = None
        self._team: object = []
        self._checked: tuple[object, float] = None, 0

    def fetch_model(self) -> None:
        self._wants_model = True

    def run(self, report: Reporter) -> None:
        pause, last_trouble = _FIRST_AFTER, None
        while not self._stop.wait(pause):
            pause = _EVERY
            try:
                self._fetch(report)
                self._look_at_team(report)
                self._check(report)
                self._embed()
                self._wake_worker()
            except _StoppedError:
                return
            except CuratorError as error:
                if str(error) != last_trouble:
                    report(Report(last_trouble := str(error), is_failure=True))

    def _fetch(self, report: Reporter) -> None:
        if not self._wants_model:
            return
        from curator.search import download, model_files

        self._wants_model, self._embedded, done = False, None, 0

        def advance(size: int) -> None:
            nonlocal done
            self._go_on()
            done += size
            report(Report.of_progress(done / model_files.SIZE, "Fetching the model"))

        try:
            download.fetch(self._curator.home.model, advance)
        except CuratorError as error:
            advice = "Search is by words until `memcurator model fetch` succeeds."
            report(Report(f"{error} {advice}", is_failure=True))
        else:
            report(Report("The model is here, and search now goes by meaning too."))

    def _look_at_team(self, report: Reporter) -> None:
        from curator.team import incoming

        roots = incoming.folders(self._curator)
        if (fingerprint := incoming.fingerprint(roots)) == self._team:
            return
        self._team, offered = fingerprint, incoming.take_in(self._curator)
        if offered.new:
            report(Report(f"{count(len(offered.new), 'proposal')} from your team.", offers="team"))
        for path, why in offered.unreadable[:1]:
            report(Report(f"{abbreviate(path)}: {why}", is_failure=True))

    def _check(self, report: Reporter) -> None:
        """Soon after a change, so that a new proposal's card has its cautions, and else seldom."""
        snapshot = self._curator.store.read()
        last, last_at = self._checked
        if snapshot is last and time.monotonic() - last_at < _CHECK_EVERY:
            return
        self._checked = snapshot, time.monotonic()
        if any(project.paths for project in snapshot.projects.values()):
            from curator.checks import checking

            if doubted := checking.check(self._curator, again=False).newly_in_doubt:
                report(
                    Report(
                        f"Now in doubt, under Stale: {describe.subject(doubted)}.", is_warning=True
                    )
                )

    def _embed(self) -> None:
        from curator.recall import vectors

        if (snapshot := self._curator.store.read()) is not self._embedded:
            self._embedded = snapshot
            vectors.add_all(self._curator.home, lambda _: self._go_on())

    def _wake_worker(self) -> None:
        """For the last turns of a session, which the hook's throttle left and no end followed."""
        from curator.capture import jobs

        if jobs.older_than(self._curator.home, _QUIET_AFTER):
            with suppress(OSError):
                jobs.start_worker(self._curator.home, unless_within=_QUIET_AFTER)

    def _go_on(self) -> None:
        if self._stop.is_set():
            raise _StoppedError
