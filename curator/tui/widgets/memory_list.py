"""The list of memories in the open view."""

from datetime import datetime
from functools import partial

from textual.content import Content

from curator.memory import dates, lifecycle
from curator.memory.model import Memory, Status
from curator.tui import themes
from curator.tui.list_state import ListState
from curator.tui.widgets.canvas import LayoutCache
from curator.tui.widgets.cursor_list import CursorList, with_pointer
from curator.tui.widgets.text import fitted, kind_label, plain

_MIN_WIDTH_FOR_PLACE = 52
_MAX_PLACE_WIDTH = 12
_MARKED = "●"


class MemoryList(CursorList):
    def __init__(self, state: ListState) -> None:
        super().__init__()
        self._state = state
        self._rows: LayoutCache[Content] = LayoutCache(size=256)

    @property
    def cursor(self) -> int:
        return self._state.cursor

    @property
    def length(self) -> int:
        return len(self._state.shown)

    def move_to(self, index: int) -> None:
        self._state.move_to(index)

    def lines(self, width: int, height: int) -> list[Content]:
        lines = []
        for index in self.rows_in_view():
            row = self._row(index, width)
            lines.append(with_pointer(row, width) if index == self.cursor else row)
        return lines

    def prepare_next(self) -> None:
        """Paint the next row as it will look under the cursor, and the one below the window."""
        width = self.inner_width
        last = len(self._state.shown) - 1
        if width > 0 and self._state.cursor < last:
            following = with_pointer(self._row(self._state.cursor + 1, width), width)
            self.prerender([following, self._row(min(self._top + self.page, last), width)])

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
