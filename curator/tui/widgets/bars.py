"""The single lines around the list and the card."""

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from textual import events
from textual.content import Content

from curator.tui import themes
from curator.tui.board import Board, View
from curator.tui.keymap import Keymap
from curator.tui.widgets.canvas import Canvas, Clicked
from curator.tui.widgets.filter_line import FilterLine
from curator.tui.widgets.text import key_hints, plain, wrapped
from curator.words import count

if TYPE_CHECKING:
    from curator.review.inbox import Unreadable

_Button = tuple[Content, str | None]
"""What is shown, and the action that a click on it runs."""

_SHORT_VIEWS = dict(zip(View, ("Pend", "Appr", "Stale", "Arch", "Brief"), strict=True))


class _ButtonBar(Canvas):
    _buttons: Sequence[_Button] = ()

    def buttons(self, width: int) -> Sequence[_Button]:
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


def _width(buttons: Sequence[_Button]) -> int:
    return sum(content.cell_length for content, _ in buttons)


class Tabs(_ButtonBar):
    def __init__(self, board: Board, keymap: Keymap, unreadable: Sequence["Unreadable"]) -> None:
        super().__init__()
        self._board, self._keymap, self._unreadable = board, keymap, unreadable

    def buttons(self, width: int) -> list[_Button]:
        # Words give way, step by step, until the line fits.
        for tabs, badges in ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (3, 2)):
            left, right = [self._tab(view, tabs) for view in View], self._badges(badges)
            if (gap := width - _width(left) - _width(right)) >= 0:
                break
        return [*left, (Content(" " * gap), None), *right]

    def _tab(self, view: View, brevity: int) -> _Button:
        action, board = view.name.lower(), self._board
        key = self._keymap.key(action) if brevity < 1 else ""
        number = "" if view is View.BRIEFING else f"{len(board.rows[view])} "
        if view is board.view:
            return _open_tab(key, view, number, self.app.no_color), action
        return _closed_tab(key, view, number, brevity), action

    def _badges(self, brevity: int) -> list[_Button]:
        board, badges = self._board, list[_Button]()
        if number := len(board.unseen):
            text = f" {number} new " if brevity < 2 else f"+{min(number, 99)} "
            badges.append((plain(text, themes.GOOD), "pending"))
        if number := len(self._unreadable):
            queued = sum(each.is_session for each in self._unreadable)
            tally = {"unreadable": number - queued, "queued": queued}
            words = ", ".join(f"{n} {what}" for what, n in tally.items() if n)
            text = f" {words} " if brevity < 2 else f" !{number} "
            badges.append((plain(text, themes.BAD), "unreadable"))
        if board.place:
            name = plain(f" {board.snapshot.place_name(board.place)}", "bold")
            badges.append((name.truncate(26 - 8 * brevity, ellipsis=True) + " ▾ ", "project"))
        elif brevity < 1:
            badges.append((plain(" all projects ▾ ", themes.MUTED), "project"))
        return badges


@lru_cache(maxsize=32)
def _open_tab(key: str, view: View, number: str, underlined: bool) -> Content:
    name = (view.value, "bold underline" if underlined else "bold")
    tab = Content.assemble((f" {key}".rstrip(), themes.MUTED), " ", name, f" {number}")
    return tab.stylize_before(themes.CURSOR)


@lru_cache(maxsize=32)
def _closed_tab(key: str, view: View, number: str, brevity: int) -> Content:
    name = (view.value, view.value, _SHORT_VIEWS[view], view.value[:2])[brevity]
    style = themes.WARNING if view is View.STALE and int(number) else themes.MUTED
    return Content.assemble((f" {key}".rstrip() + f" {name} ", themes.MUTED), (number, style))


