"""Widgets that draw only the lines in view, and repaint only those that have changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest

from textual import events
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from curator.base.words import count
from curator.tui import themes
from curator.tui.widgets.painter import Painter
from curator.tui.widgets.text import BLANK, fitted, plain

_WHEEL_LINES = 3


@dataclass
class Clicked(Message):
    """The user clicked something that stands for an action."""

    action: str


class Canvas(Widget):
    """It paints its whole area itself, so it takes `MARGIN` instead of padding or a border."""

    MARGIN = 0

    def __init__(self) -> None:
        super().__init__()
        self._strips: Sequence[Strip] = ()
        self._painter: Painter | None = None
        self._painter_for: object = None

    def lines(self, width: int, height: int) -> Sequence[Content]:
        """What to show: one piece of content for each line of the widget."""
        raise NotImplementedError

    def redraw(self) -> None:
        old = self._strips
        self._paint()
        changed = [was is not now for was, now in zip_longest(old, self._strips)]
        y = 0
        for is_changed, run in groupby(changed):
            height = len(list(run))
            if is_changed:
                self.refresh(Region(0, y, self.outer_size.width, height))
            y += height

    @property
    def inner_width(self) -> int:
        return self.outer_size.width - 2 * self.MARGIN

    def prerender(self, lines: Sequence[Content]) -> None:
        """Do now the painting that these lines will need when they are shown."""
        if self._painter:
            for line in lines:
                self._painter.paint(line)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._painter_for != self._conditions():
            self._paint()
        return [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]

    def _conditions(self) -> object:
        return self.outer_size, self.app.theme, self.visual_style

    def _paint(self) -> None:
        width, height = self.outer_size
        conditions = self._conditions()
        if self._painter is None or self._painter_for != conditions:
            self._painter, self._painter_for = Painter(self, width, self.MARGIN), conditions
        lines = self.lines(self.inner_width, height)[:height] if self.inner_width > 0 else ()
        lines = [*lines, *[BLANK] * (height - len(lines))]
        self._strips = [self._painter.paint(line) for line in lines]


class Rows(Canvas):
    """A list with a cursor, which it keeps in view."""

    ROW_HEIGHT = 1
    _top = 0

    @property
    def row_count(self) -> int:
        raise NotImplementedError

    @property
    def cursor(self) -> int:
        raise NotImplementedError

    def row(self, index: int, width: int) -> Sequence[Content]:
        """A row's lines. Each starts with a space, in which the cursor's pointer is drawn."""
        raise NotImplementedError

    def point_at(self, index: int, clicked: bool) -> None:
        """Move the cursor, as the mouse asks."""
        raise NotImplementedError

    @property
    def page(self) -> int:
        return max(1, self.outer_size.height // self.ROW_HEIGHT)

    def lines(self, width: int, height: int) -> list[Content]:
        page, cursor, total = self.page, self.cursor, self.row_count
        margin = min(2, (page - 1) // 2)
        top = min(max(self._top, cursor + margin + 1 - page), cursor - margin)
        self._top = max(0, min(top, total - page))
        return [
            _with_pointer(line, width, at == 0) if index == cursor else line
            for index in range(self._top, min(self._top + page, total))
            for at, line in enumerate(self.row(index, width))
        ]

    def prepare_next(self) -> None:
        """Paint the next row under the cursor, and the one that may scroll into view."""
        width, following = self.inner_width, self.cursor + 1
        if width > 0 and following < self.row_count:
            self.prerender([_with_pointer(self.row(following, width)[0], width, is_first=True)])
            self.prerender(self.row(min(self._top + self.page, self.row_count - 1), width))

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := self.index_at(offset.y)) is not None:
            self.point_at(index, clicked=True)

    def index_at(self, y: int) -> int | None:
        index = self._top + y // self.ROW_HEIGHT
        return index if index < self.row_count else None

    def on_mouse_scroll_down(self) -> None:
        self.point_at(max(0, min(self.cursor + 1, self.row_count - 1)), clicked=False)

    def on_mouse_scroll_up(self) -> None:
        self.point_at(max(self.cursor - 1, 0), clicked=False)


class Scroller(Canvas):
    """Text that may be longer than the widget."""

    top = 0

    def scroll_by(self, lines: int) -> None:
        self.top = max(0, self.top + lines)
        self.redraw()

    def window(self, lines: Sequence[Content], height: int, key: str) -> list[Content]:
        """The lines in view. If more follow, the last one says so."""
        self.top = max(0, min(self.top, len(lines) - height))
        shown = list(lines[self.top : self.top + height])
        if (below := len(lines) - self.top - height) > 0 and shown:
            shown[-1] = more(below + 1, key)
        return shown

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(_WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-_WHEEL_LINES)


def _with_pointer(line: Content, width: int, is_first: bool) -> Content:
    pointer = plain(">" if is_first else " ", themes.KEY)
    return fitted(pointer + line[1:], width).stylize_before(themes.CURSOR)


def more(lines: int, key: str) -> Content:
    return plain(f"↓ {count(lines, 'more line')}  ", themes.MUTED) + plain(key, themes.KEY)
