"""Actions that change only what is shown: the cursor, the view, marks and the filter."""

from curator.tui.list_state import View
from curator.tui.pane import Pane

_FAR_ROWS = 1_000_000


def step(pane: Pane, rows: int) -> None:
    if pane.shown_list.length:
        pane.shown_list.step(rows)
    else:
        pane.shown_card.step(rows)


def page(pane: Pane, pages: int) -> None:
    rows = pane.shown_list.page if pane.shown_list.length else pane.shown_card.page
    step(pane, pages * rows)


def first(pane: Pane) -> None:
    step(pane, -_FAR_ROWS)


def last(pane: Pane) -> None:
    step(pane, _FAR_ROWS)


def scroll_card(pane: Pane, lines: int) -> None:
    pane.shown_card.scroll_by(lines)


def open_view(pane: Pane, view: View) -> None:
    pane.state.open(view)
    pane.status.clear_remark()


def step_view(pane: Pane, views: int) -> None:
    order = list(View)
    open_view(pane, order[(order.index(pane.state.view) + views) % len(order)])


def mark(pane: Pane) -> None:
    pane.state.toggle_mark()
    step(pane, 1)


def mark_range(pane: Pane) -> None:
    pane.state.toggle_range()


def mark_all(pane: Pane) -> None:
    pane.state.toggle_all()


async def start_filter(pane: Pane) -> None:
    await pane.filter_line.open()


def back(pane: Pane) -> None:
    state = pane.state
    if state.marks or state.range_start:
        state.clear_marks()
    elif state.typed:
        state.type("")
    pane.status.say("")
