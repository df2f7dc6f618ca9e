"""What the pane shows: views, cursor, marks and filter. Plain Python, with no widgets."""

from bisect import bisect_left, insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from curator.memory import lifecycle
from curator.memory.model import Memory, Place, Status
from curator.review import query
from curator.store.snapshot import Snapshot, changed_records

_MAX_CHANGES_IN_PLACE = 200
_REBUILD_INTERVAL = timedelta(hours=1)


class View(Enum):
    PENDING = "Pending"
    APPROVED = "Approved"
    STALE = "Stale"
    ARCHIVE = "Archive"
    BRIEFING = "Briefing"
    SESSIONS = "Sessions"


@dataclass(frozen=True)
class Position:
    """Where the user is: everything that keys change without storing it."""

    view: View
    place: Place | None
    filter_text: str
    marks: frozenset[str]
    range_start: str | None
    cursor_ids: dict[View, str]
    session_search: str
    session_cursor: str | None


class ListState:
    def __init__(self, snapshot: Snapshot, now: datetime) -> None:
        self.snapshot = snapshot
        self.now = now
        self.view = View.PENDING
        self.place: Place | None = None
        self.filter_text = ""
        self.prompt = ""
        """The prompt that is being tried in the Briefing view."""
        self.session_search = ""
        self.session_cursor: str | None = None
        """Names the row under the cursor in the Sessions view."""
        self.just_rejected: Sequence[str] = ()
        """The ids that the last key rejected. The next key may say why."""
        self.marks: set[str] = set()
        self.range_start: str | None = None
        self.unseen: set[str] = set()
        """Proposals that arrived while the pane was open, and that the cursor has not visited."""
        self.rows: dict[View, list[Memory]] = {}
        self._matches: query.Predicate | None = None
        self._unsaved: dict[str, Memory] = {}
        self._cursors = dict.fromkeys(View, 0)
        self._rebuild()

    @property
    def shown(self) -> Sequence[Memory]:
        return self.rows[self.view]

    @property
    def cursor(self) -> int:
        return self._cursors[self.view]

    @property
    def current(self) -> Memory | None:
        return self.shown[self.cursor] if self.shown else None

    @property
    def typed(self) -> str:
        """What the filter line holds in this view: the filter, the prompt or the search."""
        if self.view is View.SESSIONS:
            return self.session_search
        return self.prompt if self.view is View.BRIEFING else self.filter_text

    def type(self, text: str) -> None:
        if self.view is View.BRIEFING:
            self.prompt = text
        elif self.view is View.SESSIONS:
            self.session_search = text
        elif text != self.filter_text:
            self.narrow(text, self.place)

    def marked(self) -> list[Memory]:
        """Marked rows of this view, an open range included."""
        span = self._range()
        if not (self.marks or span):
            return []
        return [
            memory
            for row, memory in enumerate(self.shown)
            if memory.id in self.marks or row in span
        ]

    def is_marked(self, row: int) -> bool:
        if not (self.marks or self.range_start):
            return False
        return self.shown[row].id in self.marks or row in self._range()

    def move_to(self, row: int) -> None:
        self._cursors[self.view] = max(0, min(row, len(self.shown) - 1))
        self._note_seen()

    def open(self, view: View) -> None:
        self.view = view
        self.clear_marks()
        self._note_seen()

    def reveal(self, memory_id: str) -> None:
        """Put the cursor on a memory, changing the view and dropping filters as far as needed."""
        memory = self._memories.get(memory_id)
        if memory is None:
            return
        if not self._views_of(memory):
            self.narrow("", self.place if self.place == memory.place else None)
        views = self._views_of(memory)
        if self.view not in views:
            self.open(views[0])
        self.move_to(self._row_of(self.view, memory))

    def narrow(self, filter_text: str, place: Place | None) -> None:
        """Show only what matches. Raises InputError, and changes nothing, for a bad term."""
        text = filter_text.strip()
        self._matches = query.parse_filter(text, self.snapshot, self.now) if text else None
        self.filter_text = filter_text
        self.place = place
        with self._keeping_cursors(fall_to_top=True):
            self._rebuild()

    def position(self) -> Position:
        cursor_ids = {
            view: rows[self._cursors[view]].id for view, rows in self.rows.items() if rows
        }
        marks = frozenset(self.marks)
        return Position(
            self.view,
            self.place,
            self.filter_text,
            marks,
            self.range_start,
            cursor_ids,
            self.session_search,
            self.session_cursor,
        )

    def return_to(self, position: Position) -> None:
        if (position.filter_text, position.place) != (self.filter_text, self.place):
            self.narrow(position.filter_text, position.place)
        self.view = position.view
        self.marks = set(position.marks)
        self.range_start = position.range_start
        self.session_search = position.session_search
        self.session_cursor = position.session_cursor
        for view, memory_id in position.cursor_ids.items():
            row = self._find(view, self._memories.get(memory_id))
            if row is not None:
                self._cursors[view] = row

    def toggle_mark(self) -> None:
        if self.current:
            self.marks ^= {self.current.id}

    def toggle_range(self) -> None:
        """Start marking from the cursor, or keep the range that is open."""
        if self.range_start:
            self.marks = {memory.id for memory in self.marked()}
            self.range_start = None
        elif self.current:
            self.range_start = self.current.id

    def toggle_all(self) -> None:
        everything = {memory.id for memory in self.shown}
        self.marks = set() if everything <= self.marks else everything
        self.range_start = None

    def clear_marks(self) -> None:
        self.marks = set()
        self.range_start = None

    def anticipate(self, judged: Sequence[Memory]) -> None:
        """Show a verdict's result while it is being saved."""
        self._unsaved.update((memory.id, memory) for memory in judged)
        with self._keeping_cursors():
            self._replace(judged)

    def update(self, snapshot: Snapshot, now: datetime, settled: Iterable[Memory] = ()) -> None:
        """Show the stored state. `settled` are anticipated results whose writes have finished."""
        has_settled = False
        for memory in settled:
            if self._unsaved.get(memory.id) is memory:
                del self._unsaved[memory.id]
                has_settled = True
        previous = self.snapshot
        self.snapshot = snapshot
        self.now = now
        must_rebuild = now - self._built_at > _REBUILD_INTERVAL  # Memories go stale with time.
        if snapshot is previous and not has_settled and not must_rebuild:
            return
        latest = {**snapshot.memories, **self._unsaved}
        known = self._memories
        changed = changed_records(known, latest)
        arrived = {memory.id for memory in changed if memory.id not in known}
        has_lost_some = len(known) + len(arrived) > len(latest)
        self.unseen = {
            key
            for key in self.unseen | arrived
            if key in latest and latest[key].status is Status.PENDING
        }
        if self.place in previous.projects and self.place not in snapshot.projects:
            self.place = None
            must_rebuild = True
        if self.filter_text.strip():
            self._matches = query.parse_filter(self.filter_text, snapshot, self._built_at)
        with self._keeping_cursors():
            if must_rebuild or has_lost_some or snapshot.projects != previous.projects:
                self._rebuild()
            else:
                self._replace(changed)

    def _replace(self, changed: Sequence[Memory]) -> None:
        if len(changed) > _MAX_CHANGES_IN_PLACE:
            self._rebuild()
            return
        for memory in changed:
            self._store_order.setdefault(memory.id, len(self._store_order))
            for view, rows in self.rows.items():
                row = self._find(view, self._memories.get(memory.id))
                if row is not None:
                    del rows[row]
            self._memories[memory.id] = memory
            for view in self._views_of(memory):
                insort(self.rows[view], memory, key=self._order(view))

    def _rebuild(self) -> None:
        self._built_at = self.now
        self._memories = {**self.snapshot.memories, **self._unsaved}
        self._store_order = {key: index for index, key in enumerate(self._memories)}
        self.rows = {view: [] for view in View}
        for memory in self._memories.values():
            for view in self._views_of(memory):
                self.rows[view].append(memory)
        for view, rows in self.rows.items():
            rows.sort(key=self._order(view))

    def _views_of(self, memory: Memory) -> tuple[View, ...]:
        if self.place not in (None, memory.place):
            return ()
        if self._matches and not self._matches(memory):
            return ()
        if memory.status is Status.PENDING:
            return (View.PENDING,)
        if memory.status is not Status.APPROVED:
            return (View.ARCHIVE,)
        if lifecycle.stale_reasons(memory, self._built_at):
            return (View.APPROVED, View.STALE)
        return (View.APPROVED,)

    def _order(self, view: View) -> Callable[[Memory], tuple[float, float, int]]:
        """Newest first, and otherwise as they stood in their file."""

        def key(memory: Memory) -> tuple[float, float, int]:
            entered = memory.received_at
            if view is View.ARCHIVE and memory.verdict:
                entered = memory.verdict.at
            return (
                -entered.timestamp(),
                -memory.created_at.timestamp(),
                self._store_order[memory.id],
            )

        return key

    def _row_of(self, view: View, memory: Memory) -> int:
        key = self._order(view)
        return bisect_left(self.rows[view], key(memory), key=key)

    def _find(self, view: View, memory: Memory | None) -> int | None:
        if memory is None:
            return None
        rows = self.rows[view]
        row = self._row_of(view, memory)
        return row if row < len(rows) and rows[row] is memory else None

    def _range(self) -> range:
        if not self.range_start:
            return range(0)
        start = self._find(self.view, self._memories.get(self.range_start))
        if start is None:
            return range(0)
        return range(min(start, self.cursor), max(start, self.cursor) + 1)

    @contextmanager
    def _keeping_cursors(self, fall_to_top: bool = False) -> Iterator[None]:
        """Each cursor stays on its memory. If that has gone, it goes to the next, or to the top."""
        from_cursor = {view: rows[self._cursors[view] :] for view, rows in self.rows.items()}
        yield
        for view, memories in from_cursor.items():
            if fall_to_top or not memories:
                self._cursors[view] = self._first_row_among(view, memories[:1], default=0)
            else:
                last_row = max(0, len(self.rows[view]) - 1)
                self._cursors[view] = self._first_row_among(view, memories, default=last_row)
        self._note_seen()

    def _first_row_among(self, view: View, memories: Sequence[Memory], default: int) -> int:
        for memory in memories:
            row = self._find(view, self._memories.get(memory.id))
            if row is not None:
                return row
        return default

    def _note_seen(self) -> None:
        if self.current:
            self.unseen.discard(self.current.id)
