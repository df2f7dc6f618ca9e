"""The lines below the card, which tell what has happened and what could not be read."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from textual.content import Content

from curator.base.words import count
from curator.tui import themes
from curator.tui.list_state import ListState, View
from curator.tui.widgets.canvas import Canvas, Clicked
from curator.tui.widgets.text import fitted, key_hints, plain, wrapped

if TYPE_CHECKING:
    from curator.inbox.inbox import Unreadable


class StatusLine(Canvas):
    """The last thing that happened. It grows rather than cut off a failure's cause."""

    MARGIN = 1
    _MOST_LINES = 6
    message = ""
    _style = _hint = ""

    def say(self, message: str, style: str = "", hint: str = "") -> None:
        self.message, self._style, self._hint = message, style, hint
        self.redraw()

    def lines(self, width: int, height: int) -> list[Content]:
        message, hint = plain(self.message, self._style), plain(self._hint, themes.MUTED)
        if self._style in (themes.BAD, themes.WARNING):
            lines = wrapped(message + hint, width)[: self._MOST_LINES]
        else:
            lines = [message.truncate(max(0, width - hint.cell_length), ellipsis=True) + hint]
        if len(lines) != height:
            self.styles.height = len(lines)
        return lines


class UnreadableFiles(Canvas):
    """Files that could not be read, with the cause, below the queue that they are missing from."""

    MARGIN = 1
    _MOST_LINES, _IN_A_SHORT_PANE, _SHORT = 4, 2, 32

    def __init__(self, state: ListState, unreadable: Sequence["Unreadable"]) -> None:
        super().__init__()
        self._state, self._unreadable = state, unreadable

    def redraw(self) -> None:
        self.display = bool(self._unreadable) and self._state.view is View.PENDING
        super().redraw()

    def lines(self, width: int, height: int) -> list[Content]:
        most = self._IN_A_SHORT_PANE if self.app.size.height < self._SHORT else self._MOST_LINES
        files = self._unreadable[: most + 1]
        whole = [plain(file.name, themes.BAD) + plain(f": {file.cause}") for file in files]
        lines = [line for each in whole for line in wrapped(each, width)]
        if len(lines) > most:
            total = count(len(self._unreadable), "problem")
            cut = (fitted(each, width) for each in whole[: most - 1])
            lines = [*cut, key_hints(("!", f"lists {total} in full"))]
        if lines and len(lines) != height:
            self.styles.height = len(lines)
        return lines

    def on_click(self) -> None:
        self.post_message(Clicked("unreadable"))
