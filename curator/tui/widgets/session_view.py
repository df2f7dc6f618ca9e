"""A whole session, laid out only where it is in view."""

from textual.content import Content

from curator.base.words import count, shorten
from curator.memory.excerpt import Role
from curator.review.session_viewer import Turn
from curator.tui import themes
from curator.tui.widgets.canvas import WHEEL_LINES, Canvas
from curator.tui.widgets.text import BLANK, plain, wrapped
from curator.tui.widgets.turns import (
    MATCH,
    QUOTE,
    first_line_with,
    turn_lines,
    with_matches,
    with_quote,
)

_SPOKEN = (Role.USER, Role.AGENT, Role.PLAN)
_LINES_ABOVE = 4
_FOLDED_CHARACTERS = 160


class SessionView(Canvas):
    """Its position is a turn and a line in it, so that it holds when other turns change size."""

    def __init__(self, size: int, cited: int, quote: str | None) -> None:
        super().__init__()
        self.turns: list[Turn | None] = [None] * size
        """None until a turn has been masked."""
        self.cited = cited
        self._quote = quote
        self.searched = ""
        self._top_turn = cited
        self._line = 0
        self._target: int | None = cited
        self._match = cited
        self._unfolded: set[int] = set()
        self._is_all_unfolded = False
        self._laid_out: dict[int, list[Content]] = {}
        self._laid_out_for: object = None

    def go_to(self, index: int) -> None:
        self._target = index
        self.redraw()

    def scroll_by(self, lines: int) -> None:
        self._line += lines
        self.redraw()

    def toggle_folds(self) -> None:
        self._is_all_unfolded = not self._is_all_unfolded
        self._unfolded = set()
        self._line = 0
        self.redraw()

    def matches(self) -> list[int]:
        wanted = self.searched.lower()
        if not wanted:
            return []
        return [
            index
            for index, turn in enumerate(self.turns)
            if turn and (wanted in turn.text.lower() or wanted in turn.output.lower())
        ]

    def step_match(self, by: int) -> str:
        """Go to the next or previous turn that matches, or with 0 the nearest. Says which it is."""
        matches = self.matches()
        if not matches:
            self.redraw()
            return "no match" if self.searched else ""
        if by < 0:
            earlier = [index for index in matches if index < self._match]
            self._match = (earlier or matches)[-1]
        else:
            later = [index for index in matches if index >= self._match + by]
            self._match = (later or matches)[0]
        self._unfolded = {self._match}
        self.go_to(self._match)
        return f"{matches.index(self._match) + 1} of {count(len(matches), 'turn')}"

    def lines(self, width: int, height: int) -> list[Content]:
        conditions = (width, self.searched, self._is_all_unfolded, frozenset(self._unfolded))
        if conditions != self._laid_out_for:
            self._laid_out = {}
            self._laid_out_for = conditions
        if self._target is not None:
            self._top_turn = self._target
            style = MATCH if self.searched else QUOTE
            self._line = first_line_with(style, self._turn(self._target, width)) - _LINES_ABOVE
            self._target = None
        shown = self._from_position(width, height)
        if len(shown) < height and (self._top_turn or self._line):  # Do not scroll past the end.
            self._line -= height - len(shown)
            shown = self._from_position(width, height)
        return shown

    def _from_position(self, width: int, height: int) -> list[Content]:
        while self._line < 0 and self._top_turn > 0:
            self._top_turn -= 1
            self._line += len(self._turn(self._top_turn, width))
        while self._top_turn < len(self.turns) - 1 and self._line >= len(
            self._turn(self._top_turn, width)
        ):
            self._line -= len(self._turn(self._top_turn, width))
            self._top_turn += 1
        self._line = max(0, min(self._line, len(self._turn(self._top_turn, width))))
        shown = self._turn(self._top_turn, width)[self._line :]
        for index in range(self._top_turn + 1, len(self.turns)):
            if len(shown) >= height:
                break
            shown += self._turn(index, width)
        return shown

    def _turn(self, index: int, width: int) -> list[Content]:
        turn = self.turns[index]
        if turn is None:
            return [plain(" …", themes.MUTED)]
        if index not in self._laid_out:
            self._laid_out[index] = self._lay_out(index, turn, width - 1)
        return self._laid_out[index]

    def _lay_out(self, index: int, turn: Turn, width: int) -> list[Content]:
        is_cited = index == self.cited
        is_spoken = turn.role in _SPOKEN
        is_open = self._is_all_unfolded or index in self._unfolded
        text = (
            turn.text
            if is_spoken or is_open or is_cited
            else shorten(turn.text, _FOLDED_CHARACTERS)
        )
        content = with_quote(text, self._quote if is_cited else None)
        if not (is_spoken or is_cited):
            content = content.stylize_before(themes.MUTED)
        if turn.output and not is_open:
            output_lines = turn.output.count("\n") + 1
            content += plain(f"  ▸ {count(output_lines, 'line')}", themes.CODE)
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
        return [BLANK, *lines] if is_spoken and index else lines

    def on_mouse_scroll_down(self) -> None:
        self.scroll_by(WHEEL_LINES)

    def on_mouse_scroll_up(self) -> None:
        self.scroll_by(-WHEEL_LINES)