class Hints(_ButtonBar):
    """The keys that matter most just now, as many as fit."""

    def __init__(self, board: Board, keymap: Keymap, filter_line: FilterLine) -> None:
        super().__init__()
        self._board, self._keymap, self._filter_line = board, keymap, filter_line

    def buttons(self, width: int) -> list[_Button]:
        if problem := self._filter_line.problem:
            return [(plain(f" {problem}", themes.BAD), None)]
        if self._filter_line.is_open:
            keys = key_hints(("enter", "keep"), ("esc", "clear"))
            terms = plain("  kind: tag: file: is:flagged older:90d", themes.MUTED)
            return [(keys.pad_left(1) + ("" if self._board.view is View.BRIEFING else terms), None)]
        buttons: list[_Button] = [
            (key_hints((key, label)).pad(1, 1), action)
            for action, label in (*self._offered(), ("help", "help"))
            if (key := self._keymap.key(action))
        ]
        if marked := len(self._board.marked()):
            buttons.insert(0, (plain(f" {marked} marked ", "bold"), None))
        while len(buttons) > 1 and _width(buttons) > width:
            del buttons[-2]
        return buttons

    def _offered(self) -> list[tuple[str, str]]:
        board = self._board
        if board.view is View.BRIEFING:
            clear = [("back", "session start")] if board.prompt else []
            return [("filter", "try a prompt"), *clear, *_IN_BRIEFING]
        offers = (
            list(_VERDICTS[board.view])
            if board.current
            else [
                ("capture", "capture"),
                ("new", "new"),
                ("import", "import"),
                ("connect", "connect"),
            ]
        )
        if board.marks or board.range_start:
            return [*offers[:2], ("back", "unmark"), ("expiry", "expiry"), ("mark", "mark")]
        if board.filter_text:
            offers.insert(2, ("back", "clear filter"))
        return [
            *offers,
            ("undo", "undo"),
            ("filter", "filter"),
            ("project", "project"),
            ("quit", "quit"),
        ]


_IN_BRIEFING = (
    ("project", "project"),
    ("down", "scroll"),
    ("connect", "connect"),
    ("quit", "quit"),
)
_CHANGES = (("edit", "edit"), ("redact", "redact"), ("source", "source"), ("mark", "mark"))
_VERDICTS = {
    View.PENDING: (("approve", "approve"), ("reject", "reject"), *_CHANGES),
    View.APPROVED: (("reject", "expire"), ("expiry", "expiry"), *_CHANGES, ("share", "share")),
    View.STALE: (
        ("approve", "still true"),
        ("reject", "expire"),
        ("bulk_expire", "expire stale"),
        *_CHANGES,
    ),
    View.ARCHIVE: (("approve", "restore"), ("redact", "redact"), ("mark", "mark")),
}


class StatusLine(Canvas):
    """The last thing that happened. It grows rather than cut off a failure's cause."""

    MARGIN = 1
    _MOST_LINES = 6
    message = ""
    _style = _hint = ""

    def say(self, message: str, style: str = "", hint: str = "") -> None:
        self.message, self._style, self._hint = message, style, hint
        self.redraw()

    def lines(self, width: int, height: int) -> list[Content]:
        message, hint = plain(self.message, self._style), plain(self._hint, themes.MUTED)
        if self._style in (themes.BAD, themes.WARNING):
            lines = wrapped(message + hint, width)[: self._MOST_LINES]
        else:
            lines = [message.truncate(max(0, width - hint.cell_length), ellipsis=True) + hint]
        if len(lines) != height:
            self.styles.height = len(lines)
        return lines


class UnreadableFiles(Canvas):
    """Files that could not be read, with the cause, below the queue that they are missing from."""

    MARGIN = 1
    _MOST_LINES = 4

    def __init__(self, board: Board, unreadable: Sequence["Unreadable"]) -> None:
        super().__init__()
        self._board, self._unreadable = board, unreadable

    def redraw(self) -> None:
        self.display = bool(self._unreadable) and self._board.view is View.PENDING
        super().redraw()

    def lines(self, width: int, height: int) -> list[Content]:
        lines: list[Content] = []
        for file in self._unreadable[: self._MOST_LINES + 1]:
            lines += wrapped(plain(file.name, themes.BAD) + plain(f": {file.cause}"), width)
        if len(lines) > self._MOST_LINES:
            total = count(len(self._unreadable), "problem")
            lines[self._MOST_LINES - 1 :] = [key_hints(("!", f"lists {total} in full"))]
        if lines and len(lines) != height:
            self.styles.height = len(lines)
        return lines

    def on_click(self) -> None:
        self.post_message(Clicked("unreadable"))
