"""A text to read and close."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size

from curator.tui.dialogs.dialog import Dialog
from curator.tui.prose import Effect
from curator.tui.widgets.canvas import Scroller

Writer = Callable[[int], Sequence[Content]]
"""Gives the text's lines for a width."""

_FRAME_LINES = 4


class _Text(Scroller):
    def __init__(self, write: Writer) -> None:
        super().__init__()
        self._write = cache(write)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return min(len(self._write(width)), viewport.height - _FRAME_LINES)

    def lines(self, width: int, height: int) -> list[Content]:
        return self.window(self._write(width), height, "j")


class Page(Dialog[bool]):
    DEFAULT_CSS = "Page _Text { height: auto; }"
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

    def __init__(self, heading: str, write: Writer) -> None:
        super().__init__(heading)
        self._text = _Text(write)

    def body(self) -> ComposeResult:
        yield self._text

    def action_scroll_by(self, lines: int) -> None:
        self._text.scroll_by(lines)


class Question(Page):
    """A text to read before saying yes."""

    BINDINGS = [Binding("y", "agree"), Binding("n", "cancel")]
    HINTS = (("y", "yes"), ("esc", "no"))

    def effect_of(self, event: events.Key) -> Effect:
        return Effect.IRREVERSIBLE if event.key == "y" else super().effect_of(event)

    def action_agree(self) -> None:
        self.answer(True)
