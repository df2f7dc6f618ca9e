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
    _MAX_LINES = 6
    message = ""
    _style = ""
    _hint = ""
    mirror: "StatusLine | None" = None
    """The line that stands in for this one while a dialog covers it."""

    def say(self, message: str, style: str = "", hint: str = "") -> None:
        self.message = message
        self._style = style
        self._hint = hint
        self.redraw()
        if self.mirror:
            self.mirror.say(message, style, hint)

    def clear_remark(self) -> None:
        """A muted message is about the view in which it was said."""
        if self._style == themes.MUTED:
            self.say("")

    def lines(self, width: int, height: int) -> list[Content]:
        message = plain(self.message, self._style)
        hint = plain(self._hint, themes.MUTED)
        if self._style in (themes.BAD, themes.WARNING):
            lines = wrapped(message + hint, width)[: self._MAX_LINES]
        else:
            lines = [message.truncate(max(0, width - hint.cell_length), ellipsis=True) + hint]
        if len(lines) != height:
            self.styles.height = len(lines)
        return lines


class UnreadableFiles(Canvas):
    """Files that could not be read, and why. It shows below the Pending view."""

    MARGIN = 1
    _MAX_LINES = 4
    _MAX_LINES_IN_SHORT_PANE = 2
    _SHORT_PANE_LINES = 32

    def __init__(self, state: ListState, unreadable: Sequence["Unreadable"]) -> None:
        super().__init__()
        self._state = state
        self._unreadable = unreadable

    def redraw(self) -> None:
        self.display = bool(self._unreadable) and self._state.view is View.PENDING
        super().redraw()

    def lines(self, width: int, height: int) -> list[Content]:
        is_short = self.app.size.height < self._SHORT_PANE_LINES
        max_lines = self._MAX_LINES_IN_SHORT_PANE if is_short else self._MAX_LINES
        files = self._unreadable[: max_lines + 1]
        problems = [plain(file.name, themes.BAD) + plain(f": {file.cause}") for file in files]
        lines = [line for problem in problems for line in wrapped(problem, width)]
        if len(lines) > max_lines:
            total = count(len(self._unreadable), "problem")
            lines = [fitted(problem, width) for problem in problems[: max_lines - 1]]
            lines.append(key_hints(("!", f"lists {total} in full")))
        if lines and len(lines) != height:
            self.styles.height = len(lines)
        return lines

    def on_click(self) -> None:
        self.post_message(Clicked("unreadable"))
