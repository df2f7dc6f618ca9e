"""A question that takes `y`. It keeps to the bottom, so that the card stays readable."""

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Static

from curator.tui import themes
from curator.tui.dialogs.dialog import ENTER_IS_NO_ANSWER, Dialog
from curator.tui.prose_detector import Effect
from curator.tui.widgets.text import plain


class Confirm(Dialog[bool]):
    DEFAULT_CSS = """
    Confirm {
        align: center bottom;
        background: transparent;
        #box, &.-roomy #box { width: 100%; padding: 0 1; border: round $warning; }
        #foot { dock: none; padding-top: 0; }
    }
    """
    BINDINGS = [Binding("y", "agree"), Binding("n,q", "cancel")]
    HINTS = (("y", "yes"), ("esc", "no"))

    def __init__(self, question: str, detail: str = "", *, can_undo: bool = False) -> None:
        super().__init__(question)
        self._detail = detail
        self._can_undo = can_undo

    def effect_of(self, event: events.Key) -> Effect:
        if event.key == "y" and not self._can_undo:
            return Effect.IRREVERSIBLE
        return super().effect_of(event)

    def body(self) -> ComposeResult:
        if self._detail:
            yield Static(plain(self._detail))

    def key_enter(self) -> None:
        self.tell(ENTER_IS_NO_ANSWER, themes.WARNING)

    def action_agree(self) -> None:
        self.answer(True)
