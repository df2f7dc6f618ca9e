"""A one-line field that steps through a few values."""

from collections.abc import Sequence
from typing import Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.widget import Widget

from curator.tui import themes
from curator.tui.widgets.text import plain

T = TypeVar("T")


class Choice(Widget, Generic[T], can_focus=True):
    """Left and right step through the values, and a letter jumps to the next that starts so."""

    DEFAULT_CSS = "Choice { height: 1; text-wrap: nowrap; text-overflow: ellipsis; }"
    BINDINGS = [Binding("left", "step(-1)"), Binding("right,space", "step(1)")]

    def __init__(self, options: Sequence[tuple[str, T]], value: T) -> None:
        super().__init__()
        self._options = options
        self._at = [option for _, option in options].index(value)

    @property
    def value(self) -> T:
        return self._options[self._at][1]

    def render(self) -> Content:
        return (
            plain("‹ ", themes.MUTED)
            + plain(self._options[self._at][0])
            + plain(" ›", themes.MUTED)
        )

    def action_step(self, by: int) -> None:
        self._at = (self._at + by) % len(self._options)
        self.refresh()

    def on_click(self) -> None:
        self.action_step(1)

    def on_key(self, event: events.Key) -> None:
        total = len(self._options)
        for by in range(1, total + 1) if event.is_printable and event.character else ():
            if self._options[(self._at + by) % total][0].casefold()[:1] == event.character:
                self.action_step(by)
                return
