"""Actions that change only what is shown: the cursor, the view, marks and the filter."""

from curator.tui.board import View
from curator.tui.pane import Pane


def step(pane: Pane, rows: int) -> None:
    pane.board.move_to(pane.board.cursor + rows)


def page(pane: Pane, pages: int) -> None:
    step(pane, pages * pane.memory_list.page)


def first(pane: Pane) -> None:
    pane.board.move_to(0)


def last(pane: Pane) -> None:
    pane.board.move_to(len(pane.board.shown))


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
    elif board.filter_text:
        board.narrow("", board.place)
    pane.status.say("")
