"""The action that shows statistics."""

from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from curator.review.curator import Curator
from curator.tui import themes
from curator.tui.dialogs.page import Page
from curator.tui.pane import Pane
from curator.tui.widgets.text import BLANK, fitted, meter, plain

if TYPE_CHECKING:
    from curator.checks.stats import Bar


_MAX_LABEL_WIDTH = 32
_MAX_BAR_WIDTH = 28


async def show_stats(pane: Pane) -> None:
    from curator.checks import stats

    state = pane.state

    def gather(curator: Curator) -> dict[str, list["Bar"]]:
        stored = curator.read().memories.values()
        memories = [memory for memory in stored if state.place in (None, memory.place)]
        return stats.charts(stats.gather(curator, memories))

    subject = state.snapshot.place_name(state.place) if state.place else "all projects"
    await pane.ask(Page(f"Statistics for {subject}", partial(_charts, await pane.read(gather))))


def _charts(charts: dict[str, list["Bar"]], width: int) -> list[Content]:
    bars = [bar for chart in charts.values() for bar in chart]
    figure_width = max((len(bar.figure) for bar in bars), default=0)
    longest_label = max((plain(bar.label).cell_length for bar in bars), default=0)
    label_width = min(longest_label, _MAX_LABEL_WIDTH, (width - figure_width) * 3 // 5)
    bar_width = max(1, min(_MAX_BAR_WIDTH, width - label_width - figure_width - 2))
    lines: list[Content] = []
    for number, (title, chart) in enumerate(charts.items()):
        style = themes.CODE if number else themes.WARNING
        lines += BLANK, plain(title, "bold")
        if not chart:
            lines.append(plain("None", themes.MUTED))
        for label, share, figure in chart:
            drawn = (
                fitted(plain(label), label_width),
                meter(share, bar_width, style),
                plain(figure, themes.MUTED),
            )
            lines.append(plain(" ").join(drawn))
    return lines[1:]
