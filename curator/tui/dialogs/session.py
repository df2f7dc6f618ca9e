"""An open session: a past one from its start, or a memory's source at the cited turn."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import NamedTuple

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, Static

from curator.base.errors import CuratorError
from curator.base.words import count
from curator.sessions.masking import Masker
from curator.sessions.search import folded
from curator.sessions.viewer import OpenSession
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.dialogs.page import Page
from curator.tui.pane import Pane
from curator.tui.prose_detector import Effect
from curator.tui.widgets.session_view import SessionView
from curator.tui.widgets.status import StatusLine
from curator.tui.widgets.text import key_hints, labelled, plain
from curator.tui.widgets.turns import HIGHLIGHT

_MARK = HIGHLIGHT.plain


class _Key(NamedTuple):
    keys: str
    action: str
    effect: Effect = Effect.MOVE


_KEYS = (
    _Key("m", "remember", Effect.COMMAND),
    _Key("D", "distil", Effect.IRREVERSIBLE),
    _Key("j,down", "step(1)"),
    _Key("k,up", "step(-1)"),
    _Key("J", "scroll_by(1)"),
    _Key("K", "scroll_by(-1)"),
    _Key("pagedown,space,ctrl+d", "page(1)"),
    _Key("pageup,b,ctrl+u", "page(-1)"),
    _Key("g,home", "end(False)"),
    _Key("G,end", "end(True)"),
    _Key("tab", "highlight(1)"),
    _Key("shift+tab", "highlight(-1)"),
    _Key("right_square_bracket", "message(1)"),
    _Key("left_square_bracket", "message(-1)"),
    _Key("c", "cited"),
    _Key("enter", "fold", Effect.COMMAND),
    _Key("o", "fold_all", Effect.COMMAND),
    _Key("slash", "search", Effect.COMMAND),
    _Key("n", "match(1)"),
    _Key("N", "match(-1)"),
    _Key("question_mark", "help", Effect.COMMAND),
    _Key("q", "cancel", Effect.COMMAND),
)
_EFFECTS = {key: entry.effect for entry in _KEYS for key in entry.keys.split(",")}
_HELP = {
    "m": "Make a memory from the passage under the cursor",
    "D": "Distil this session now",
    "tab shift-tab": f"Next or previous turn that is worth a look, marked {_MARK}",
    "] [": "Next or previous message of yours",
    "j k": "Next or previous passage",
    "J K": "Scroll by a line",
    "space b": "Scroll by a page",
    "g G": "Start or end",
    "c": "Back to the turn at which it was opened",
    "enter o": "Unfold this turn's output, or all of it",
    "/ n N": "Search; next or previous match",
    "esc": "Back",
}
# The most useful first. As many are shown as fit.
_HINTS = (("m", "memory"), ("tab", f"next {_MARK}"), ("D", "distil"), ("/", "search"))
_MORE_HINTS = (("]", "your next"), ("o", "output"), ("esc", "back"))


class SessionActions(NamedTuple):
    remember: Callable[[OpenSession, int, str], Awaitable[None]]
    """Takes the position of a turn, and a passage of it."""
    distil: Callable[[OpenSession], Awaitable[None]]


class SessionDialog(Dialog[None]):
    DEFAULT_CSS = """
    SessionDialog {
        #box, &.-roomy #box { width: 100%; height: 100%; padding: 0; background: $background; }
        #foot { padding: 0 1; }
        #note { padding: 0 1; }
        SessionView { height: 1fr; }
        StatusLine { height: 1; background: $surface; }
        Input { display: none; }
    }
    """
    BINDINGS = [Binding(entry.keys, entry.action) for entry in _KEYS]

    def __init__(
        self,
        pane: Pane,
        heading: str,
        load: Callable[[], OpenSession],
        actions: SessionActions,
        words: Sequence[str] = (),
    ) -> None:
        """`words` are those of the search that found the session."""
        super().__init__(heading)
        self._pane = pane
        self._load = load
        self._actions = actions
        self._words = words
        self._note = Static(plain("Opening…", themes.MUTED), id="note")
        self._input = Input(placeholder="Search this session", compact=True)
        self._status = StatusLine()
        self._view: SessionView | None = None
        self._position = ""

    def body(self) -> ComposeResult:
        yield from (self._note, self._input, self._status)

    def hints(self) -> Sequence[tuple[str, str]]:
        hints = [*_HINTS, *_MORE_HINTS, ("?", "keys")]
        while len(hints) > 1 and key_hints(*hints).cell_length > self.size.width - 4:
            del hints[-2]
        return hints

    def tell(self, problem: str, style: str = themes.BAD) -> None:
        self._status.say(problem, style)

    def effect_of(self, event: events.Key) -> Effect:
        return Effect.TEXT if self.focused else _EFFECTS.get(event.key, Effect.NONE)

    def on_mount(self) -> None:
        self._pane.status.mirror = self._status
        self._pane.redacted.subscribe(self, self._mask_again)
        self._open()

    def on_unmount(self) -> None:
        if self._pane.status.mirror is self._status:
            self._pane.status.mirror = None

    def on_resize(self) -> None:
        self._foot.update(key_hints(*self.hints()))

    @work
    async def _open(self) -> None:
        try:
            session = await asyncio.to_thread(self._load)
        except CuratorError as error:
            self._note.update(plain(str(error), themes.WARNING))
            return
        self._note.update(plain(session.start.note or "", themes.WARNING))
        self._note.display = bool(session.start.note)
        view = SessionView(session, self._words, self._say_position)
        await self.get_child_by_id("box").mount(view, after=self._note)
        self._view = view
        self._mask_again()  # A redaction may have come while it was being read.
        self._say_position()
        try:
            while not session.is_complete:
                await asyncio.to_thread(session.read_more)
                view.redraw()
                if self._status.message == self._position:
                    self._say_position()
        except CuratorError as error:
            self.tell(self._pane.curator.mask(f"The rest of the file {error}."))

    def _mask_again(self, _: None = None) -> None:
        if self._view:
            self._view.session.use_masker(Masker(self._pane.curator))
            self._view.forget_layouts()

    def _say_position(self) -> None:
        if self._view is None or self._view.session.transcript is None:
            return
        session = self._view.session
        turn = self._view.cursor.turn
        marked = session.highlights
        position = f"turn {turn + 1:,} of {len(session):,}{'' if session.is_complete else '…'}"
        if turn in marked:
            position += f" · {_MARK} {list(marked).index(turn) + 1}/{len(marked)} {marked[turn]}"
        elif marked:
            position += f" · {len(marked):,} {_MARK} worth a look"
        self._position = position
        self.tell(position, themes.MUTED)

    async def action_remember(self) -> None:
        if view := self._view:
            remember = partial(self._actions.remember, view.session, view.cursor.turn, view.passage)
            await self._pane.perform(remember)

    async def action_distil(self) -> None:
        if self._view:
            await self._pane.perform(partial(self._actions.distil, self._view.session))

    def action_step(self, by: int) -> None:
        if self._view:
            self._view.step(by)

    def action_scroll_by(self, lines: int) -> None:
        if self._view:
            self._view.scroll_by(lines)

    def action_page(self, pages: int) -> None:
        self.action_scroll_by(pages * max(1, self.size.height - 6))

    def action_end(self, is_last: bool) -> None:
        if self._view:
            self._view.go_to_end(is_last)

    def action_highlight(self, by: int) -> None:
        view = self._view
        if view and view.session.highlights:
            view.go_to_highlight(_next_of(list(view.session.highlights), view, by))
        elif view:
            self.tell("No turn here stands out.", themes.MUTED)

    def action_message(self, by: int) -> None:
        view = self._view
        if view and (turns := view.session.users_turns()):
            view.go_to(_next_of(turns, view, by))
        elif view:
            self.tell("You said nothing here.", themes.MUTED)

    def action_cited(self) -> None:
        if self._view:
            self._view.go_to(min(self._view.session.start.index, len(self._view.session) - 1))

    def action_fold(self) -> None:
        if self._view:
            self._view.toggle_fold()

    def action_fold_all(self) -> None:
        if self._view:
            self._view.toggle_folds()

    async def action_help(self) -> None:
        await self.app.push_screen(Page("Keys in a session", _help))

    def action_search(self) -> None:
        self._input.display = True
        self.set_focus(self._input)

    async def action_match(self, by: int) -> None:
        """Go to the next or previous turn that matches, or with 0 the nearest."""
        view = self._view
        if view is None:
            return
        if self._input.display:
            view.words = [folded(self._input.value)] if self._input.value else []
        words = view.words
        start = view.cursor.turn + by
        found = await asyncio.to_thread(view.session.find, words, start, by or 1)
        if words != view.words:
            return  # More has been typed since.
        if found:
            view.go_to_match(found.position)
            place = f"{found.rank:,} of {count(found.total, 'turn')}"
            self.tell(f"{place} · n next, N previous", themes.MUTED)
        else:
            view.redraw()
            self.tell("no match" if words else "", themes.MUTED)

    def action_cancel(self) -> None:
        if not self._input.display:
            self.answer(None)
            return
        with self._input.prevent(Input.Changed):
            self._input.value = ""
        self._input.display = False
        self.set_focus(None)
        if self._view:
            self._view.words = []
            self._view.redraw()
        self._say_position()

    @on(Input.Changed)
    @work(group="search", exclusive=True)
    async def _search(self) -> None:
        await self.action_match(0)

    @on(Input.Submitted)
    def _keep_search(self) -> None:
        self.set_focus(None)


def _next_of(turns: list[int], view: SessionView, by: int) -> int:
    """The next or previous of some turns from the cursor, round the end if need be."""
    start = view.cursor.turn + by
    return min(turns, key=lambda turn: (turn - start) * by % len(view.session))


def _help(width: int) -> list[Content]:
    column = max(map(len, _HELP)) + 2
    rows = (labelled(keys, plain(does), width, column, themes.KEY) for keys, does in _HELP.items())
    return [line for row in rows for line in row]
