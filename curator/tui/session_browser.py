"""Runs the Sessions view: lists and searches on a thread, and keeps its two widgets current.

It is made when the view is first opened, so that it costs the pane's start nothing.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from textual.screen import Screen
from textual.worker import get_current_worker

from curator.agents.sessions import PastSession
from curator.base.errors import CuratorError
from curator.memory.model import Place
from curator.review.curator import Curator
from curator.sessions import search
from curator.sessions.catalog import Catalog
from curator.sessions.masking import Masker
from curator.sessions.search import Found
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.session_state import SessionState
from curator.tui.widgets.session_card import SessionCard
from curator.tui.widgets.session_list import SessionList

_SECONDS_BETWEEN_LISTINGS = 5
_SECONDS_BETWEEN_UPDATES = 0.15
_SECONDS_TO_FINISH_TYPING = 0.2


class _Query(NamedTuple):
    """When any of this changes, what is on screen is wrong."""

    words: list[str]
    place: Place | None
    redactions: int


@dataclass
class _Listing:
    """One pass over the sessions."""

    query: _Query
    is_refresh: bool
    """Whether the last one's results stay on screen until this one is complete."""
    is_over: bool = False


class SessionBrowser:
    def __init__(
        self,
        screen: Screen[None],
        state: ListState,
        keymap: Keymap,
        curator: Curator,
        discover: Callable[[], Sequence[PastSession]],
        redraw: Callable[[], None],
    ) -> None:
        self.state = SessionState(state)
        self.list = SessionList(self.state)
        self.card = SessionCard(self.state, keymap, curator)
        self._screen = screen
        self._curator = curator
        self._discover = discover
        self._redraw = redraw
        self._catalog: Catalog | None = None
        self._projects = state.snapshot.projects
        self._listing: _Listing | None = None
        screen.set_interval(_SECONDS_BETWEEN_LISTINGS, self._look_for_new_sessions)

    def redraw(self) -> None:
        self._follow_state()
        self.list.redraw()
        self.card.redraw()

    def _follow_state(self) -> None:
        """List the sessions again if what is asked for, or what may be shown, has changed."""
        state = self.state.list_state
        query = _Query(self.state.words, state.place, len(state.snapshot.redactions))
        last = self._listing.query if self._listing else None
        are_projects_new = state.snapshot.projects != self._projects
        self._projects = state.snapshot.projects
        if are_projects_new or (last and last.redactions != query.redactions):
            self._catalog = None
        if query != last:
            self.state.show(())
            self.state.progress = (0, 0)
            if last and last.redactions == query.redactions:
                state.session_cursor = None
            self._start(_Listing(query, is_refresh=False))
        elif are_projects_new:
            self._start(_Listing(query, is_refresh=self.state.progress is None))

    def _look_for_new_sessions(self) -> None:
        """A search is not repeated, as it reads every file."""
        is_in_view = self._screen.is_active and self.state.list_state.view is View.SESSIONS
        last = self._listing
        if is_in_view and last and last.is_over and not last.query.words:
            self._start(_Listing(last.query, is_refresh=True))

    def _start(self, listing: _Listing) -> None:
        self._listing = listing
        self._screen.run_worker(
            partial(self._list, listing, self._catalog),
            group="sessions",
            exclusive=True,
            thread=True,
        )

    def _list(self, listing: _Listing, catalog: Catalog | None) -> None:
        """Runs on a thread, and hands its results to the screen's."""
        worker = get_current_worker()
        query = listing.query
        send = partial(self._screen.call_later, self._show, listing)
        if query.words:
            worker.cancelled_event.wait(_SECONDS_TO_FINISH_TYPING)
        try:
            catalog = catalog or Catalog(self._curator)
            mask = Masker(self._curator)
            sessions = self._discover()
        except CuratorError as error:
            send(catalog, (), None, str(error))
            return
        found: list[Found] = []
        sent_at = time.monotonic()
        for done, past in enumerate(sessions):
            if worker.is_cancelled:
                return
            if not listing.is_refresh and time.monotonic() - sent_at > _SECONDS_BETWEEN_UPDATES:
                send(catalog, tuple(found), (done, len(sessions)))
                sent_at = time.monotonic()
            session = catalog.summary(past)
            if session is None or query.place not in (None, session.place):
                continue
            if match := search.find(session, query.words, mask, lambda: worker.is_cancelled):
                found.append(match)
        send(catalog, tuple(found), None)

    def _show(
        self,
        listing: _Listing,
        catalog: Catalog | None,
        found: Sequence[Found],
        progress: tuple[int, int] | None,
        problem: str | None = None,
    ) -> None:
        if listing is not self._listing:
            return
        listing.is_over = progress is None
        self._catalog = catalog
        state = self.state
        if (found, progress, problem) != (state.found, state.progress, state.problem):
            state.progress = progress
            state.problem = problem
            state.show(found)
            self._redraw()
