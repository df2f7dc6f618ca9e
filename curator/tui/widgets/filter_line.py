"""The line in which a filter, a prompt to try or a search is typed. It shows while it has text."""

from textual.binding import Binding
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Input, Static

from curator.base.errors import InputError
from curator.tui.list_state import ListState, View

_PLACEHOLDERS = {
    View.BRIEFING: "A prompt, as you would type it to an agent",
    View.SESSIONS: "Words to look for in every session",
}


class FilterLine(Widget):
    BINDINGS = [Binding("escape", "clear")]

    class Narrowed(Message):
        """The filter, or whether the line is open, has changed."""

    def __init__(self, state: ListState) -> None:
        super().__init__()
        self._state = state
        self._input: Input | None = None
        self.problem: str | None = None

    @property
    def is_open(self) -> bool:
        return self._input is not None and self.screen.focused is self._input

    async def open(self) -> None:
        if self._input is None:  # Made on first use, as it would delay the first frame.
            self._input = Input(compact=True, select_on_focus=False)
            self._input.cursor_blink = False
            await self.mount(Static("/"), self._input)
        self._input.placeholder = _PLACEHOLDERS.get(self._state.view, "")
        self.display = True
        self.screen.set_focus(self._input)

    def close(self) -> None:
        self.screen.set_focus(None)
        self.problem = None
        self.post_message(self.Narrowed())

    def follow_state(self) -> None:
        if self._input and not self.is_open and self.app.app_focus:
            self._input.value = self._state.typed
            self.problem = None
            self.display = bool(self._state.typed)

    def action_clear(self) -> None:
        self._state.type("")
        self.close()

    def on_input_changed(self, event: Input.Changed) -> None:
        try:
            self._state.type(event.input.value)
            self.problem = None
        except InputError as error:
            self.problem = str(error)
        self.post_message(self.Narrowed())

    def on_input_submitted(self) -> None:
        if not self.problem:
            self.close()
