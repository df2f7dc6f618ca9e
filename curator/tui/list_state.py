"""What the pane shows: views, cursor, marks and filter. Plain Python, with no widgets."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import Enum

from curator.conflicts.overlaps import Overlap, Overlaps
from curator.memory import lifecycle
from curator.memory.model import Memory, Place, Status
from curator.review import bulk, query
from curator.review.groups import Group, Outline
from curator.store.snapshot import Snapshot, changed_records
from curator.tui.tree import Entry, GroupId, Row, RowId, Tree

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
    range_start: RowId | None
    cursor_ids: dict[View, RowId]
    folded: dict[View, frozenset[GroupId]]
    session_search: str
    session_cursor: str | None
    briefing_cursor: str | None


class ListState:
    def __init__(self, snapshot: Snapshot, now: datetime) -> None:
        self.snapshot = snapshot
        self.now = now
        self.view = View.PENDING
        self.place: Place | None = None
        self.filter_text = ""
        self.prompt = ""
        """The prompt that is being tried in the Briefing view."""
        self.briefing_cursor: str | None = None
        """The id of the memory under the cursor there."""
        self.session_search = ""
        self.session_cursor: str | None = None
        """Names the row under the cursor in the Sessions view."""
        self.just_rejected: Sequence[str] = ()
        """The ids that the last key rejected. The next key may say why."""
        self.marks: set[str] = set()
        self.range_start: RowId | None = None
        self.unseen: set[str] = set()
        """Proposals that arrived while the pane was open, and that the cursor has not visited."""
        self.unapplied: dict[Place, int] = {}
        """For each place, how many rules in its files await `apply`."""
        self.overlaps = Overlaps()
        self.trees = {view: Tree(()) for view in View}
        self._matches: query.Predicate | None = None
        self._unsaved: dict[str, Memory] = {}
        self._cursors = dict.fromkeys(View, 0)
        with self._keeping_cursors():
            self._rebuild()

    @property
    def tree(self) -> Tree:
        return self.trees[self.view]

    @property
    def rows(self) -> dict[View, list[Memory]]:
        """Each view's memories in their order, including those that are folded away."""
        return {view: tree.memories for view, tree in self.trees.items()}

    @property
    def waiting_to_be_applied(self) -> int:
        return self.unapplied.get(self.place, 0) if self.place else sum(self.unapplied.values())

    @property
    def shown(self) -> Sequence[Memory]:
        return self.tree.memories

    @property
    def cursor(self) -> int:
        """An index into the tree's rows."""
        return self._cursors[self.view]

    @property
    def row(self) -> Row | None:
        """What is under the cursor."""
        return self._row_under_cursor(self.view)

    @property
    def current(self) -> Memory | None:
        """The memory under the cursor. None on a group."""
        row = self.row
        return None if isinstance(row, Group) else row

    @property
    def group(self) -> Group | None:
        """The group under the cursor."""
        row = self.row
        return row if isinstance(row, Group) else None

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

    def overlaps_of(self, memory: Memory) -> list[Overlap]:
        return self.overlaps.of(memory, self._memories)

    def marked(self) -> list[Memory]:
        """The marked memories of this view, an open range included."""
        marked_ids = self.marked_ids()
        return [memory for memory in self.shown if memory.id in marked_ids] if marked_ids else []

    def marked_ids(self) -> set[str]:
        span = self._range()
        in_range = {memory.id for memory in self.shown[span.start : span.stop]}
        return self.tree.among(self.marks) | in_range

    def is_marked(self, row: Row) -> bool:
        """A group is marked if all its members are."""
        if not (self.marks or self.range_start):
            return False
        in_range = self._range()
        shown = self.shown
        return all(i in in_range or shown[i].id in self.marks for i in self.tree.span(row))

    def move_to(self, index: int) -> None:
        self._cursors[self.view] = max(0, min(index, len(self.tree.rows) - 1))
        self._note_seen()

    def step(self, rows: int) -> None:
        self.move_to(self.tree.nearest_stop(self.cursor + rows, backwards=rows < 0))

    def set_folded(self, group: Group, is_folded: bool) -> None:
        """Fold or unfold a group that has a row, and put the cursor on it."""
        self.tree.set_folded(group, is_folded)
        self._move_to_row(self.view, group.id)

    def fold_further(self) -> None:
        with self._keeping_cursors():
            self.tree.fold_further()
        self.step(0)

    def open(self, view: View) -> None:
        self.view = view
        self.clear_marks()
        self._note_seen()

    def reveal(self, memory_id: str, unfolding: bool = True) -> None:
        """Put the cursor on a memory, changing the view and dropping filters as far as needed.

        Without `unfolding`, the cursor goes to any folded group that hides the memory.
        """
        memory = self._memories.get(memory_id)
        if memory is None:
            return
        if self.view is View.BRIEFING and memory.status is Status.APPROVED:
            self.briefing_cursor = memory.id
            return
        if not self._views_of(memory):
            self.narrow("", self.place if self.place == memory.place else None)
        views = self._views_of(memory)
        if self.view not in views:
            self.open(views[0])
        if unfolding:
            self.tree.unfold_around(memory)
        self._move_to_row(self.view, memory.id)
        self._note_seen()

    def point_at(self, memory: Memory) -> None:
        """Put the cursor on a memory in each view that lists it, without opening any."""
        for view in self._views_of(memory):
            self._move_to_row(view, memory.id)

    def narrow(self, filter_text: str, place: Place | None) -> None:
        """Show only what matches. Raises InputError, and changes nothing, for a bad term."""
        self._matches = self._parsed(filter_text, self.now)
        self.filter_text = filter_text
        self.place = place
        with self._keeping_cursors(fall_to_top=True):
            self._rebuild_trees()

    def position(self) -> Position:
        under_cursors = {view: self._row_under_cursor(view) for view in View}
        return Position(
            self.view,
            self.place,
            self.filter_text,
            frozenset(self.marks),
            self.range_start,
            {view: row.id for view, row in under_cursors.items() if row},
            {view: tree.folded for view, tree in self.trees.items()},
            self.session_search,
            self.session_cursor,
            self.briefing_cursor,
        )

    def return_to(self, position: Position) -> None:
        if (position.filter_text, position.place) != (self.filter_text, self.place):
            self.narrow(position.filter_text, position.place)
        self.view = position.view
        self.marks = set(position.marks)
        self.range_start = position.range_start
        self.session_search = position.session_search
        self.session_cursor = position.session_cursor
        self.briefing_cursor = position.briefing_cursor
        with self._keeping_cursors():
            for view, folded in position.folded.items():
                self.trees[view].fold_only(folded)
        for view, row_id in position.cursor_ids.items():
            self._move_to_row(view, row_id)

    def toggle_mark(self) -> None:
        if self.row:
            ids = {memory.id for memory in self.tree.members(self.row)}
            self.marks = self.marks - ids if ids <= self.marks else self.marks | ids

    def toggle_range(self) -> None:
        """Start marking from the cursor, or keep the range that is open."""
        if self.range_start:
            self.marks = self.marked_ids()
            self.range_start = None
        elif self.row:
            self.range_start = self.row.id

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

    def note_overlaps(self, compared: Iterable[tuple[Memory, list[Overlap]]]) -> None:
        """Take in the results of comparing memories with their neighbours."""
        overlapping = []
        for memory, found in compared:
            self.overlaps.add(memory, found)
            if found and memory.id in self._memories:
                overlapping.append(self._memories[memory.id])
        with self._keeping_cursors():
            self._replace(overlapping)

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
        self._matches = self._parsed(self.filter_text, self._built_at)
        with self._keeping_cursors():
            if must_rebuild or has_lost_some or snapshot.projects != previous.projects:
                self._rebuild()
            else:
                self._replace(changed)

    def _parsed(self, filter_text: str, now: datetime) -> query.Predicate | None:
        def has_conflict(memory: Memory) -> bool:
            return self.overlaps.has_conflict(memory, self._memories)

        text = filter_text.strip()
        return query.parse_filter(text, self.snapshot, now, has_conflict) if text else None

    def _replace(self, changed: Sequence[Memory]) -> None:
        affected = self._outline.update(changed)
        for memory in changed:
            self._memories[memory.id] = memory
            affected.add(memory.id)
            affected.update(self._memories.keys() & self.overlaps.partners(memory.id))
        if len(affected) > _MAX_CHANGES_IN_PLACE:
            self._rebuild_trees()
            return
        for tree in self.trees.values():
            for memory_id in affected:
                tree.remove(memory_id)
        for memory_id in affected:
            memory = self._memories[memory_id]
            for view in self._views_of(memory):
                self.trees[view].add(self._entry(view, memory))

    def _rebuild(self) -> None:
        self._built_at = self.now
        self._memories = {**self.snapshot.memories, **self._unsaved}
        roots = {path for project in self.snapshot.projects.values() for path in project.paths}
        self._outline = Outline(self._memories.values(), roots)
        self._rebuild_trees()

    def _rebuild_trees(self) -> None:
        entries: dict[View, list[Entry]] = {view: [] for view in View}
        for memory in self._memories.values():
            for view in self._views_of(memory):
                entries[view].append(self._entry(view, memory))
        self.trees = {view: Tree(entries[view], self.trees[view].folded) for view in View}

    def _entry(self, view: View, memory: Memory) -> Entry:
        if view is View.ARCHIVE:
            return Entry(self._outline.placement_by_verdict(memory), memory, needs_look=False)
        needs_look = bulk.needs_look(memory, self._memories, self._built_at, self.overlaps_of)
        return Entry(self._outline.placements[memory.id], memory, needs_look)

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

    def _row_under_cursor(self, view: View) -> Row | None:
        rows = self.trees[view].rows
        return rows[self._cursors[view]] if rows else None

    def _move_to_row(self, view: View, row_id: RowId) -> bool:
        """False if the view has no such memory or group."""
        index = self.trees[view].find(row_id)
        if index is not None:
            self._cursors[view] = index
        return index is not None

    def _range(self) -> range:
        """Which of the shown memories are between the range's start and the cursor."""
        start = self.tree.find(self.range_start) if self.range_start else None
        if start is None:
            return range(0)
        one, other = (self.tree.span(self.tree.rows[index]) for index in (start, self.cursor))
        return range(min(one.start, other.start), max(one.stop, other.stop))

    @contextmanager
    def _keeping_cursors(self, fall_to_top: bool = False) -> Iterator[None]:
        """Each cursor stays on its row. If that has gone, it goes to the next, or to the top."""
        before = {
            view: (row.id, tree.order(row))
            for view, tree in self.trees.items()
            if (row := self._row_under_cursor(view))
        }
        yield
        for view, tree in self.trees.items():
            row_id, order = before.get(view, ("", ()))
            if not self._move_to_row(view, row_id):
                self._cursors[view] = tree.stop_from(() if fall_to_top else order)
        self._note_seen()

    def _note_seen(self) -> None:
        if self.current:
            self.unseen.discard(self.current.id)
