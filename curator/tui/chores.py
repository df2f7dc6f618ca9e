"""What the pane keeps up in the background, so that hooks find it done."""

import threading
from collections.abc import Callable

from curator.errors import CuratorError
from curator.review.curator import Curator
from curator.tui.session_desk import Report

_FIRST_AFTER = 0.5
_EVERY = 3


class _StoppedError(Exception):
    """The pane is closing."""


class Chores:
    def __init__(self, curator: Curator, stop: threading.Event) -> None:
        self._curator, self._stop = curator, stop
        self._wants_model = False
        self._embedded: object = None

    def fetch_model(self) -> None:
        self._wants_model = True

    def run(self, report: Callable[[Report], object]) -> None:
        pause, last_trouble = _FIRST_AFTER, None
        while not self._stop.wait(pause):
            pause = _EVERY
            try:
                self._fetch(report)
                self._embed()
            except _StoppedError:
                return
            except CuratorError as error:
                if str(error) != last_trouble:
                    report(Report(last_trouble := str(error), is_failure=True))

    def _fetch(self, report: Callable[[Report], object]) -> None:
        if not self._wants_model:
            return
        from curator.recall import download, model

        self._wants_model, self._embedded, done = False, None, 0

        def advance(size: int) -> None:
            nonlocal done
            self._go_on()
            done += size
            report(Report.of_progress(done / model.SIZE, "Fetching the model"))

        try:
            download.fetch(self._curator.home.model, advance)
        except CuratorError as error:
            advice = "Search is by words until `memcurator model fetch` succeeds."
            report(Report(f"{error} {advice}", is_failure=True))
        else:
            report(Report("The model is here, and search now goes by meaning too."))

    def _embed(self) -> None:
        from curator.recall import vectors

        if (snapshot := self._curator.store.read()) is not self._embedded:
            self._embedded = snapshot
            vectors.add_all(self._curator.home, lambda _: self._go_on())

    def _go_on(self) -> None:
        if self._stop.is_set():
            raise _StoppedError
