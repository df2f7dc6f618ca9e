"""Draws a memory's Markdown. Only punctuation is left out: links and comments stay as written."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from textual.content import Content

from curator.guard.hidden import visible
from curator.memory import kinds
from curator.memory.model import Kind
from curator.tui import themes
from curator.tui.widgets.text import fitted, joined, plain, with_alerts, wrapped

# Emphasis counts only around whole words, so that `src/**/*.py` and `a*b` stay as they are.
_INLINE = re.compile(
    r"(?<!`)(?P<ticks>`{1,2})(?P<code>[^`\n]+)(?P=ticks)(?!`)"
    r"|(?<![\w*/])\*\*(?P<strong>[^\s*/](?:[^*\n]*[^\s*/]|[^\s*]*/))\*\*(?![*/])"
    r"|(?<![\w*/.])\*(?P<emphasis>[^\W_][^*`\n]*(?<![\s/]))\*(?![\w*/]|\.\w)"
)
_FENCE = re.compile(r" *(?P<marks>```+|~~~+) *(?P<language>[\w+#-]{0,12}) *")
_HEADING = re.compile(r"#{1,6} +")
_LINE_START = re.compile(r"(?P<indent> *)(?:(?P<bullet>[-*+]) |\d{1,3}[.)] |> )?")
_TABLE_RULE = re.compile(r" *\|(?: *:?-+:? *\|)+ *")
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_MAX_HIGHLIGHTED_CHARACTERS = 4000


def inline(text: str) -> Content:
    """One line, with its code and emphasis styled."""
    pieces = []
    done = 0
    for match in _INLINE.finditer(text):
        pieces.append(plain(text[done : match.start()]))
        if match["code"]:
            pieces.append(plain(match["code"], themes.INLINE_CODE))
        elif match["strong"]:
            pieces.append(inline(match["strong"]).stylize("bold"))
        else:
            pieces.append(plain(match["emphasis"], "italic"))
        done = match.end()
    if not pieces:
        return with_alerts(plain(text))
    return with_alerts(Content.assemble(*pieces, plain(text[done:])))


def unstyled(text: str) -> str:
    """One line without its Markdown punctuation, for a list, where styles would be noise."""
    return _INLINE.sub(
        lambda match: match["code"] or match["emphasis"] or unstyled(match["strong"]), text
    )


def lines(text: str, kind: Kind, width: int) -> list[Content]:
    return list(_blocks(text.expandtabs(4).split("\n"), kind, width))


def _blocks(source: list[str], kind: Kind, width: int) -> Iterator[Content]:
    index = 0
    while index < len(source):
        line = source[index]
        if fence := _FENCE.fullmatch(line):
            code = _up_to(fence["marks"], source[index + 1 :])
            yield from _code(code, fence["language"], width)
            index += len(code) + 2
        elif table := _table_at(source, index):
            yield from _table(table, width)
            index += len(table)
        else:
            yield from _prose(line, kind, width)
            index += 1


def _up_to(closing: str, following: Sequence[str]) -> list[str]:
    return list(takewhile(lambda line: line.strip() != closing, following))


def _prose(line: str, kind: Kind, width: int) -> list[Content]:
    if heading := _HEADING.match(line):
        return wrapped(inline(line[heading.end() :]).stylize("bold"), width)
    start = _LINE_START.match(line)
    lead = start[0][: width // 2] if start else ""  # Wrapped lines are indented to the end of it.
    content = inline(line[len(lead) :])
    if label_length := kinds.label_length(kind, content.plain):
        content = content.stylize("bold", 0, label_length)
    if start and start["bullet"]:
        lead = lead.replace(start["bullet"], "•")
    return wrapped(content, width, plain(lead, themes.MUTED))


def _code(code: Sequence[str], language: str, width: int) -> Iterator[Content]:
    text = "\n".join(code)
    content = plain(text, themes.CODE)
    if language and len(text) <= _MAX_HIGHLIGHTED_CHARACTERS:
        from textual.highlight import highlight  # Pygments would slow the first frame.

        content = highlight(visible(text), language=language)
    bar = plain("▏", themes.FAINT)
    for line in with_alerts(content).split("\n", allow_blank=True):
        yield from wrapped(line, width, bar, bar + "  ")


def _table_at(source: Sequence[str], index: int) -> list[str]:
    if not (index + 1 < len(source) and _TABLE_RULE.fullmatch(source[index + 1])):
        return []
    rows = list(takewhile(lambda line: line.lstrip().startswith("|"), source[index:]))
    return rows if len(rows) > 1 else []


def _table(source: Sequence[str], width: int) -> Iterator[Content]:
    """In columns if they fit, and otherwise as one paragraph for each row."""
    header, _, *body = (_CELL_BORDER.split(line.strip().strip("|")) for line in source)
    rows = [[inline(cell.strip()).stylize("bold") for cell in header]]
    rows += [[inline(cell.strip()) for cell in cells] for cells in body]
    widths = [
        max(row[column].cell_length for row in rows if column < len(row))
        for column in range(max(map(len, rows)))
    ]
    fits = sum(widths) + 2 * (len(widths) - 1) <= width
    for row in rows:
        if fits:
            yield joined(map(fitted, row, widths), "  ")
        else:
            yield from wrapped(joined(row), width, plain("• ", themes.MUTED))
