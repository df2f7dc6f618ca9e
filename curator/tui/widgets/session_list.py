"""The list of the Sessions view."""

from collections.abc import Sequence

from textual.content import Content

from curator.base.words import count
from curator.memory import dates
from curator.memory.model import Memory, Status
from curator.sessions.search import Found
from curator.tui import themes
from curator.tui.session_state import OlderRow, ProjectRow, Row, SessionState
from curator.tui.widgets.cursor_list import CursorList, with_pointer
from curator.tui.widgets.text import BLANK, meter, plain, spread

_MIN_WIDTH_FOR_AGENT = 52
_MAX_REQUEST_CHARACTERS = 200
_METER_WIDTH = 12


class SessionList(CursorList):
    def __init__(self, state: SessionState) -> None:
        super().__init__()
        self._state = state

    @property
    def cursor(self) -> int:
        return self._state.cursor

    @property
    def length(self) -> int:
        return len(self._state.rows)

    @property
    def page(self) -> int:
        """The last line shows the progress, while there is any."""
        return max(1, self.outer_size.height - (self._state.progress is not None))

    def move_to(self, index: int) -> None:
        self._state.move_to(index)

    def step(self, rows: int) -> None:
        self._state.step(rows)

    def lines(self, width: int, height: int) -> list[Content]:
        state = self._state
        shown = self.rows_in_view()
        has_agents = len({found.session.agent for found in state.found}) > 1
        shows_agent = has_agents and width >= _MIN_WIDTH_FOR_AGENT
        lines = []
        for index in shown:
            row = self._row(state.rows[index], width, shows_agent)
            lines.append(with_pointer(row, width) if index == state.cursor else row)
        if state.progress:
            lines += [BLANK] * (height - 1 - len(lines))
            lines.append(_progress(*state.progress, is_search=bool(state.words)))
        return lines

    def _row(self, row: Row, width: int, shows_agent: bool) -> Content:
        if isinstance(row, ProjectRow):
            tally = plain(f" {row.sessions:,} ", themes.FAINT)
            return spread(plain(f"  {row.name}", "bold"), tally, width)
        if isinstance(row, OlderRow):
            return plain(f"    ▸ {count(row.sessions, 'older session')}", themes.MUTED)
        return self._session(row, width, shows_agent)

    def _session(self, found: Found, width: int, shows_agent: bool) -> Content:
        session = found.session
        request = plain(session.request[:_MAX_REQUEST_CHARACTERS])
        if session.problem:
            request = plain("Cannot be read", themes.BAD)
        agent = f" {session.agent:<8}" if shows_agent else ""
        age = dates.age(session.updated_at, self._state.list_state.now)
        end = _tally(self._state.memories_of(session)) + plain(f"{agent} {age:>4} ", themes.FAINT)
        return spread(plain("    ") + request, end, width)


def _tally(memories: Sequence[Memory]) -> Content:
    """How many of a session's memories wait for review, or else how many were kept."""
    statuses = [memory.status for memory in memories]
    if pending := statuses.count(Status.PENDING):
        return plain(f"  {pending} pending", themes.WAITING)
    if approved := statuses.count(Status.APPROVED):
        return plain(f"  {approved} kept", themes.GOOD)
    return BLANK


def _progress(done: int, total: int, is_search: bool) -> Content:
    words = "Searching" if is_search else "Reading"
    figures = f" {done:,} of {total:,}" if total else "…"
    bar = meter(done / total if total else 0, _METER_WIDTH, themes.KEY)
    return plain(" ") + bar + plain(f" {words}{figures}", themes.MUTED)
