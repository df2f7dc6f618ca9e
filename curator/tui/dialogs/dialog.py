"""The frame that dialogs share: a titled box, with a problem line and key hints at its foot."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import Static

from curator.tui import themes
from curator.tui.prose_detector import Effect
from curator.tui.widgets.text import key_hints, plain

T = TypeVar("T")

ENTER_IS_NO_ANSWER = "Press y to go ahead."
"""Enter may have been meant for an agent, so it never agrees to anything."""
_ROOMY_WIDTH = 88
_ROOMY_HEIGHT = 28


class Dialog(ModalScreen[T | None]):
    """Its result is None if it is cancelled."""

    DEFAULT_CSS = """
    Dialog {
        align: center middle;
        background: $background 60%;

        #box {
            width: 84;
            max-width: 100%;
            height: auto;
            max-height: 100%;
            padding: 0 1;
            background: $surface;
            border: round $primary;
            border-title-style: bold;
        }
        &.-roomy #box { padding: 1 2 0 2; }
        #foot { dock: bottom; height: auto; padding-top: 1; }
        Input, TextArea { background: $panel; }
        Input > .input--placeholder, TextArea > .text-area--placeholder { color: $foreground 64%; }
        Input:focus {
            background: $primary-muted;
            background-tint: transparent;
        }
        OptionList, VerticalScroll, TextArea {
            scrollbar-size-vertical: 1;
            scrollbar-color: $foreground 30%;
            scrollbar-background: $panel;
        }
    }
    """
    BINDINGS = [Binding("escape,ctrl+c,ctrl+q", "cancel")]
    HINTS: ClassVar[Sequence[tuple[str, str]]] = ()

    def __init__(self, heading: str) -> None:
        super().__init__()
        self._heading = heading
        self._foot = Static(key_hints(*self.HINTS), id="foot")

    def body(self) -> ComposeResult:
        raise NotImplementedError

    def hints(self) -> Sequence[tuple[str, str]]:
        return self.HINTS

    def effect_of(self, event: events.Key) -> Effect:
        """What a character, Enter or Backspace would do here."""
        if self.focused:
            return Effect.TEXT
        return Effect.COMMAND if event.key in self.active_bindings else Effect.NONE

    def compose(self) -> ComposeResult:
        width, height = self.app.size
        self.set_class(width >= _ROOMY_WIDTH and height >= _ROOMY_HEIGHT, "-roomy")
        with Vertical(id="box") as box:
            box.border_title = plain(self._heading)
            yield from self.body()
            yield self._foot

    def tell(self, problem: str, style: str = themes.BAD) -> None:
        """Show a line above the hints, or with "" remove it."""
        line = f"{problem}\n" if problem else ""
        self._foot.update(plain(line, style) + key_hints(*self.hints()))

    def answer(self, value: T | None) -> None:
        if self.is_active:
            self.dismiss(value)

    def action_cancel(self) -> None:
        self.answer(None)
