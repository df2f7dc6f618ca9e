"""A whole session, laid out only where it is in view."""

from textual.content import Content

from curator.base.words import count, shorten
from curator.memory.excerpt import Role
from curator.review.session_viewer import Turn
from curator.tui import themes
from curator.tui.widgets.canvas import WHEEL_LINES, Canvas
from curator.tui.widgets.text import BLANK, plain, wrapped
from curator.tui.widgets.turns import QUOTE, turn_lines, with_matches, with_quote

_SPOKEN = (Role.USER, Role.AGENT, Role.PLAN)
_LINES_ABOVE = 4
_FOLDED_LENGTH = 160


class SessionView(Canvas):
    """Its position is a turn and a line in it, so that it holds when other turns change size."""

    def __init__(self, size: int, cited: int, quote: str | None) -> None:
        super().__init__()
        self.turns: list[Turn | None] = [None] * size
        """None until a turn has been masked."""
        self.cited, self._quote = cited, quote
        self.searched = ""
        self.at, self._line = cited, 0
        self._target: int | None = cited
        self._match = cited
        self._unfolded: set[int] = set()
        self._is_all_unfolded = False
        self._laid_out: dict[int, list[Content]] = {}
        self._laid_out_for: object = None

    def go_to(self, at: int) -> None:
        self._target = at
        self.redraw()

    def scroll_by(self, lines: int) -> None:
        self._line += lines
        self.redraw()

    def toggle_folds(self) -> None:
        self._is_all_unfolded, self._unfolded = not self._is_all_unfolded, set()
        self._line = 0
        self.redraw()

    def matches(self) -> list[int]:
        wanted = self.searched.lower()
        return [
            at
            for at, turn in enumerate(self.turns)
            if wanted and turn and (wanted in turn.text.lower() or wanted in turn.output.lower())
        ]

    def step_match(self, by: int) -> str:
        """Go to the next or previous turn that matches, or with 0 the nearest. Says which it is."""
        if not (matches := self.matches()):
            self.redraw()
            return "no match" if self.searched else ""
        later = [at for at in matches if at >= self._match + by]
        earlier = [at for at in matches if at < self._match]
        self._match = (earlier or matches)[-1] if by < 0 else (later or matches)[0]
        self._unfolded = {self._match}
        self.go_to(self._match)
        return f"{matches.index(self._match) + 1} of {count(len(matches), 'turn')}"

    def lines(self, width: int, height: int) -> list[Content]:
        conditions = (width, self.searched, self._is_all_unfolded, frozenset(self._unfolded))
        if conditions != self._laid_out_for:
            self._laid_out, self._laid_out_for = {}, conditions
        if self._target is not None:
            self.at, self._line = (
                self._target,
                self._line_of_interest(self._target, width) - _LINES_ABOVE,
            )
            self._target = None
        shown = self._from_position(width, height)
        if len(shown) < height and (self.at or self._line):  # Do not scroll past the end.
            self._line -= height - len(shown)
            shown = self._from_position(width, height)
        return shown

    def _from_position(self, width: int, height: int) -> list[Content]:
        while self._line < 0 and self.at > 0:
            self.at -= 1
            self._line += len(self._turn(self.at, width))
        while self.at < len(self.turns) - 1 and self._line >= len(self._turn(self.at, width)):
            self._line -= len(self._turn(self.at, width))
            self.at += 1
        self._line = max(0, min(self._line, len(self._turn(self.at, width))))
        shown, at = self._turn(self.at, width)[self._line :], self.at + 1
        while len(shown) < height and at < len(self.turns):
            shown, at = shown + self._turn(at, width), at + 1
        return shown

    def _line_of_interest(self, at: int, width: int) -> int:
        """In a long turn, the first line with a match, or else with the quote."""
        wanted = "reverse" if self.searched else QUOTE
        lines = enumerate(self._turn(at, width))
        return next((y for y, line in lines if any(span.style == wanted for span in line.spans)), 0)

    def _turn(self, at: int, width: int) -> list[Content]:
        if (turn := self.turns[at]) is None:
            return [plain(" …", themes.MUTED)]
        if at not in self._laid_out:
            self._laid_out[at] = self._lay_out(at, turn, width - 1)
        return self._laid_out[at]

    def _lay_out(self, at: int, turn: Turn, width: int) -> list[Content]:
        is_cited, is_spoken = at == self.cited, turn.role in _SPOKEN
        is_open = self._is_all_unfolded or at in self._unfolded
        text = turn.text if is_spoken or is_open or is_cited else shorten(turn.text, _FOLDED_LENGTH)
        content = with_quote(text, self._quote if is_cited else None)
        if not (is_spoken or is_cited):
            content = content.stylize_before(themes.MUTED)
        if turn.output and not is_open:
            content += plain(f"  ▸ {count(turn.output.count(chr(10)) + 1, 'line')}", themes.CODE)
        lines = turn_lines(
            turn.role,
            with_matches(content, self.searched),
            width,
            failed=turn.failed,
            is_cited=is_cited,
        )
        if turn.output and is_open:
            gutter = plain("       │ ", themes.MUTED)
            lines += wrapped(
                with_matches(plain(turn.output, themes.MUTED), self.searched), width, gutter, gutter
            )
        return [BLANK, *lines] if is_spoken and at else lines

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-WHEEL_LINES)
