"""The Briefing view: what an agent would be given, its budget, and what was left out."""

from functools import partial

from textual import events
from textual.content import Content
from textual.message import Message

from curator.base.errors import CuratorError
from curator.base.words import count
from curator.formats.gist import gist_of
from curator.memory import public
from curator.memory.model import Memory, Scope
from curator.recall import importance
from curator.recall.notes import size
from curator.recall.preview import Preview
from curator.tui import themes
from curator.tui.briefing_state import BriefingPage, Part, Share, look_up
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState
from curator.tui.lookups import Lookups
from curator.tui.widgets.scrolling_card import ScrollingCard, more
from curator.tui.widgets.text import (
    BLANK,
    fitted,
    highlighted,
    joined,
    kind_label,
    meter,
    plain,
    wrapped,
)
from curator.tui.workers import Workers

_MAX_METER_WIDTH = 30
_SCROLL_MARGIN_LINES = 2
_BAR = plain("▎", themes.KEY)
_NO_BAR = plain(" ")

_Line = Content | Part
"""The row of a memory that is left out is drawn only when it is in view, as there may be many."""


class BriefingCard(ScrollingCard):
    MARGIN = 0

    class Answered(Message):
        """The briefing has been worked out."""

    def __init__(self, state: ListState, keymap: Keymap, background: Workers) -> None:
        super().__init__(keymap)
        self._state = state
        self._curator = background.curator
        self._pages: Lookups[BriefingPage] = Lookups(background.lookups, self._answered)
        self._page: BriefingPage | None = None
        self._laid_out_for: object = None
        self._lines: list[_Line] = []
        self._spans: list[range] = []
        """The lines of each part."""
        self._followed: object = None
        self._heading_height = 0

    @property
    def current(self) -> Memory | None:
        part = self._part()
        return self._state.snapshot.memories.get(part.memory_id or "") if part else None

    @property
    def page(self) -> int:
        """The memories in view."""
        bottom = self._top + self.size.height - self._heading_height
        stops = self._page.stops if self._page else []
        return max(1, sum(self._top <= self._spans[at].start < bottom for at in stops) - 1)

    def step(self, rows: int) -> None:
        """Beyond the first or the last memory, it scrolls to the text around them."""
        before = self._part()
        part = self._part(rows)
        if part is None or part is before:
            self.scroll_by(rows)
        else:
            self._state.briefing_cursor = part.memory_id

    def step_aside(self) -> None:
        """Put the cursor on a neighbour, because its memory is about to move elsewhere."""
        self.step(-1 if self._part(1) is self._part() else 1)

    def lines(self, width: int, height: int) -> list[Content]:
        state = self._state
        question = (state.snapshot, state.place, state.prompt)
        answer = self._pages.get(
            (*question, state.now.minute), partial(look_up, self._curator, *question)
        )
        room = width - 2
        if isinstance(answer, CuratorError):
            return wrapped(plain(str(answer), themes.BAD), room, _NO_BAR)
        self._page = page = answer or self._page  # The last one stays until the next is in.
        if page is None:
            return []
        self.note_subject((page.preview.location.project_id, page.preview.prompt))
        heading = [*_heading(page.preview, state, room), self._standing(room), BLANK]
        self._heading_height = len(heading)
        self._lay_out(page, room)
        return [*(_NO_BAR + line for line in heading), *self._in_view(page, room, height)]

    def on_briefing_card_answered(self) -> None:
        self.redraw()

    def on_click(self, event: events.Click) -> None:
        if self._page is None or event.y < self._heading_height:
            return
        line = self._top + event.y - self._heading_height
        for part, span in zip(self._page.parts, self._spans, strict=True):
            if line in span and part.memory_id:
                self._state.briefing_cursor = part.memory_id
        self.redraw()

    def _answered(self) -> None:
        self.post_message(self.Answered())

    def _part(self, steps: int = 0) -> Part | None:
        at = self._page.position(self._state.briefing_cursor, steps) if self._page else None
        return self._page.parts[at] if self._page and at is not None else None

    def _standing(self, width: int) -> Content:
        """How the memory under the cursor fares, and why it ranks as it does."""
        part = self._part()
        memory = self.current
        if part is None or memory is None:
            return BLANK
        use = self._curator.last_uses.get(memory.id)
        was_broken = bool(use and (use.broken or use.stopped))
        signs = importance.signs(public.as_json(memory, None, self._state.now), was_broken)
        phrases = [plain(sign.phrase, themes.MUTED) for sign in signs]
        return joined([plain(part.share.value), *phrases]).truncate(width, ellipsis=True)

    def _lay_out(self, page: BriefingPage, width: int) -> None:
        if self._laid_out_for == (page, width):
            return
        self._laid_out_for = (page, width)
        self._lines = list(_remarks(page.preview, width))
        self._spans = []
        title = None
        for part in page.parts:
            if part.share is Share.NOTHING and title != _title_of(part):
                title = _title_of(part)
                self._lines += BLANK, plain(title, themes.HEADING)
            start = len(self._lines)
            if part.share is Share.NOTHING:
                self._lines.append(part)
            else:
                self._lines += _text_lines(part, width)
            self._spans.append(range(start, len(self._lines)))

    def _in_view(self, page: BriefingPage, width: int, height: int) -> list[Content]:
        height -= self._heading_height
        at = page.position(self._state.briefing_cursor)
        under_cursor = range(0) if at is None else self._spans[at]
        if self._followed != (under_cursor, self._subject):
            self._followed = (under_cursor, self._subject)
            top = max(self._top, under_cursor.stop + _SCROLL_MARGIN_LINES - height)
            self._top = min(top, under_cursor.start - _SCROLL_MARGIN_LINES)
        self._top = max(0, min(self._top, len(self._lines) - height))
        shown = []
        for number in range(self._top, min(self._top + height, len(self._lines))):
            line = self._lines[number]
            content = self._row(line, width) if isinstance(line, Part) else line
            if number in under_cursor:
                shown.append(_BAR + fitted(content, width + 1).stylize_before(themes.PASSAGE))
            else:
                shown.append(_NO_BAR + content)
        below = len(self._lines) - self._top - height
        if below > 0 and shown:
            shown[-1] = _NO_BAR + more(below + 1, self._keymap.key("down"))
        return shown

    def _row(self, part: Part, width: int) -> Content:
        memory = self._state.snapshot.memories.get(part.memory_id or "")
        if memory is None:
            return BLANK
        figure = plain("" if part.score is None else f"{part.score:>4.0%} ", themes.MUTED)
        return fitted(figure + kind_label(memory.kind) + highlighted(gist_of(memory)), width)


