"""Actions that change only what is shown: the cursor, the view, marks and the filter."""

from curator.tui.board import View
from curator.tui.pane import Pane

_FAR = 1_000_000


def step(pane: Pane, rows: int) -> None:
    if pane.board.shown:
        pane.board.move_to(pane.board.cursor + rows)
    else:
        pane.card.scroll_by(rows)


def page(pane: Pane, pages: int) -> None:
    step(pane, pages * (pane.memory_list.page if pane.board.shown else pane.card.size.height - 4))


def first(pane: Pane) -> None:
    step(pane, -_FAR)


def last(pane: Pane) -> None:
    step(pane, _FAR)


def scroll_card(pane: Pane, lines: int) -> None:
    pane.card.scroll_by(lines)


def open_view(pane: Pane, view: View) -> None:
    pane.board.open(view)


def step_view(pane: Pane, views: int) -> None:
    order = list(View)
    pane.board.open(order[(order.index(pane.board.view) + views) % len(order)])


def mark(pane: Pane) -> None:
    pane.board.toggle_mark()
    step(pane, 1)


def mark_range(pane: Pane) -> None:
    pane.board.toggle_range()


def mark_all(pane: Pane) -> None:
    pane.board.toggle_all()


async def start_filter(pane: Pane) -> None:
    await pane.filter_line.open()


def back(pane: Pane) -> None:
    board = pane.board
    if board.marks or board.range_start:
        board.clear_marks()
    elif board.typed:
        board.type("")
    pane.status.say("")
