"""Turns single lines of content into what the terminal is sent."""

from functools import lru_cache
from itertools import pairwise

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style as RichStyle
from textual.content import Content, Span
from textual.strip import Strip
from textual.style import Style
from textual.widget import Widget


class Painter:
    """Textual's general route wraps, aligns and resolves styles anew for every line, which took
    two thirds of a keystroke. This one knows that a line is one line, and remembers its work.

    It is good for one width and one set of colours.
    """

    def __init__(self, widget: Widget, width: int, margin: int) -> None:
        self._base = widget.visual_style
        self._filters = widget.get_line_filters()
        self._background = widget.background_colors[1]
        self._width, self._margin = width, margin
        self._style = lru_cache(maxsize=None)(self._resolve)
        self._strip = lru_cache(maxsize=256)(self._paint)

    def paint(self, line: Content) -> Strip:
        """The same object for the same line, so that changes can be told by identity."""
        return self._strip(line.plain, tuple(line.spans))

    def _paint(self, text: str, spans: tuple[Span, ...]) -> Strip:
        if cell_len(text) > (room := self._width - 2 * self._margin):
            text = set_cell_size(text, max(0, room - 1)) + "…"
        cuts = sorted({0, len(text), *(at for span in spans for at in span[:2] if at < len(text))})
        segments = [Segment(" " * self._margin, self._style(()))] if self._margin else []
        for start, end in pairwise(cuts):
            styles = tuple(span.style for span in spans if span.start <= start < span.end)
            segments.append(Segment(text[start:end], self._style(styles)))
        strip = Strip(segments).adjust_cell_length(self._width, self._style(()))
        for line_filter in self._filters:
            strip = strip.apply_filter(line_filter, self._background)
        return strip

    def _resolve(self, styles: tuple[str | Style, ...]) -> RichStyle:
        parsed = (Style.parse(style) if isinstance(style, str) else style for style in styles)
        return sum(parsed, self._base).rich_style
