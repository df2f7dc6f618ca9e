"""Draws terminal screens as SVG: one as a picture, or several as a recording.

The result needs no script and no font from the network, so it also plays inside an `<img>`.
"""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import accumulate, groupby
from typing import NamedTuple

from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style

CELL_WIDTH = 9
CELL_HEIGHT = 18
BASELINE = 14
MARGIN = 10
CAPTION_HEIGHT = 44

_STYLES = (
    "text{font:15px Menlo,'DejaVu Sans Mono',Consolas,monospace;white-space:pre}"
    "rect{shape-rendering:crispEdges}rect[rx]{shape-rendering:auto}"
    ".bold{font-weight:700}.italic{font-style:italic}"
    ".underline{text-decoration:underline}.strike{text-decoration:line-through}"
)

Line = Sequence[Segment]


class Frame(NamedTuple):
    lines: Sequence[Line]
    seconds: float = 0
    key: str = ""
    caption: str = ""


def picture(lines: Sequence[Line], background: str) -> str:
    rows = (
        f'<g transform="translate(0 {_top(y)})">{_row(line, background)}</g>'
        for y, line in enumerate(lines)
    )
    return _document("\n".join(rows), _width(lines), _top(len(lines)) + MARGIN, background)


def recording(frames: Sequence[Frame], background: str) -> str:
    """The frames stand one below another, and an animation moves each into view in turn."""
    width = _width(frames[0].lines)
    caption_top = _top(len(frames[0].lines)) + MARGIN
    height = caption_top + CAPTION_HEIGHT - MARGIN
    row_ids: dict[str, int] = {}  # A row that several frames share is drawn once.
    groups = []
    for number, frame in enumerate(frames):
        ids = [row_ids.setdefault(_row(line, background), len(row_ids)) for line in frame.lines]
        rows = "".join(f'<use href="#r{row_id}" y="{_top(y)}"/>' for y, row_id in enumerate(ids))
        caption = _caption(frame, width, caption_top)
        groups.append(f'<g transform="translate(0 {number * height})">{rows}{caption}</g>')
    definitions = (f'<g id="r{row_id}">{row}</g>' for row, row_id in row_ids.items())
    body = (
        f"<style>{_animation(frames, height)}</style>",
        *("<defs>", *definitions, "</defs>"),
        *(f'<svg width="{width}" height="{height}"><g id="film">', *groups, "</g></svg>"),
    )
    return _document("\n".join(body), width, height, background)


def _animation(frames: Sequence[Frame], height: int) -> str:
    *starts, total = accumulate((frame.seconds for frame in frames), initial=0.0)
    steps = "".join(
        f"{start / total:.2%}{{transform:translateY({-number * height}px)}}"
        for number, start in enumerate(starts)
    )
    return f"#film{{animation:play {total:g}s step-end infinite}}@keyframes play{{{steps}}}"


def _document(body: str, width: int, height: int, background: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xml:space="preserve" '
        f'width="{width}" height="{height}" viewBox="0 0 {width} {height}">\n'
        f"<style>{_STYLES}</style>\n"
        f'<rect width="{width}" height="{height}" rx="8" fill="{background}"/>\n{body}\n</svg>\n'
    )


def _width(lines: Sequence[Line]) -> int:
    return Segment.get_line_length(list(lines[0])) * CELL_WIDTH + 2 * MARGIN


def _top(row: int) -> int:
    return MARGIN + row * CELL_HEIGHT


def _row(line: Line, background: str) -> str:
    return "".join((*_backgrounds(line, background), *_texts(line)))


def _backgrounds(line: Line, background: str) -> Iterator[str]:
    x = MARGIN
    for fill, run in groupby(line, key=lambda segment: _colours(segment.style)[1]):
        width = sum(segment.cell_length for segment in run) * CELL_WIDTH
        if fill != background:
            yield f'<rect x="{x}" width="{width}" height="{CELL_HEIGHT}" fill="{fill}"/>'
        x += width


def _texts(line: Line) -> Iterator[str]:
    """Each is stretched to its cells, as the reader's font may be narrower or wider."""
    x = MARGIN
    for text, style, _ in Segment.simplify(line):
        if words := text.strip():
            start = x + text.index(words) * CELL_WIDTH
            names = [n for n in ("bold", "italic", "underline", "strike") if getattr(style, n)]
            classes = f' class="{" ".join(names)}"' if names else ""
            yield (
                f'<text x="{start}" y="{BASELINE}" textLength="{cell_len(words) * CELL_WIDTH}" '
                f'fill="{_colours(style)[0]}"{classes}>{escape(words, quote=False)}</text>'
            )
        x += cell_len(text) * CELL_WIDTH


def _colours(style: Style) -> tuple[str, str]:
    """Of the text, and of its background."""
    behind = style.bgcolor.get_truecolor().hex
    text = style.color.get_truecolor().hex if style.color else behind
    return (behind, text) if style.reverse else (text, behind)


def _caption(frame: Frame, width: int, top: int) -> str:
    """The key that was pressed, drawn as a key, and what it did."""
    key_width = (len(frame.key) + 2) * CELL_WIDTH if frame.key else 0
    x = (width - key_width - (len(frame.caption) + 1) * CELL_WIDTH) // 2
    y = top + BASELINE + 3
    words = (
        f'<text x="{x + key_width + CELL_WIDTH}" y="{y}" fill="#fff">{escape(frame.caption)}</text>'
    )
    if not frame.key:
        return words
    return (
        f'<rect x="{x}" y="{top}" width="{key_width}" height="24" rx="5" fill="#fff"/>'
        f'<text x="{x + CELL_WIDTH}" y="{y}" class="bold">{escape(frame.key)}</text>{words}'
    )
