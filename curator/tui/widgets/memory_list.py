"""The list of memories in the open view."""

from datetime import datetime
from functools import partial

from textual import events
from textual.content import Content
from textual.message import Message

from curator.memory import dates, lifecycle
from curator.memory.model import Memory, Status
from curator.tui import themes
from curator.tui.list_state import ListState
from curator.tui.widgets.canvas import Canvas, LayoutCache
from curator.tui.widgets.text import fitted, kind_label, plain

_MIN_WIDTH_FOR_PLACE = 52
_MAX_PLACE_WIDTH = 12
_SCROLL_MARGIN_ROWS = 2
_MARKED = "●"


class MemoryList(Canvas):
    class Moved(Message):
        """The mouse moved the cursor."""

    def __init__(self, state: ListState) -> None:
        super().__init__()
        self._state = state
        self._top = 0
        self._rows: LayoutCache[Content] = LayoutCache(size=256)

    @property
    def page(self) -> int:
        """How many rows fit."""
        return max(1, self.outer_size.height)

    def lines(self, width: int, height: int) -> list[Content]:
        self._scroll_to_cursor()
        lines = []
        for index in range(self._top, min(self._top + self.page, len(self._state.shown))):
            row = self._row(index, width)
            lines.append(_with_pointer(row, width) if index == self._state.cursor else row)
        return lines

    def prepare_next(self) -> None:
        """Paint the next row as it will look under the cursor, and the one below the window."""
        width = self.inner_width
        last = len(self._state.shown) - 1
        if width > 0 and self._state.cursor < last:
            following = _with_pointer(self._row(self._state.cursor + 1, width), width)
            self.prerender([following, self._row(min(self._top + self.page, last), width)])

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and self._top + offset.y < len(self._state.shown):
            self._move_to(self._top + offset.y)

    def on_mouse_scroll_down(self) -> None:
        self._move_to(self._state.cursor + 1)

    def on_mouse_scroll_up(self) -> None:
        self._move_to(self._state.cursor - 1)

    def _move_to(self, index: int) -> None:
        self._state.move_to(index)
        self.post_message(self.Moved())

    def _scroll_to_cursor(self) -> None:
        cursor = self._state.cursor
        margin = min(_SCROLL_MARGIN_ROWS, (self.page - 1) // 2)
        top = max(self._top, cursor + margin + 1 - self.page)
        top = min(top, cursor - margin, len(self._state.shown) - self.page)
        self._top = max(0, top)

    def _row(self, index: int, width: int) -> Content:
        state = self._state
        memory = state.shown[index]
        mark = " "
        if state.is_marked(index):
            mark = _MARKED
        elif memory.id in state.unseen:
            mark = "+"
        place = ""
        if state.place is None and width >= _MIN_WIDTH_FOR_PLACE:
            place = state.snapshot.place_name(memory.place)
        conditions = (mark, place, width, state.now.minute)
        return self._rows.get(
            memory, conditions, partial(_lay_out_row, memory, mark, place, state.now, width)
        )


def _lay_out_row(memory: Memory, mark: str, place: str, now: datetime, width: int) -> Content:
    """A row starts with a space, in which the cursor's pointer is drawn."""
    mark_style = themes.KEY if mark == _MARKED else themes.GOOD
    start = Content.assemble(
        (f" {mark}", mark_style), _sign(memory, now), " ", kind_label(memory.kind)
    )
    where = plain(f" {place}").truncate(_MAX_PLACE_WIDTH + 1, ellipsis=True) if place else ""
    end = Content.assemble(where, f" {dates.age(memory.as_of, now):>4} ").stylize(themes.MUTED)
    return start + fitted(plain(memory.title), width - start.cell_length - end.cell_length) + end


def _sign(memory: Memory, now: datetime) -> Content:
    if memory.status is Status.REJECTED:
        return plain("×", themes.MUTED)
    if memory.doubts:
        return plain("?", themes.ALERT)
    if lifecycle.flags_of(memory, now) or lifecycle.cautions(memory):
        return plain("!", themes.ALERT)
    return plain(" ")


def _with_pointer(row: Content, width: int) -> Content:
    return fitted(plain(">", themes.KEY) + row[1:], width).stylize_before(themes.CURSOR)
