"""The memories of the open view, under their groups."""

from collections.abc import Hashable
from functools import partial

from textual.content import Content

from curator.memory import dates
from curator.memory.model import Memory, Scope
from curator.review.groups import Group, Level
from curator.tui import themes
from curator.tui.list_state import ListState
from curator.tui.tree import Entry, Row
from curator.tui.widgets import group_text, memory_row
from curator.tui.widgets.canvas import LayoutCache
from curator.tui.widgets.cursor_list import CursorList, with_pointer
from curator.tui.widgets.text import fitted, plain

_MIN_WIDTH_FOR_DETAIL = 52
_MAX_PLACE_WIDTH = 12
_MAX_INDENTED_DEPTH = 6
_MAX_MEMBERS_TO_COMPARE = 500
_MARKED = "●"


class MemoryList(CursorList):
    def __init__(self, state: ListState) -> None:
        super().__init__()
        self._state = state
        self._laid_out: LayoutCache[Content] = LayoutCache(size=256)

    @property
    def cursor(self) -> int:
        return self._state.cursor

    @property
    def length(self) -> int:
        return len(self._state.tree.rows)

    @property
    def visible_rows(self) -> list[Row]:
        return self._state.tree.rows[self._top : self._top + self.page]

    def move_to(self, index: int) -> None:
        self._state.move_to(index)

    def step(self, rows: int) -> None:
        self._state.step(rows)

    def click_row(self, index: int) -> None:
        self.move_to(index)
        if group := self._state.group:
            self._state.set_folded(group, group.id not in self._state.tree.folded)

    def lines(self, width: int, height: int) -> list[Content]:
        lines = []
        for index in self.rows_in_view():
            row = self._row(index, width)
            lines.append(with_pointer(row, width) if index == self.cursor else row)
        return lines

    def prepare_next(self) -> None:
        """Paint the next row as it will look under the cursor, and those below the window."""
        width = self.inner_width
        if width > 0 and self.cursor + 1 < self.length:
            following = self._state.tree.nearest_stop(self.cursor + 1)
            below = range(self.length)[self._top + self.page :][:2]
            pointed = with_pointer(self._row(following, width), width)
            self.prerender([pointed, *(self._row(index, width) for index in below)])

    def _row(self, index: int, width: int) -> Content:
        state = self._state
        row = state.tree.rows[index]
        mark = " "
        if state.is_marked(row):
            mark = _MARKED
        elif row.id in state.unseen:
            mark = "+"
        conditions: tuple[Hashable, ...] = (mark, width, state.place, state.now.minute)
        if isinstance(row, Group):
            span = state.tree.span(row)
            first = state.shown[span.start]
            looks = state.tree.count_needing_look(row)
            is_folded = row.id in state.tree.folded
            conditions += (row, len(span), looks, is_folded, self._shared_files(span))
            lay_out = partial(self._group_row, row, mark, width)
            return self._laid_out.get(first, conditions, lay_out, key=row.id)
        entry = state.tree.entry(row)
        conditions += (entry.placement, entry.needs_look, state.snapshot.place_name(row.place))
        return self._laid_out.get(row, conditions, partial(self._memory_row, entry, mark, width))

    def _memory_row(self, entry: Entry, mark: str, width: int) -> Content:
        groups = entry.placement.groups
        start = _start(mark, len(groups), width)
        end = plain(f"{self._details(entry.memory, groups, width)} ", themes.FAINT)
        room = width - start.cell_length - end.cell_length
        return start + memory_row.summary(entry, self._state.now, room) + end

    def _details(self, memory: Memory, groups: tuple[Group, ...], width: int) -> str:
        """Its place and age, unless its group says those."""
        state = self._state
        shows_place = state.place is None and width >= _MIN_WIDTH_FOR_DETAIL
        if groups:
            is_session = groups[0].level is Level.SESSION
            shows_place = shows_place and is_session and memory.scope is not Scope.PROJECT
        details = ""
        if shows_place:
            place = plain(f"  {state.snapshot.place_name(memory.place)}")
            details = place.truncate(_MAX_PLACE_WIDTH + 2, ellipsis=True).plain
        return details if groups else f"{details} {dates.age(memory.as_of, state.now):>4}"

    def _group_row(self, group: Group, mark: str, width: int) -> Content:
        state = self._state
        span = state.tree.span(group)
        start = _start(mark, group.depth, width)
        start += plain("▸ " if group.id in state.tree.folded else "▾ ", themes.MUTED)
        name = group_text.name(group, state.shown[span.start], state)
        end = plain(f" {len(span):,}", themes.FAINT)
        if looks := state.tree.count_needing_look(group):
            is_roomy = group.depth == 0 and width >= _MIN_WIDTH_FOR_DETAIL
            wording = group_text.need_a_look(looks) if is_roomy else f"? {looks:,}"
            end += plain(" · ", themes.MUTED) + plain(wording, themes.WARNING)
        room = width - start.cell_length - end.cell_length - 1
        shared = plain(f" · {self._shared_files(span)}", themes.MUTED)
        if self._shared_files(span) and name.cell_length + shared.cell_length <= room:
            end += shared
            room -= shared.cell_length
        return start + fitted(name, room) + end

    def _shared_files(self, span: range) -> str:
        if len(span) > _MAX_MEMBERS_TO_COMPARE:
            return ""
        return group_text.shared_files(self._state.shown[span.start : span.stop])


def _start(mark: str, depth: int, width: int) -> Content:
    """The pointer's cell, the mark and the indent."""
    step = 2 if width >= _MIN_WIDTH_FOR_DETAIL else 1
    indent = " " * (step * min(depth, _MAX_INDENTED_DEPTH))
    return plain(f" {mark}{indent}", themes.KEY if mark == _MARKED else themes.GOOD)
