"""The preview of a bulk expiry: what would go and why, with keepers to untick."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import groupby

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from curator.base.words import count
from curator.memory import kinds
from curator.memory.model import Memory
from curator.review import bulk
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.widgets.canvas import Rows
from curator.tui.widgets.text import plain

_AGES = (1, 7, 14, 30, 60, 90, 180, 365)
_BACKLOG_AGE = 30
_MOST_IN_VIEW = 10


class _Candidates(Rows):
    ROW_HEIGHT = 2

    def __init__(self, on_change: Callable[[], None]) -> None:
        super().__init__()
        self.candidates: Sequence[bulk.ExpiryCandidate] = ()
        self.overruled: dict[str, bool] = {}
        self.at = 0
        self._on_change = on_change

    @property
    def row_count(self) -> int:
        return len(self.candidates)

    @property
    def cursor(self) -> int:
        return self.at

    def is_ticked(self, candidate: bulk.ExpiryCandidate) -> bool:
        return self.overruled.get(candidate.memory.id, candidate.ticked)

    def ticked(self) -> list[Memory]:
        return [candidate.memory for candidate in self.candidates if self.is_ticked(candidate)]

    def toggle(self) -> None:
        if self.candidates:
            candidate = self.candidates[self.at]
            self.overruled[candidate.memory.id] = not self.is_ticked(candidate)

    def point_at(self, index: int, clicked: bool) -> None:
        self.at = max(0, min(index, self.row_count - 1))
        if clicked:
            self.toggle()
        self.redraw()
        self._on_change()

    def lines(self, width: int, height: int) -> list[Content]:
        rows = iter(super().lines(width, height))
        sizes = Counter(candidate.group for candidate in self.candidates)
        return [
            plain(each, "bold") + plain(f"  {sizes[each]}", themes.MUTED)
            if isinstance(each, str)
            else next(rows)
            for each in self._in_view()
        ]

    @property
    def page(self) -> int:
        near = self.candidates[max(0, self.at - _MOST_IN_VIEW) : self.at + _MOST_IN_VIEW]
        headings = len({candidate.group for candidate in near})
        return max(1, (self.outer_size.height - headings) // self.ROW_HEIGHT)

    def index_at(self, y: int) -> int | None:
        owner = next(iter(self._in_view()[y:]), None)
        return owner if isinstance(owner, int) else None

    def _in_view(self) -> list[str | int]:
        """For each line, a group's heading or the index of its row."""
        lines: list[str | int] = []
        shown = range(self._top, min(self._top + self.page, self.row_count))
        for heading, indexes in groupby(shown, key=lambda index: self.candidates[index].group):
            lines += heading, *(index for index in indexes for _ in range(self.ROW_HEIGHT))
        return lines

    def row(self, index: int, width: int) -> list[Content]:
        candidate = self.candidates[index]
        memory, ticked = candidate.memory, self.is_ticked(candidate)
        box = plain("  [x] ", themes.WARNING) if ticked else plain("  [ ] ", themes.MUTED)
        kind = plain(f"{kinds.SHORT_NAMES[memory.kind]:<5}", themes.KINDS[memory.kind])
        spared = "" if candidate.ticked else "Pinned. " if memory.pinned else "A directive. "
        reason = plain(f"      {spared}{candidate.reason}", themes.MUTED)
        return [box + kind + plain(memory.title, "" if ticked else themes.MUTED), reason]


class BulkExpire(Dialog[list[Memory]]):
    DEFAULT_CSS = """
    BulkExpire {
        #box { height: 28; border: round $warning; }
        _Candidates { height: 1fr; margin-top: 1; }
        #reason { height: 2; }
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
    HINTS = (("y", "expire"), ("space", "tick"), ("*", "group"), ("← →", "age"), ("esc", "no"))

    def __init__(self, among: Sequence[Memory], now: datetime, is_backlog: bool) -> None:
        super().__init__("Clear the backlog" if is_backlog else "Bulk expire")
        self._among, self._now = among, now
        self._ages: Sequence[int | None] = _AGES if is_backlog else (None, *_AGES)
        self._age = self._ages.index(_BACKLOG_AGE if is_backlog else None)
        self._summary = Static()
        self._reason = Static(id="reason")
        self._rows = _Candidates(self._show_summary)

    def body(self) -> ComposeResult:
        yield from (self._summary, self._rows, self._reason)

    def on_mount(self) -> None:
        self.action_age(0)

    def action_age(self, by: int) -> None:
        self._age = (self._age + by) % len(self._ages)
        days = self._ages[self._age]
        older_than = timedelta(days=days) if days else None
        self._rows.candidates = bulk.candidates(
            self._among, self._now, stale=not days, older_than=older_than
        )
        self._rows.point_at(0, clicked=False)

    def action_step(self, by: int) -> None:
        self._rows.point_at(self._rows.at + by, clicked=False)

    def action_tick(self) -> None:
        self._rows.toggle()
        self.action_step(1)

    def action_tick_group(self) -> None:
        """Untick all that share the reason under the cursor, or tick them if none is."""
        rows = self._rows
        group = [c for c in rows.candidates if c.group == rows.candidates[rows.at].group]
        ticks = not any(map(rows.is_ticked, group))
        # Keepers are only ever ticked one by one.
        rows.overruled.update((each.memory.id, ticks and each.ticked) for each in group)
        rows.redraw()
        self._show_summary()

    def action_expire(self) -> None:
        if ticked := self._rows.ticked():
            self.answer(ticked)
        else:
            self.tell("Nothing is ticked.", themes.WARNING)

    def _show_summary(self) -> None:
        days, total = self._ages[self._age], self._rows.row_count
        rule = plain(f"‹ older than {count(days, 'day')} ›" if days else "‹ stale ›", themes.KEY)
        tally = (
            f"{len(self._rows.ticked())} of {total} ticked" if total else "none: try another age"
        )
        at = self._rows.at
        position = plain(f"  {at + 1}/{total}" if total else "", themes.MUTED)
        self._summary.update(rule + plain(f"  {tally}") + position)
        self._reason.update(
            plain(self._rows.candidates[at].reason if total else "", themes.WARNING)
        )
        self.tell("")
