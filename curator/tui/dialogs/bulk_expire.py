"""The preview of a bulk expiry: what would go and why, with keepers to untick."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import partial
from itertools import groupby
from operator import attrgetter

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from curator.base.words import count
from curator.formats.rules.rule import rule_of
from curator.memory.model import Memory
from curator.review import bulk
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.widgets import memory_row
from curator.tui.widgets.lines import Lines, Menu
from curator.tui.widgets.text import kind_label, plain, spread

_AGES_DAYS = (1, 7, 14, 30, 60, 90, 180, 365)
_BACKLOG_AGE_DAYS = 30


class BulkExpire(Dialog[list[Memory]]):
    DEFAULT_CSS = """
    BulkExpire {
        #box { height: 28; border: round $warning; }
        Menu { height: 1fr; margin-top: 1; }
        #reason { height: 3; margin-top: 1; }
    }
    """
    BINDINGS = [
        Binding("j,down", "step(1)"),
        Binding("k,up", "step(-1)"),
        Binding("pagedown", "step(8)"),
        Binding("pageup", "step(-8)"),
        Binding("space", "tick"),
        Binding("asterisk", "tick_group"),
        Binding("right,l,plus", "age(1)"),
        Binding("left,h,minus", "age(-1)"),
        Binding("y", "expire"),
        Binding("q,n", "cancel"),
    ]
    HINTS = (("y", "expire"), ("space", "tick"), ("*", "group"), ("←→", "age"), ("esc", "no"))

    def __init__(self, among: Sequence[Memory], now: datetime, is_backlog: bool) -> None:
        super().__init__("Clear the backlog" if is_backlog else "Bulk expire")
        self._among = among
        self._now = now
        self._ages: Sequence[int | None] = _AGES_DAYS if is_backlog else (None, *_AGES_DAYS)
        """None stands for the stale memories, of whatever age."""
        self._age_index = self._ages.index(_BACKLOG_AGE_DAYS if is_backlog else None)
        self._candidates: Sequence[bulk.ExpiryCandidate] = ()
        self._menu_rows: list[int] = []
        """Where each candidate is in the menu, which also holds the groups' headings."""
        self._cursor = 0
        self._user_ticks: dict[str, bool] = {}
        self._summary = Static()
        self._menu = Menu()
        self._reason = Static(id="reason")

    def body(self) -> ComposeResult:
        yield from (self._summary, self._menu, self._reason)

    def on_mount(self) -> None:
        self.action_age(0)

    def action_age(self, by: int) -> None:
        self._age_index = (self._age_index + by) % len(self._ages)
        days = self._ages[self._age_index]
        older_than = timedelta(days=days) if days else None
        self._candidates = bulk.candidates(
            self._among, self._now, stale=not days, older_than=older_than
        )
        self._fill_menu()
        self._move_to(0)

    def action_step(self, by: int) -> None:
        self._move_to(self._cursor + by)

    def action_tick(self) -> None:
        self._toggle()
        self.action_step(1)

    def action_tick_group(self) -> None:
        """Untick all that share the reason under the cursor, or tick them if none is."""
        if not self._candidates:
            return
        heading = self._candidates[self._cursor].group
        group = [candidate for candidate in self._candidates if candidate.group == heading]
        should_tick = not any(map(self._is_ticked, group))
        for candidate in group:
            # Those that start unticked are only ever ticked one by one.
            self._user_ticks[candidate.memory.id] = should_tick and candidate.ticked
        self._menu.redraw()
        self._show_summary()

    def action_expire(self) -> None:
        ticked = self._ticked()
        if ticked:
            self.answer(ticked)
        else:
            self.tell("Nothing is ticked.", themes.WARNING)

    @on(OptionList.OptionSelected)
    def _toggle_clicked(self, event: OptionList.OptionSelected) -> None:
        self._cursor = self._menu_rows.index(event.option_index)
        self._toggle()
        self._show_summary()

    def _is_ticked(self, candidate: bulk.ExpiryCandidate) -> bool:
        return self._user_ticks.get(candidate.memory.id, candidate.ticked)

    def _ticked(self) -> list[Memory]:
        return [candidate.memory for candidate in self._candidates if self._is_ticked(candidate)]

    def _toggle(self) -> None:
        if self._candidates:
            candidate = self._candidates[self._cursor]
            self._user_ticks[candidate.memory.id] = not self._is_ticked(candidate)
            self._menu.redraw()

    def _move_to(self, index: int) -> None:
        if self._candidates:
            self._cursor = max(0, min(index, len(self._candidates) - 1))
            self._menu.highlighted = self._menu_rows[self._cursor]
            if self._cursor == 0:  # Bring the first heading back into view.
                self._menu.scroll_home(animate=False, immediate=True)
        self._show_summary()

    def _fill_menu(self) -> None:
        options: list[Option] = []
        self._menu_rows = []
        for heading, members in groupby(self._candidates, key=attrgetter("group")):
            group = list(members)
            title = plain(heading, "bold") + plain(f"  {len(group)}", themes.MUTED)
            options.append(Option(title, disabled=True))
            for candidate in group:
                self._menu_rows.append(len(options))
                options.append(self._menu.row(partial(self._lines, candidate), height=2))
        self._menu.set_options(options)

    def _lines(self, candidate: bulk.ExpiryCandidate, width: int) -> list[Content]:
        memory = candidate.memory
        is_ticked = self._is_ticked(candidate)
        box = plain("[x] ", themes.WARNING) if is_ticked else plain("[ ] ", themes.MUTED)
        start = box + kind_label(memory.kind)
        headings = rule_of(memory).headings if memory.stands_in_file else ()
        title = memory_row.own_words(memory, headings, width - start.cell_length)
        if not is_ticked:
            title = title.stylize_before(themes.MUTED)
        reason = candidate.reason
        if not candidate.ticked:
            reason = f"Pinned. {reason}" if memory.pinned else f"A rule. {reason}"
        return [start + title, plain(f"    {reason}", themes.FAINT)]

    def _show_summary(self) -> None:
        days = self._ages[self._age_index]
        rule = plain(f"‹ older than {count(days, 'day')} ›" if days else "‹ stale ›", themes.KEY)
        total = len(self._candidates)
        if total:
            tally = plain(f"  {len(self._ticked())} of {total} ticked")
            position = plain(f"{self._cursor + 1}/{total}", themes.FAINT)
            self._summary.update(Lines(lambda width: [spread(rule + tally, position, width)]))
            self._reason.update(plain(self._candidates[self._cursor].reason, themes.WARNING))
        else:
            self._summary.update(rule + plain("  none: try another age"))
            self._reason.update("")
        self.tell("")
