"""The part of a card that shows a rule's lines in its file."""

from typing import TYPE_CHECKING, TypeAlias

from curator.base.errors import CuratorError
from curator.tui import themes
from curator.tui.widgets.card_source import Evidence
from curator.tui.widgets.text import BLANK, fitted, plain, with_alerts, wrapped

if TYPE_CHECKING:
    from curator.importing.source_lines import SourceLines

_MAX_OWN_LINES = 8

Found: TypeAlias = "SourceLines | CuratorError | None"
"""A rule's lines, or why there are none, or None while the file is being read."""


def evidence(found: Found, width: int) -> Evidence:
    if found is None:
        return Evidence([], [], 0)
    if isinstance(found, CuratorError):
        problem = wrapped(plain(str(found), f"italic {themes.MUTED}"), width)
        return Evidence([BLANK, *problem], problem, len(problem) + 1)

    own = found.own.numbers
    left_out = own[_MAX_OWN_LINES - 2 : -1] if len(own) > _MAX_OWN_LINES else range(0)
    digits = len(str(max(found.lines)))
    lines = [BLANK]
    gist = []
    cited_end = 0
    for number, text in found.lines.items():
        if number in left_out[1:] or not (text or number in own):
            continue
        if number in left_out:
            lines.append(plain(f"{'⋮':>{digits}}", themes.FAINT) + plain("▌", themes.KEY))
            continue
        gutter = plain(f"{number:>{digits}}", themes.FAINT)
        gutter += plain("▌ ", themes.KEY) if number in own else "  "
        words = with_alerts(plain(text, themes.MUTED if number in own else themes.FAINT))
        lines.append(gutter + fitted(words, width - gutter.cell_length))
        if number == own.start:
            gist = lines[-1:]
            cited_end = len(lines)
    return Evidence(lines, gist, cited_end)
