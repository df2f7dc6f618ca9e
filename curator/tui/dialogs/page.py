"""A text to read and close."""

from collections.abc import Sequence
from functools import cache
from typing import ClassVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.widgets import Static

from curator.tui import themes
from curator.tui.dialogs.dialog import ENTER_IS_NO_ANSWER, Dialog
from curator.tui.prose_detector import Effect
from curator.tui.widgets.lines import Layout, Lines

_FOOT_LINES = 2


class Page(Dialog[bool]):
    DEFAULT_CSS = """
    Page {
        &.-wide #box { width: 124; }
        VerticalScroll { height: auto; & > Static { padding-right: 1; } }
    }
    """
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

    def __init__(self, heading: str, layout: Layout, *, is_wide: bool = False) -> None:
        super().__init__(heading)
        self.set_class(is_wide, "-wide")
        self._text = VerticalScroll(Static(Lines(cache(layout))), can_focus=False)

    def body(self) -> ComposeResult:
        yield self._text

    def hints(self) -> Sequence[tuple[str, str]]:
        return [*self.HINTS, ("j k", "scroll")] if self._text.max_scroll_y else self.HINTS

    @on(events.Mount)
    @on(events.Resize)
    def _fit_to_screen(self) -> None:
        frame_lines = self.query_one("#box").styles.gutter.height + _FOOT_LINES
        self._text.styles.max_height = max(1, self.app.size.height - frame_lines)
        self.call_after_refresh(self.tell, "")  # Only then is it known whether the text scrolls.

    def action_scroll_by(self, lines: int) -> None:
        self._text.scroll_relative(y=lines, animate=False, immediate=True)


class Question(Page):
    """A text to read before saying yes."""

    BINDINGS = [Binding("y", "agree"), Binding("n", "cancel"), Binding("enter", "remind")]
    HINTS = (("y", "yes"), ("esc", "no"))

    def effect_of(self, event: events.Key) -> Effect:
        return Effect.IRREVERSIBLE if event.key == "y" else super().effect_of(event)

    def action_remind(self) -> None:
        self.tell(ENTER_IS_NO_ANSWER, themes.WARNING)

    def action_agree(self) -> None:
        self.answer(True)
