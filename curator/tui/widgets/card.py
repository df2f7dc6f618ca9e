"""The card: the memory under the cursor with its source, or what to do in an empty view."""

from pathlib import Path
from typing import TYPE_CHECKING

from textual.content import Content
from textual.message import Message

from curator.base import files
from curator.memory.model import Memory, Status
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.list_state import ListState, View
from curator.tui.lookups import Lookups
from curator.tui.neighbourhood import Neighbourhood
from curator.tui.widgets import card_file, card_text, group_text, pages
from curator.tui.widgets.canvas import LayoutCache
from curator.tui.widgets.scrolling_card import MAX_PAGE_WIDTH, ScrollingCard, centred, more
from curator.tui.widgets.text import BLANK, key_hints, plain
from curator.tui.workers import Workers

if TYPE_CHECKING:
    from curator.importing.source_lines import SourceLines

_PINNED_LINES = 3


class Card(ScrollingCard):
    class Answered(Message):
        """A lookup that the card waits for has finished."""

    def __init__(self, state: ListState, keymap: Keymap, background: Workers) -> None:
        super().__init__(keymap)
        self._state = state
        self._curator = background.curator
        self.neighbourhood = Neighbourhood(background, self._answered)
        self._places: Lookups[SourceLines] = Lookups(background.lookups, self._answered)
        self._connected: Lookups[list[str]] = Lookups(background.lookups, self._answered)
        self._laid_out: LayoutCache[card_text.Sections] = LayoutCache(size=8)

    def lines(self, width: int, height: int) -> list[Content]:
        state = self._state
        memory = state.current
        self.note_subject(state.row.id if state.row else (state.view, state.typed))
        if state.view in (View.BRIEFING, View.SESSIONS):
            return []  # These have cards of their own.
        if state.group:
            return self.window(group_text.card(state.group, state, self._keymap, width), height)
        if memory is None:
            page = self._empty_page(min(width, MAX_PAGE_WIDTH))
            return self.window(centred(page, width, height), height)

        sections = self._sections(memory, width)
        heading = card_text.heading(memory, self._in_place(memory), state, width)
        statement = [*heading, *sections.statement]
        everything = [*statement, *sections.source.lines, *sections.details]
        shown = self.window(everything, height)
        is_quote_in_view = len(statement) + sections.source.cited_end < self._top + height
        if len(everything) <= height or is_quote_in_view:
            return shown
        return self._keeping_evidence(statement[self._top :], sections.source.gist, height) or shown

    def on_card_answered(self) -> None:
        self.redraw()
        self.prepare_next()

    def _answered(self) -> None:
        self.post_message(self.Answered())

    def _empty_page(self, width: int) -> list[Content]:
        state, home = self._state, self._curator.home
        if state.snapshot.memories or state.view is not View.PENDING:
            return pages.empty_view(state, self._keymap, home, width)
        settings = self._curator.settings

        def find_connected() -> list[str]:
            from curator.setup import install

            return install.connected_titles(settings)

        agents = tuple(settings.capture.agents or ())
        connected = self._connected.get(agents, find_connected) if agents else None
        titles = connected if isinstance(connected, list) else []
        return pages.welcome(self._keymap, home, titles, width)

    def _keeping_evidence(
        self, statement: list[Content], gist: list[Content], height: int
    ) -> list[Content]:
        """However long the text is, the words that it came from stay in view below it."""
        key = self._keymap.key("card_down")
        pinned = gist[:_PINNED_LINES]
        room = height - len(pinned) - 1
        if room < 1:
            return []
        if len(statement) > room + 1:
            return [*statement[:room], more(len(statement) - room, key), *pinned]
        gap = [BLANK] if len(statement) <= room else []
        lines = [*statement, *gap, *gist]
        if len(lines) < height:
            return [*lines, key_hints((key, "for more"))]
        last = lines[height - 1].truncate(self.inner_width - len(f"… {key}"))
        return [*lines[: height - 1], last + plain("… ", themes.MUTED) + plain(key, themes.KEY)]

    def prepare_next(self) -> None:
        """Lay out the next memory's card while the user reads this one."""
        tree = self._state.tree
        if self.inner_width <= 0 or self._state.cursor + 1 >= len(tree.rows):
            return
        following = tree.rows[tree.nearest_stop(self._state.cursor + 1)]
        if not isinstance(following, Memory):
            return
        sections = self._sections(following, self.inner_width)
        lines = [*sections.statement, *sections.source.lines, *sections.details]
        self.prerender(lines[: self.outer_size.height])

    def _in_place(self, memory: Memory) -> card_file.Found:
        if memory.original is None or not memory.stands_in_file:
            return None
        snapshot = self._state.snapshot
        stamp = files.stamp(Path(memory.original.path))
        question = (memory.id, memory.original.words, stamp, len(snapshot.redactions))

        def read() -> "SourceLines":
            from curator.importing import source_lines

            return source_lines.read(memory, snapshot, self._curator.guard)

        return self._places.get(question, read)

    def _sections(self, memory: Memory, width: int) -> card_text.Sections:
        state = self._state
        use = self._curator.last_uses.get(memory.id)
        near = self.neighbourhood.of(memory, state.snapshot) or []
        overlaps = state.overlaps_of(memory)
        is_pending = memory.status is Status.PENDING
        displaced = self.neighbourhood.displaced(memory, state.snapshot)
        in_place = self._in_place(memory)

        def lay_out() -> card_text.Sections:
            excerpt = self._curator.store.excerpts.of(memory.id) if memory.source.turn else None
            keymap = self._keymap
            sections = card_text.sections(memory, excerpt, in_place, use, keymap, state, width)
            if overlaps or (is_pending and (near or displaced or memory.observed)):
                from curator.tui.widgets import card_neighbours

                sections.statement.extend(
                    card_neighbours.lines(memory, displaced, overlaps, near, keymap, width)
                )
            return sections

        conditions = (
            width,
            state.now.minute,
            use,
            near,
            overlaps,
            in_place,
            displaced,
            state.snapshot.projects.get(memory.place),
            len(state.snapshot.redactions),  # A redaction may change the excerpt alone.
        )
        return self._laid_out.get(memory, conditions, lay_out)
