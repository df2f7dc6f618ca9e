"""Widgets that draw only the lines in view, and repaint only those that have changed.

They are for what is redrawn on every key, and for texts too long to lay out whole.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, pairwise, zip_longest
from typing import Generic, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual import events
from textual.containers import Container
from textual.content import Content, Span
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget

from curator.memory.model import Memory
from curator.tui.widgets.text import BLANK

T = TypeVar("T")

WHEEL_LINES = 3

Button = tuple[Content, str | None]
"""What is shown, and the action that a click on it runs."""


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
        self._painter: _Painter | None = None
        self._painter_conditions: object = None

    def lines(self, width: int, height: int) -> Sequence[Content]:
        """What to show: one piece of content for each line of the widget."""
        raise NotImplementedError

    def redraw(self) -> None:
        old_strips = self._strips
        self._paint()
        changed = [old is not new for old, new in zip_longest(old_strips, self._strips)]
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
        """Paint these lines into the cache now, so that showing them later is quick."""
        if self._painter:
            for line in lines:
                self._painter.paint(line)

    def render_lines(self, crop: Region) -> list[Strip]:
        if self._painter_conditions != self._conditions():
            self._paint()
        return [strip.crop(crop.x, crop.right) for strip in self._strips[crop.y : crop.bottom]]

    def _conditions(self) -> object:
        return self.outer_size, self.app.theme, self.visual_style

    def _paint(self) -> None:
        width, height = self.outer_size
        conditions = self._conditions()
        if self._painter is None or self._painter_conditions != conditions:
            self._painter = _Painter(self, width, self.MARGIN)
            self._painter_conditions = conditions
        lines: list[Content] = []
        if self.inner_width > 0:
            lines += self.lines(self.inner_width, height)[:height]
        lines += [BLANK] * (height - len(lines))
        self._strips = [self._painter.paint(line) for line in lines]


class Frame(Container):
    """A border around canvases. Textual asks for its lines on every key, so it keeps them."""

    _drawn_for: object = None
    _strips: list[Strip]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._drawn_for = None

    def render_lines(self, crop: Region) -> list[Strip]:
        conditions = (crop, self.size, self.border_title)
        if self._drawn_for != conditions:
            self._drawn_for = conditions
            self._strips = super().render_lines(crop)
        return self._strips


class ButtonBar(Canvas):
    """A line of words that can be clicked."""

    _buttons: Sequence[Button] = ()

    def buttons(self, width: int) -> Sequence[Button]:
        raise NotImplementedError

    def lines(self, width: int, height: int) -> list[Content]:
        self._buttons = self.buttons(width)
        return [Content.assemble(*(content for content, _ in self._buttons))]

    def on_click(self, event: events.Click) -> None:
        end = 0
        for content, action in self._buttons:
            end += content.cell_length
            if event.x < end:
                if action:
                    self.post_message(Clicked(action))
                return


def width_of(buttons: Sequence[Button]) -> int:
    return sum(content.cell_length for content, _ in buttons)


class LayoutCache(Generic[T]):
    """How memories were last laid out.

    Memories cannot be hashed, so `lru_cache` will not do. An unchanged one is the same object.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: dict[Hashable, tuple[Memory, object, T]] = {}

    def get(
        self, memory: Memory, conditions: object, lay_out: Callable[[], T], key: Hashable = None
    ) -> T:
        """`key` is for a layout that depends on the memory but is not of it, such as a group's."""
        key = key or memory.id
        if key in self._entries:
            cached_memory, cached_conditions, layout = self._entries[key]
            if cached_memory is memory and cached_conditions == conditions:
                return layout
        elif len(self._entries) >= self._size:
            del self._entries[next(iter(self._entries))]
        layout = lay_out()
        self._entries[key] = (memory, conditions, layout)
        return layout


class _Painter:
    """Turns single lines into terminal output, for one width and one set of colours.

    Textual's own rendering wraps, aligns and resolves styles anew for every line, which took two
    thirds of a keystroke's time. This skips the first two, and caches the rest.
    """

    def __init__(self, widget: Widget, width: int, margin: int) -> None:
        self._base = widget.visual_style
        self._filters = widget.get_line_filters()
        self._background = widget.background_colors[1]
        self._width = width
        self._margin = margin
        self._style = lru_cache(maxsize=None)(self._resolve)
        self._strip = lru_cache(maxsize=256)(self._paint)

    def paint(self, line: Content) -> Strip:
        """The same object for the same line, so that changes can be told by identity."""
        return self._strip(line.plain, tuple(line.spans))

    def _paint(self, text: str, spans: tuple[Span, ...]) -> Strip:
        room = self._width - 2 * self._margin
        if cell_len(text) > room:
            text = set_cell_size(text, max(0, room - 1)) + "…"
        edges = {0, len(text)}
        for span in spans:
            edges |= {min(span.start, len(text)), min(span.end, len(text))}
        segments = [Segment(" " * self._margin, self._style(()))] if self._margin else []
        for start, end in pairwise(sorted(edges)):
            styles = tuple(span.style for span in spans if span.start <= start < span.end)
            segments.append(Segment(text[start:end], self._style(styles)))
        strip = Strip(segments).adjust_cell_length(self._width, self._style(()))
        for line_filter in self._filters:
            strip = strip.apply_filter(line_filter, self._background)
        return strip

    def _resolve(self, styles: tuple[str | Style, ...]) -> RichStyle:
        parsed = (Style.parse(style) if isinstance(style, str) else style for style in styles)
        return sum(parsed, self._base).rich_style
