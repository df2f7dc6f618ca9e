"""What the Sessions view shows: sessions under their projects. Plain Python, with no widgets."""

from collections.abc import Sequence
from typing import NamedTuple

from curator.memory.model import Memory
from curator.sessions.catalog import MemoriesBySession, SessionSummary
from curator.sessions.search import Found, words_of
from curator.store.snapshot import Snapshot
from curator.tui.list_state import ListState

_NEWEST_OF_EACH_PROJECT = 6


class ProjectRow(NamedTuple):
    """A heading. The cursor passes over it."""

    name: str
    sessions: int


class OlderRow(NamedTuple):
    """Stands for a project's older sessions, until it is opened."""

    project: str
    """The project's id, or its name if it is not a known one."""
    name: str
    sessions: int


Row = ProjectRow | Found | OlderRow


class SessionState:
    """The cursor is kept in the `ListState`, with the rest of the user's position."""

    def __init__(self, state: ListState) -> None:
        self.list_state = state
        self.found: Sequence[Found] = ()
        self.rows: list[Row] = []
        self.progress: tuple[int, int] | None = (0, 0)
        """How many sessions have been looked at, and of how many. None once that is over."""
        self.problem: str | None = None
        self._stops: list[int] = []
        """The rows on which the cursor can rest."""
        self._stop_by_key: dict[str, int] = {}
        self._unfolded: set[str] = set()
        self._indexed: Snapshot | None = None
        self._memories = MemoriesBySession(())

    @property
    def words(self) -> list[str]:
        return words_of(self.list_state.session_search)

    @property
    def cursor(self) -> int:
        return self._stops[self._stop] if self._stops else 0

    @property
    def current(self) -> Row | None:
        return self.rows[self.cursor] if self.rows else None

    @property
    def _stop(self) -> int:
        return self._stop_by_key.get(self.list_state.session_cursor or "", 0)

    def show(self, found: Sequence[Found]) -> None:
        """The cursor stays on its session, and a session that it is on is never folded away."""
        if self.rows:
            self.step(0)
        self.found = found
        self._arrange()

    def step(self, rows: int) -> None:
        if self._stops:
            stop = max(0, min(self._stop + rows, len(self._stops) - 1))
            self.move_to(self._stops[stop])

    def move_to(self, index: int) -> None:
        row = self.rows[index]
        if not isinstance(row, ProjectRow):
            self.list_state.session_cursor = _key(row)

    def unfold(self, older: OlderRow) -> None:
        index = self.cursor
        self._unfolded.add(older.project)
        self._arrange()
        self.move_to(index)

    def memories_of(self, session: SessionSummary) -> list[Memory]:
        snapshot = self.list_state.snapshot
        if self._indexed is not snapshot:
            self._indexed = snapshot
            self._memories = MemoriesBySession(snapshot.memories.values())
        return self._memories.of(session)

    def _arrange(self) -> None:
        groups: dict[str, list[Found]] = {}
        for found in self.found:
            groups.setdefault(found.session.place or found.session.project or "", []).append(found)
        self.rows = []
        for project, group in groups.items():
            name = group[0].session.project or "No project"
            self.rows.append(ProjectRow(name, len(group)))
            older = group[_NEWEST_OF_EACH_PROJECT:]
            if self.list_state.session_cursor in [_key(found) for found in older]:
                self._unfolded.add(project)
            if len(groups) == 1 or len(older) < 2 or project in self._unfolded:
                self.rows += group
            else:
                self.rows += *group[:_NEWEST_OF_EACH_PROJECT], OlderRow(project, name, len(older))
        self._stops = []
        self._stop_by_key = {}
        for index, row in enumerate(self.rows):
            if not isinstance(row, ProjectRow):
                self._stop_by_key[_key(row)] = len(self._stops)
                self._stops.append(index)


def _key(row: Found | OlderRow) -> str:
    return str(row.session.path) if isinstance(row, Found) else f"older {row.project}"
