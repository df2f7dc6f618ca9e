"""The source session of a memory, opened at the cited turn."""

import asyncio
from collections.abc import Callable
from itertools import islice

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input, Static

from curator.base.errors import CuratorError
from curator.review.session_viewer import SourceSession
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.widgets.session_view import SessionView
from curator.tui.widgets.text import plain

_TURNS_PER_BATCH = 40
_FAR_LINES = 1_000_000


class SessionDialog(Dialog[None]):
    DEFAULT_CSS = """
    SessionDialog {
        #box { width: 100%; height: 100%; padding: 0; background: $background; }
        #foot { padding: 0 1; }
        #note { padding: 0 1; }
        SessionView { height: 1fr; }
        Input { display: none; }
    }
    """
    BINDINGS = [
        Binding("q", "cancel"),
        Binding("j,J,down", "scroll_by(1)"),
        Binding("k,K,up", "scroll_by(-1)"),
        Binding("pagedown,space,ctrl+d", "page(1)"),
        Binding("pageup,b,ctrl+u", "page(-1)"),
        Binding("g,home", "start"),
        Binding("G,end", "end"),
        Binding("c", "cited"),
        Binding("o", "fold"),
        Binding("slash", "search"),
        Binding("n", "match(1)"),
        Binding("N", "match(-1)"),
    ]
    HINTS = (("/", "search"), ("o", "output"), ("c", "cited"), ("esc", "back"))

    def __init__(self, heading: str, quote: str | None, load: Callable[[], SourceSession]) -> None:
        super().__init__(heading)
        self._quote = quote
        self._load = load
        self._note = Static(plain("Opening…", themes.MUTED), id="note")
        self._input = Input(placeholder="Search this session", compact=True)
        self._view: SessionView | None = None

    def body(self) -> ComposeResult:
        yield from (self._note, self._input)

    def on_mount(self) -> None:
        self._open()

    @work
    async def _open(self) -> None:
        try:
            session = await asyncio.to_thread(self._load)
        except CuratorError as error:
            self._note.update(plain(str(error), themes.WARNING))
            return
        view = SessionView(len(session), session.cited, self._quote if session.is_quoted else None)
        masked = session.masked()
        while batch := await asyncio.to_thread(lambda: list(islice(masked, _TURNS_PER_BATCH))):
            for index, turn in batch:
                view.turns[index] = turn
            if self._view is None:
                await self._show(view, session)
            view.redraw()

    async def _show(self, view: SessionView, session: SourceSession) -> None:
        note = session.note or ""
        if not note and not session.is_quoted:
            note = "The closest match, not a quote."
        self._note.update(plain(note, themes.WARNING))
        self._note.display = bool(note)
        await self.get_child_by_id("box").mount(view, after=self._note)
        self._view = view

    def action_scroll_by(self, lines: int) -> None:
        if self._view:
            self._view.scroll_by(lines)

    def action_page(self, pages: int) -> None:
        self.action_scroll_by(pages * max(1, self.size.height - 6))

    def action_start(self) -> None:
        if self._view:
            self._view.go_to(0)
            self._view.scroll_by(-_FAR_LINES)

    def action_end(self) -> None:
        if self._view:
            self._view.go_to(len(self._view.turns) - 1)
            self._view.scroll_by(_FAR_LINES)

    def action_cited(self) -> None:
        if self._view:
            self._view.go_to(self._view.cited)

    def action_fold(self) -> None:
        if self._view:
            self._view.toggle_folds()

    def action_search(self) -> None:
        self._input.display = True
        self.set_focus(self._input)

    def action_match(self, by: int) -> None:
        if self._view:
            self._view.searched = self._input.value
            result = self._view.step_match(by)
            if " of " in result:
                result += " · n next, N previous"
            self.tell(result, themes.MUTED)

    def action_cancel(self) -> None:
        if self._input.display:
            self._input.value = ""
            self._input.display = False
            self.set_focus(None)
        else:
            self.answer(None)

    @on(Input.Changed)
    def _search(self) -> None:
        self.action_match(0)

    @on(Input.Submitted)
    def _keep_search(self) -> None:
        self.set_focus(None)
