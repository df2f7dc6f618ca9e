"""The card: the memory under the cursor with its source, or what to do in an empty view."""

from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content
from textual.message import Message

from curator.base.errors import CuratorError
from curator.memory.model import Memory, Status
from curator.tui import pages, themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.lookups import Lookups
from curator.tui.neighbourhood import Neighbourhood
from curator.tui.widgets import card_text
from curator.tui.widgets.canvas import Scroller, more
from curator.tui.widgets.memo import Memo
from curator.tui.widgets.text import BLANK, key_hints, plain, wrapped
from curator.tui.workers import Workers

if TYPE_CHECKING:
    from curator.recall.preview import Preview

_WIDEST_PAGE = 72
_PINNED_LINES = 3


class Card(Scroller):
    MARGIN = 1

    class Answered(Message):
        """Something that was being looked up for it is ready."""

    def __init__(self, state: ListState, keymap: Keymap, background: Workers) -> None:
        super().__init__()
        self._state, self._keymap, self._curator = state, keymap, background.curator
        self._showing: object = None
        self._previews: Lookups[Preview] = Lookups(background.reader, self._answered)
        self._preview: Preview | None = None
        self.neighbourhood = Neighbourhood(background, self._answered)
        self._laid_out: Memo[card_text.Sections] = Memo(size=8)

    def lines(self, width: int, height: int) -> list[Content]:
        state, key = self._state, self._keymap.key("card_down")
        memory = state.current
        if (showing := memory.id if memory else (state.view, state.typed)) != self._showing:
            self._showing, self.top = showing, 0
        if state.view is View.BRIEFING:
            return self._briefing(width, height)
        if memory is None:
            page = pages.empty_view(
                state, self._keymap, self._curator.home, min(width, _WIDEST_PAGE)
            )
            return self.window(_centred(page, width, height), height, key)

        sections = self._sections(memory, width)
        statement = [*card_text.heading(memory, state, width), *sections.statement]
        everything = [*statement, *sections.source.lines, *sections.particulars]
        shown = self.window(everything, height, key)
        if (
            len(everything) <= height
            or len(statement) + sections.source.cited_end < self.top + height
        ):
            return shown
        return self._keeping_evidence(statement[self.top :], sections.source.gist, height) or shown

    def on_card_answered(self) -> None:
        self.redraw()
        self.prepare_next()

    def _answered(self) -> None:
        self.post_message(self.Answered())

    def _briefing(self, width: int, height: int) -> list[Content]:
        from curator.tui.widgets import briefing_text

        state = self._state
        question = (state.snapshot, state.place, state.prompt)
        look_up = partial(briefing_text.look_up, self._curator, *question)
        answer = self._previews.get((*question, state.now.minute), look_up)
        if isinstance(answer, CuratorError):
            return wrapped(plain(str(answer), themes.BAD), width)
        if (preview := answer or self._preview) is None:  # The last one stays until the next is in.
            return []
        self._preview, heading = preview, briefing_text.heading(preview, state, width)
        body = briefing_text.body(preview, state, width)
        return [*heading, *self.window(body, height - len(heading), self._keymap.key("down"))]

    def _keeping_evidence(
        self, statement: list[Content], gist: list[Content], height: int
    ) -> list[Content]:
        """However long the text is, the words that it came from stay in view below it."""
        key, pinned = self._keymap.key("card_down"), gist[:_PINNED_LINES]
        room = height - len(pinned) - 1
        if room < 1:
            return []
        if len(statement) > room + 1:
            return [*statement[:room], more(len(statement) - room, key), *pinned]
        gap = [BLANK] if len(statement) <= room else []
        hint = key_hints((key, "for more"))
        if len(lines := [*statement, *gap, *gist]) < height:
            return [*lines, hint]
        last = lines[height - 1].truncate(self.inner_width - len(f"… {key}"))
        return [*lines[: height - 1], last + plain("… ", themes.MUTED) + plain(key, themes.KEY)]

    def prepare_next(self) -> None:
        """Lay out the card that most keys lead to, while the user reads this one."""
        state, width = self._state, self.inner_width
        for memory in state.shown[state.cursor + 1 : state.cursor + 2] if width > 0 else ():
            statement, source, particulars = self._sections(memory, width)
            self.prerender([*statement, *source.lines, *particulars][: self.outer_size.height])

    def _sections(self, memory: Memory, width: int) -> card_text.Sections:
        state, use = self._state, self._curator.last_uses.get(memory.id)
        near = self.neighbourhood.of(memory, state.snapshot) or []
        is_pending = memory.status is Status.PENDING
        displaced = self.neighbourhood.displaced(memory, state.snapshot)

        def lay_out() -> card_text.Sections:
            excerpt = self._curator.store.excerpts.of(memory.id) if memory.source.turn else None
            sections = card_text.sections(memory, excerpt, use, self._keymap, state, width)
            if is_pending and (near or displaced or memory.observed):
                from curator.tui.widgets import card_neighbours

                sections.statement.extend(
                    card_neighbours.lines(memory, displaced, near, self._keymap, width)
                )
            return sections

        # A redaction may have changed the excerpt alone.
        conditions = (
            width,
            state.now.minute,
            use,
            near,
            displaced,
            state.snapshot.projects.get(memory.place),
            len(state.snapshot.redactions),
        )
        return self._laid_out.get(memory, conditions, lay_out)


def _centred(page: list[Content], width: int, height: int) -> list[Content]:
    indent = (width - max(line.cell_length for line in page)) // 2
    above = [BLANK] * max(0, (height - len(page)) // 3)
    return [*above, *(line.pad_left(max(0, indent)) for line in page)]
