"""The list of memories in the open view."""

from functools import lru_cache

from textual.content import Content
from textual.message import Message

from curator.memory import kinds, lifecycle, when
from curator.memory.model import Kind, Status
from curator.tui import themes
from curator.tui.board import Board
from curator.tui.widgets.canvas import Rows
from curator.tui.widgets.text import fitted, plain

_PLACE_FROM_WIDTH = 52
_WIDEST_PLACE = 12


class MemoryList(Rows):
    class Moved(Message):
        """The mouse moved the cursor."""

    def __init__(self, board: Board) -> None:
        super().__init__()
        self._board = board

    @property
    def row_count(self) -> int:
        return len(self._board.shown)

    @property
    def cursor(self) -> int:
        return self._board.cursor

    def point_at(self, index: int, clicked: bool) -> None:
        self._board.move_to(index)
        self.post_message(self.Moved())

    def row(self, index: int, width: int) -> list[Content]:
        board = self._board
        memory = board.shown[index]
        mark = "●" if board.is_marked(index) else "+" if memory.id in board.unseen else " "
        if memory.status is Status.REJECTED:
            sign = "×"
        else:
            sign = "!" if lifecycle.flags_of(memory, board.now) else " "
        wants_place = board.place is None and width >= _PLACE_FROM_WIDTH
        place = board.snapshot.place_name(memory.place) if wants_place else ""
        age = when.age(memory.as_of, board.now)
        return [_row(mark, sign, memory.kind, memory.title, place, age, width)]


@lru_cache(maxsize=512)
def _row(mark: str, sign: str, kind: Kind, title: str, place: str, age: str, width: int) -> Content:
    start = Content.assemble(
        (mark, themes.KEY if mark == "●" else themes.GOOD),
        (sign, f"bold {themes.WARNING}" if sign == "!" else themes.MUTED),
        (f" {kinds.SHORT_NAMES[kind]:<5}", themes.KINDS[kind]),
    )
    where = plain(f" {place}" if place else "", themes.MUTED).truncate(
        _WIDEST_PLACE + 1, ellipsis=True
    )
    end = where + plain(f" {age:>4} ", themes.MUTED)
    return start + fitted(plain(title), width - start.cell_length - end.cell_length) + end