def _heading(preview: Preview, state: ListState, width: int) -> list[Content]:
    where = preview.location
    delivery = preview.delivery
    moment = "With this prompt" if preview.prompt else "At session start"
    place = state.snapshot.place_name(where.project_id or Scope.GLOBAL)
    facts = (plain(text, themes.MUTED) for text in (place, where.branch) if text)
    used = size(delivery.text)
    if delivery.left_out:
        tally = plain(f"{len(delivery.left_out):,} left out", themes.WARNING)
    else:
        tally = plain(count(len(delivery.given) + len(delivery.named)), themes.MUTED)
    figures = joined((plain(f" {used:,} of {delivery.budget:,} bytes", themes.MUTED), tally))
    length = max(4, min(_MAX_METER_WIDTH, width - figures.cell_length))
    style = themes.WARNING if delivery.left_out else themes.GOOD
    bar = meter(used / delivery.budget, length, style)
    return [joined((plain(moment, themes.HEADING), *facts)), bar + figures]


def _remarks(preview: Preview, width: int) -> list[Content]:
    remarks = [plain(warning, themes.BAD) for warning in preview.warnings]
    if preview.stated:
        stated = f"Not sent: {count(len(preview.stated))} that your instruction files give anyway."
        remarks.append(plain(stated, themes.MUTED))
    elif not preview.delivery.text:
        remarks.append(plain("This prompt brings nothing.", "bold"))
    if preview.prompt and not preview.has_model:
        advice = "Search is by words alone. `memcurator model fetch` adds meaning."
        remarks.append(plain(advice, themes.MUTED))
    return [line for remark in remarks for line in (*wrapped(remark, width), BLANK)]


def _title_of(left_out: Part) -> str:
    if left_out.score is None:
        return "Left out for lack of room"
    return "Next closest, where 100% is the threshold"


def _text_lines(part: Part, width: int) -> list[Content]:
    if part.share is Share.LINE:
        memory_id, _, gist = part.text.partition(" ")
        return wrapped(highlighted(gist), width, plain(f"{memory_id} ", themes.FAINT))
    return [line for text in part.text.split("\n") for line in wrapped(_styled(text), width)]


def _styled(line: str) -> Content:
    if line.startswith(("<mem", "</mem")):
        return plain(line, themes.FAINT)
    if line.startswith("Warning: "):
        return plain(line, themes.WARNING)
    return plain(line, themes.HEADING) if line.startswith("## ") else highlighted(line)
