"""The card: the memory under the cursor with its source, or what to do in an empty view."""

from textual.content import Content

from curator.home import Home
from curator.memory.model import Memory
from curator.tui import pages
from curator.tui.board import Board
from curator.tui.keymap import Keymap
from curator.tui.widgets import card_text
from curator.tui.widgets.canvas import Scroller, more
from curator.tui.widgets.memo import Memo

_WIDEST_PAGE = 72
_PINNED_LINES = 3


class Card(Scroller):
    MARGIN = 1

    def __init__(self, board: Board, keymap: Keymap, home: Home) -> None:
        super().__init__()
        self._board, self._keymap, self._home = board, keymap, home
        self._showing: str | None = None
        self._laid_out: Memo[card_text.Sections] = Memo(size=8)

    def lines(self, width: int, height: int) -> list[Content]:
        board, key = self._board, self._keymap.key("card_down")
        memory = board.current
        if (showing := memory.id if memory else None) != self._showing:
            self._showing, self.top = showing, 0
        if memory is None:
            page = pages.empty_view(board, self._keymap, self._home, min(width, _WIDEST_PAGE))
            return self.window(_centred(page, width, height), height, key)

        sections = self._sections(memory, width)
        statement, source = (
            [*card_text.heading(memory, board, width), *sections.statement],
            sections.source,
        )
        everything = [*statement, *source, *sections.particulars]
        shown = self.window(everything, height, key)
        # However long the text is, the start of its source stays in view below it.
        pinned = source[1 : 1 + _PINNED_LINES]
        room = height - len(pinned) - 1
        if room > 0 and (hidden := len(statement) - self.top - room) > 0:
            rest = more(hidden, key) if hidden > 1 else statement[-1]
            shown = [*statement[self.top : self.top + room], rest, *pinned]
        elif room > 0 and hidden == 0:
            shown = [*statement[self.top :], source[0], *pinned]
        return shown

    def prepare_next(self) -> None:
        """Lay out the card that most keys lead to, while the user reads this one."""
        board, width = self._board, self.inner_width
        for memory in board.shown[board.cursor + 1 : board.cursor + 2] if width > 0 else ():
            for section in self._sections(memory, width):
                self.rehearse(section[: self.outer_size.height])

    def _sections(self, memory: Memory, width: int) -> card_text.Sections:
        now = self._board.now
        return self._laid_out.get(
            memory, (width, now.minute), lambda: card_text.sections(memory, now, width)
        )


def _centred(page: list[Content], width: int, height: int) -> list[Content]:
    indent = (width - max(line.cell_length for line in page)) // 2
    above = [Content("")] * max(0, (height - len(page)) // 3)
    return [*above, *(line.pad_left(max(0, indent)) for line in page)]
