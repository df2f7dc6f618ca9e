"""A whole session with a cursor in it, laid out only where it is in view."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from textual import events
from textual.content import Content

from curator.sessions.viewer import OpenSession
from curator.tui import themes
from curator.tui.widgets import session_layout
from curator.tui.widgets.canvas import WHEEL_LINES, Canvas
from curator.tui.widgets.session_layout import TurnLayout
from curator.tui.widgets.text import fitted, plain
from curator.tui.widgets.turns import HIGHLIGHT, MATCH, QUOTE, first_line_with

_SCROLL_MARGIN_LINES = 2
_LAYOUTS_KEPT = 256
_BAR = plain("▎", themes.KEY)


class Cursor(NamedTuple):
    turn: int
    passage: int = 0


class _Line(NamedTuple):
    turn: int
    line: int


class SessionView(Canvas):
    """Its position is a turn and a line in it, so that it holds when other turns change size."""

    def __init__(
        self, session: OpenSession, words: Sequence[str], moved: Callable[[], None]
    ) -> None:
        super().__init__()
        self.session = session
        self.words = words
        """What is being searched for."""
        self.cursor = Cursor(min(session.start.index, len(session) - 1))
        self._moved = moved
        self._top = _Line(self.cursor.turn, 0)
        self._unfolded = {self.cursor.turn} if words else set()
        self._is_all_unfolded = False
        self._is_placed = False
        self._lay_out = lru_cache(_LAYOUTS_KEPT)(self._lay_out_anew)

    @property
    def passage(self) -> str:
        """The masked text under the cursor."""
        return self._passage().text

    def step(self, by: int) -> None:
        """Go to the next or previous passage, after scrolling through one that is too tall."""
        turn, passage = self.cursor
        lines = self._passage().lines
        edge = _Line(turn, lines[-1] if by > 0 else lines[0])
        if len(lines) > self._height - _SCROLL_MARGIN_LINES and edge not in self._in_view():
            self.scroll_by(by * WHEEL_LINES)
            return
        if 0 <= passage + by < len(self._layout(turn).passages):
            self.cursor = Cursor(turn, passage + by)
        elif 0 <= turn + by < len(self.session):
            last = len(self._layout(turn + by).passages) - 1
            self.cursor = Cursor(turn + by, 0 if by > 0 else last)
        self._scroll_to_cursor()
        self._show()

    def go_to(self, turn: int) -> None:
        """Go to what stands out in a turn: a match, the quote, or its likeliest passage."""
        self._place_at(turn, self._line_that_stands_out(turn))
        self._show()

    def go_to_highlight(self, turn: int) -> None:
        self._place_at(turn, self._likeliest_line(turn))
        self._show()

    def go_to_match(self, turn: int) -> None:
        self._unfolded = {turn}
        self.go_to(turn)

    def go_to_end(self, is_last: bool) -> None:
        turn = len(self.session) - 1 if is_last else 0
        layout = self._layout(turn)
        self.cursor = Cursor(turn, len(layout.passages) - 1 if is_last else 0)
        self._top = _Line(turn, len(layout.lines) if is_last else 0)
        self._show()

    def scroll_by(self, lines: int) -> None:
        """The cursor is taken along if it would leave the view."""
        self._top = _Line(self._top.turn, self._top.line + lines)
        in_view = self._in_view()
        turn = self.cursor.turn
        if not any(_Line(turn, line) in in_view for line in self._passage().lines):
            stops = [cursor for line in in_view if (cursor := self._cursor_at(line))]
            if stops:
                self.cursor = stops[0] if lines > 0 else stops[-1]
        self._show()

    def toggle_fold(self) -> None:
        self._unfolded ^= {self.cursor.turn}
        self._scroll_to_cursor()
        self._show()

    def toggle_folds(self) -> None:
        self._is_all_unfolded = not self._is_all_unfolded
        self._unfolded = set()
        self._top = _Line(self.cursor.turn, self._passage().lines.start - self._height // 3)
        self._show()

    def forget_layouts(self) -> None:
        self._lay_out.cache_clear()
        self.redraw()

    def lines(self, width: int, height: int) -> list[Content]:
        if not self._is_placed:  # Only now is the size known.
            self._place_at(self.cursor.turn, self._line_that_stands_out(self.cursor.turn))
        under_cursor = self._passage().lines
        shown = []
        for turn, number in self._in_view():
            layout = self._layout(turn)
            line = layout.lines[number]
            if turn == self.cursor.turn and number in under_cursor:
                line = fitted(_BAR + line[1:], width - 2).stylize_before(themes.PASSAGE)
            is_marked = turn in self.session.highlights and number == self._likeliest_line(turn)
            shown.append((HIGHLIGHT if is_marked else plain(" ")) + line)
        return shown

    def on_click(self, event: events.Click) -> None:
        in_view = self._in_view()
        if event.y < len(in_view) and (cursor := self._cursor_at(in_view[event.y])):
            self.cursor = cursor
            self._show()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-WHEEL_LINES)

    @property
    def _height(self) -> int:
        return max(1, self.outer_size.height)

    def _show(self) -> None:
        self.redraw()
        self._moved()

    def _layout(self, turn: int) -> TurnLayout:
        is_unfolded = self._is_all_unfolded != (turn in self._unfolded)
        return self._lay_out(turn, max(20, self.inner_width - 2), is_unfolded, tuple(self.words))

    def _lay_out_anew(
        self, turn: int, width: int, is_unfolded: bool, words: Sequence[str]
    ) -> TurnLayout:
        start = self.session.start
        return session_layout.lay_out(
            self.session.turn(turn),
            width,
            is_first=turn == 0,
            is_unfolded=is_unfolded,
            quote=start.quote if turn == start.index else None,
            words=words,
        )

    def _passage(self) -> session_layout.Passage:
        """Folding a turn may have left it with fewer passages than the cursor counts on."""
        laid_out = self._layout(self.cursor.turn).passages
        self.cursor = self.cursor._replace(passage=min(self.cursor.passage, len(laid_out) - 1))
        return laid_out[self.cursor.passage]

    def _cursor_at(self, line: _Line) -> Cursor | None:
        for index, passage in enumerate(self._layout(line.turn).passages):
            if line.line in passage.lines:
                return Cursor(line.turn, index)
        return None

    def _likeliest_line(self, turn: int) -> int:
        laid_out = self._layout(turn).passages
        return laid_out[self.session.likeliest_passage(turn)].lines.start

    def _line_that_stands_out(self, turn: int) -> int:
        lines = self._layout(turn).lines
        line = first_line_with(MATCH, lines) or first_line_with(QUOTE, lines)
        if not line and turn in self.session.highlights:
            return self._likeliest_line(turn)
        return line

    def _place_at(self, turn: int, line: int) -> None:
        self.cursor = self._cursor_at(_Line(turn, line)) or Cursor(turn)
        self._top = _Line(turn, line - self._height // 3)
        self._is_placed = True

    def _scroll_to_cursor(self) -> None:
        turn = self.cursor.turn
        lines = self._passage().lines
        in_view = self._in_view()
        margin = min(_SCROLL_MARGIN_LINES, (len(in_view) - 1) // 2)
        if _Line(turn, lines[0]) < in_view[margin]:
            self._top = _Line(turn, lines[0] - margin)
        elif _Line(turn, lines[-1]) > in_view[-1 - margin]:
            self._top = _Line(turn, min(lines[0], lines.stop + margin - self._height))

    def _in_view(self) -> list[_Line]:
        shown = self._from_top()
        if len(shown) < self._height and self._top != (0, 0):  # Do not scroll past the end.
            self._top = _Line(self._top.turn, self._top.line - (self._height - len(shown)))
            shown = self._from_top()
        return shown

    def _from_top(self) -> list[_Line]:
        turn, line = self._top
        while line < 0 and turn > 0:
            turn -= 1
            line += self._length(turn)
        while turn < len(self.session) - 1 and line >= self._length(turn):
            line -= self._length(turn)
            turn += 1
        line = max(0, min(line, self._length(turn)))
        self._top = _Line(turn, line)
        shown: list[_Line] = []
        while len(shown) < self._height and turn < len(self.session):
            end = min(self._length(turn), line + self._height - len(shown))
            shown += (_Line(turn, number) for number in range(line, end))
            turn += 1
            line = 0
        return shown

    def _length(self, turn: int) -> int:
        return len(self._layout(turn).lines)
