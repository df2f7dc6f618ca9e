"""What the cards of memories and of sessions share: a text that scrolls."""

from textual.content import Content

from curator.base.words import count
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.widgets.canvas import WHEEL_LINES, Canvas
from curator.tui.widgets.text import BLANK, plain, wrapped

MAX_PAGE_WIDTH = 72
_MAX_NOTICE_WIDTH = 52


class ScrollingCard(Canvas):
    MARGIN = 1

    def __init__(self, keymap: Keymap) -> None:
        super().__init__()
        self._keymap = keymap
        self._top = 0
        self._subject: object = None

    def note_subject(self, subject: object) -> None:
        """A card about something new starts at its top."""
        if subject != self._subject:
            self._subject = subject
            self._top = 0

    def window(
        self, lines: list[Content], height: int, scroll_action: str = "card_down"
    ) -> list[Content]:
        """The lines in view. If more follow, the last one says so."""
        self._top = max(0, min(self._top, len(lines) - height))
        shown = lines[self._top : self._top + height]
        below = len(lines) - self._top - height
        if below > 0 and shown:
            shown[-1] = more(below + 1, self._keymap.key(scroll_action))
        return shown

    @property
    def page(self) -> int:
        """How many steps make a page."""
        return max(1, self.size.height - 4)

    def step(self, rows: int) -> None:
        """What the keys that move a list's cursor do, where there is no list."""
        self.scroll_by(rows)

    def scroll_by(self, lines: int) -> None:
        self._top = max(0, self._top + lines)
        self.redraw()

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-WHEEL_LINES)


def more(lines: int, key: str) -> Content:
    return plain(f"↓ {count(lines, 'more line')}  ", themes.MUTED) + plain(key, themes.KEY)


def notice(title: str, advice: str, width: int) -> list[Content]:
    """What an empty view says, with each line centred."""
    width = min(width, _MAX_NOTICE_WIDTH)
    lines = wrapped(plain(title, themes.HEADING), width)
    lines += BLANK, *wrapped(plain(advice, themes.MUTED), width)
    return [line.pad_left((width - line.cell_length) // 2) for line in lines]


def centred(page: list[Content], width: int, height: int) -> list[Content]:
    indent = (width - max(line.cell_length for line in page)) // 2
    above = [BLANK] * max(0, (height - len(page)) // 3)
    return [*above, *(line.pad_left(max(0, indent)) for line in page)]
