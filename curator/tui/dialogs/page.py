"""A text to read and close."""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Static

from curator.tui.dialogs.dialog import Dialog
from curator.tui.prose_detector import Effect
from curator.tui.widgets.lines import Layout, Lines

_FRAME_LINES = 4


class Page(Dialog[bool]):
    DEFAULT_CSS = "Page VerticalScroll { height: auto; & > Static { padding-right: 1; } }"
    BINDINGS = [
        Binding("q,enter,question_mark,exclamation_mark", "cancel"),
        Binding("j,J,down", "scroll_by(2)"),
        Binding("k,K,up", "scroll_by(-2)"),
        Binding("pagedown,space", "scroll_by(15)"),
        Binding("pageup", "scroll_by(-15)"),
        Binding("G,end", "scroll_by(100_000)"),
        Binding("g,home", "scroll_by(-100_000)"),
    ]
    HINTS: ClassVar[Sequence[tuple[str, str]]] = (("esc", "close"),)

    def __init__(self, heading: str, layout: Layout) -> None:
        super().__init__(heading)
        self._text = VerticalScroll(Static(Lines(cache(layout))), can_focus=False)

    def body(self) -> ComposeResult:
        self._fit_to_screen()
        yield self._text

    @on(events.Resize)
    def _fit_to_screen(self) -> None:
        self._text.styles.max_height = max(1, self.app.size.height - _FRAME_LINES)

    def action_scroll_by(self, lines: int) -> None:
        self._text.scroll_relative(y=lines, animate=False, immediate=True)


class Question(Page):
    """A text to read before saying yes."""

    BINDINGS = [Binding("y", "agree"), Binding("n", "cancel")]
    HINTS = (("y", "yes"), ("esc", "no"))

    def effect_of(self, event: events.Key) -> Effect:
        return Effect.IRREVERSIBLE if event.key == "y" else super().effect_of(event)

    def action_agree(self) -> None:
        self.answer(True)
