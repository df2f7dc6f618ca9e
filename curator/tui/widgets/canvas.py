"""Widgets that draw only the lines in view, and repaint only those that have changed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from textual import events
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from curator.tui import themes
from curator.tui.widgets.text import BLANK, fitted, plain
from curator.words import count

_WHEEL_LINES = 3


@dataclass
class Clicked(Message):
    """The user clicked something that stands for an action."""

    action: str


class Canvas(Widget):
    def __init__(self) -> None:
        super().__init__()
        self.auto_links = False
        self._lines: Sequence[Content] = ()
        self._drawn_for: Size | None = None

    def lines(self, width: int, height: int) -> Sequence[Content]:
        """What to show: one piece of content for each line of the widget."""
        raise NotImplementedError

    def redraw(self) -> None:
        size = self.size
        if not size:
            self._drawn_for = None
            return
        old, self._lines, self._drawn_for = self._lines, self.lines(*size), size
        pairs = enumerate(zip_longest(old, self._lines, fillvalue=BLANK))
        changed = [y for y, (was, now) in pairs if was is not now and not was.is_same(now)]
        if changed:
            self.refresh(*(Region(0, y, size.width, 1) for y in changed))

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._drawn_for != self.size:
            self._lines, self._drawn_for = self.lines(*self.size), self.size
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, style = self.size.width, self.visual_style
        line = self._lines[y] if y < len(self._lines) else BLANK
        if not line:
            return Strip.blank(width, style.rich_style)
        return Visual.to_strips(self, fitted(line, width), width, 1, style, apply_selection=False)[
            0
        ]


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
        """A row's lines, without the cursor's column."""
        raise NotImplementedError

    def point_at(self, index: int, clicked: bool) -> None:
        """Move the cursor, as the mouse asks."""
        raise NotImplementedError

    @property
    def page(self) -> int:
        return max(1, self.size.height // self.ROW_HEIGHT)

    def lines(self, width: int, height: int) -> list[Content]:
        margin = min(2, (self.page - 1) // 2)
        top = min(max(self._top, self.cursor + margin + 1 - self.page), self.cursor - margin)
        self._top = max(0, min(top, self.row_count - self.page))
        lines = []
        for index in range(self._top, min(self._top + self.page, self.row_count)):
            for at, line in enumerate(self.row(index, width - 1)):
                if index == self.cursor:
                    pointer = plain(" " if at else ">", themes.KEY)
                    lines.append(fitted(pointer + line, width).stylize_before(themes.CURSOR))
                else:
                    lines.append(line.pad_left(1))
        return lines

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset and (index := self._top + offset.y // self.ROW_HEIGHT) < self.row_count:
            self.point_at(index, clicked=True)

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


def more(lines: int, key: str) -> Content:
    return plain(f"↓ {count(lines, 'more line')}  ", themes.MUTED) + plain(key, themes.KEY)
