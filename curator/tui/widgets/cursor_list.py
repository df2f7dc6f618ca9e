"""What the lists of memories and of sessions share: scrolling, the pointer and the mouse."""

from textual import events
from textual.content import Content
from textual.message import Message

from curator.tui import themes
from curator.tui.widgets.canvas import Canvas
from curator.tui.widgets.text import fitted, plain

_SCROLL_MARGIN_ROWS = 2


class CursorList(Canvas):
    class Moved(Message):
        """The mouse moved the cursor."""

    def __init__(self) -> None:
        super().__init__()
        self._top = 0

    @property
    def cursor(self) -> int:
        raise NotImplementedError

    @property
    def length(self) -> int:
        raise NotImplementedError

    def move_to(self, index: int) -> None:
        raise NotImplementedError

    def step(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def click_row(self, index: int) -> None:
        self.move_to(index)

    @property
    def page(self) -> int:
        """How many rows fit."""
        return max(1, self.outer_size.height)

    def rows_in_view(self) -> range:
        """Scrolls as far as it must to show the cursor."""
        margin = min(_SCROLL_MARGIN_ROWS, (self.page - 1) // 2)
        top = max(self._top, self.cursor + margin + 1 - self.page)
        self._top = max(0, min(top, self.cursor - margin, self.length - self.page))
        return range(self._top, min(self._top + self.page, self.length))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and self._top + offset.y < self.length:
            self.click_row(self._top + offset.y)
            self.post_message(self.Moved())

    def on_mouse_scroll_down(self) -> None:
        self.step(1)
        self.post_message(self.Moved())

    def on_mouse_scroll_up(self) -> None:
        self.step(-1)
        self.post_message(self.Moved())


def with_pointer(row: Content, width: int) -> Content:
    """A row starts with a space, in which the cursor's pointer is drawn."""
    return fitted(plain(">", themes.KEY) + row[1:], width).stylize_before(themes.CURSOR)
