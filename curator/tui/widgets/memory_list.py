"""The list of memories in the open view."""

from datetime import datetime

from textual.content import Content
from textual.message import Message

from curator.memory import dates, kinds, lifecycle
from curator.memory.model import Memory, Status
from curator.tui import themes
from curator.tui.list_state import ListState
from curator.tui.widgets.canvas import Rows
from curator.tui.widgets.memo import Memo
from curator.tui.widgets.text import fitted, plain

_PLACE_FROM_WIDTH = 52
_WIDEST_PLACE = 12


class MemoryList(Rows):
    class Moved(Message):
        """The mouse moved the cursor."""

    def __init__(self, state: ListState) -> None:
        super().__init__()
        self._state = state
        self._drawn: Memo[list[Content]] = Memo(size=256)

    @property
    def row_count(self) -> int:
        return len(self._state.shown)

    @property
    def cursor(self) -> int:
        return self._state.cursor

    def point_at(self, index: int, clicked: bool) -> None:
        self._state.move_to(index)
        self.post_message(self.Moved())

    def row(self, index: int, width: int) -> list[Content]:
        state = self._state
        memory = state.shown[index]
        mark = "●" if state.is_marked(index) else "+" if memory.id in state.unseen else " "
        shows_place = state.place is None and width >= _PLACE_FROM_WIDTH
        place = state.snapshot.place_name(memory.place) if shows_place else ""
        conditions = (mark, place, width, state.now.minute)
        return self._drawn.get(
            memory, conditions, lambda: [_row(memory, mark, place, state.now, width)]
        )


def _row(memory: Memory, mark: str, place: str, now: datetime, width: int) -> Content:
    if memory.status is Status.REJECTED:
        sign = plain("×", themes.MUTED)
    else:
        is_flagged = lifecycle.flags_of(memory, now) or lifecycle.cautions(memory)
        sign = plain("?" if memory.doubts else "!" if is_flagged else " ", f"bold {themes.WARNING}")
    start = Content.assemble(
        (f" {mark}", themes.KEY if mark == "●" else themes.GOOD),
        sign,
        (f" {kinds.SHORT_NAMES[memory.kind]:<5}", themes.KINDS[memory.kind]),
    )
    where = plain(f" {place}").truncate(_WIDEST_PLACE + 1, ellipsis=True) if place else ""
    end = Content.assemble(where, f" {dates.age(memory.as_of, now):>4} ").stylize(themes.MUTED)
    return start + fitted(plain(memory.title), width - start.cell_length - end.cell_length) + end
