"""The line in which a filter is typed. It stays in view while the filter holds."""

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.message import Message
from textual.widgets import Input, Static

from curator.errors import InputError
from curator.tui.board import Board


class FilterLine(HorizontalGroup):
    DEFAULT_CSS = """
    FilterLine {
        display: none;
        background: $surface;
        Static { width: 3; padding: 0 1; color: $text-primary; text-style: bold; }
        Input, Input:focus { width: 1fr; background: $surface; background-tint: transparent; }
    }
    """
    BINDINGS = [Binding("escape", "clear")]

    class Narrowed(Message):
        """The board, or whether the line is open, has changed."""

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._board = board
        self._input = Input(compact=True, select_on_focus=False)
        self._input.cursor_blink = False
        self.problem: str | None = None

    def compose(self) -> ComposeResult:
        yield Static("/")
        yield self._input

    @property
    def is_open(self) -> bool:
        return self.screen.focused is self._input

    def open(self) -> None:
        self.display = True
        self.screen.set_focus(self._input)

    def close(self) -> None:
        self.screen.set_focus(None)
        self.problem = None
        self.post_message(self.Narrowed())

    def follow_board(self) -> None:
        if not self.is_open and self.app.app_focus:
            self._input.value, self.problem = self._board.filter_text, None
            self.display = bool(self._board.filter_text)

    def action_clear(self) -> None:
        self._board.narrow("", self._board.place)
        self.close()

    @on(Input.Changed)
    def _narrow(self) -> None:
        try:
            if self._input.value != self._board.filter_text:
                self._board.narrow(self._input.value, self._board.place)
            self.problem = None
        except InputError as error:
            self.problem = str(error)
        self.post_message(self.Narrowed())

    @on(Input.Submitted)
    def _keep(self) -> None:
        if not self.problem:
            self.close()
