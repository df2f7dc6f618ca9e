"""The card of the Sessions view: a session's request, its memories and what is worth a look."""

from collections.abc import Sequence
from functools import partial

from textual.content import Content
from textual.worker import get_current_worker

from curator.agents import registry
from curator.base.errors import CuratorError
from curator.base.words import count, shorten
from curator.memory import dates
from curator.memory.model import Memory, Status
from curator.review.curator import Curator
from curator.sessions import overview
from curator.sessions.catalog import SessionSummary
from curator.sessions.masking import Masker
from curator.sessions.overview import Overview
from curator.sessions.search import Found, Snippet
from curator.tui import themes
from curator.tui.keymap import Keymap
from curator.tui.session_state import OlderRow, SessionState
from curator.tui.widgets.scrolling_card import ScrollingCard, centred, notice
from curator.tui.widgets.text import (
    BLANK,
    highlighted,
    joined,
    key_hints,
    kind_label,
    plain,
    wrapped,
)
from curator.tui.widgets.turns import HIGHLIGHT, turn_lines, with_matches

_SECONDS_TO_SETTLE = 0.06
"""A session is read in full only once the cursor has rested on it."""
_OVERVIEWS_KEPT = 200
_REQUEST_LINES = 4
_STATUS_STYLES = {Status.PENDING: themes.WAITING, Status.APPROVED: themes.GOOD}

_Key = tuple[SessionSummary, int]
"""A session as it was listed, and the number of redactions."""


class SessionCard(ScrollingCard):
    def __init__(self, state: SessionState, keymap: Keymap, curator: Curator) -> None:
        super().__init__(keymap)
        self._state = state
        self._curator = curator
        self._overviews: dict[_Key, Overview | CuratorError] = {}
        self._awaited: _Key | None = None

    def lines(self, width: int, height: int) -> list[Content]:
        row = self._state.current
        self.note_subject(row.session.path if isinstance(row, Found) else row)
        if isinstance(row, Found):
            return self.window(self._session(row, width), height)
        if isinstance(row, OlderRow):
            title = f"{count(row.sessions, 'older session')} of {row.name}"
            advice = f"Press {self._keymap.key('source')} to list them."
        else:
            title, advice = self._why_empty()
        return centred(notice(title, advice, width), width, height)

    def _why_empty(self) -> tuple[str, str]:
        state = self._state
        key = self._keymap.key
        place = state.list_state.place
        if state.progress:
            return "", ""
        if state.problem:
            return "Sessions cannot be listed", state.problem
        if state.words:
            return "No session holds those words", f"Press {key('back')} to clear the search."
        if place:
            name = state.list_state.snapshot.place_name(place)
            return f"No sessions for {name}", f"Press {key('project')} to choose another project."
        return (
            "No sessions yet",
            "Your sessions with coding agents appear here, for as long as the agent keeps "
            "them. Open one to make a memory from any of its turns.",
        )

    def _session(self, found: Found, width: int) -> list[Content]:
        session = found.session
        whole = self._overview(session)
        lines = [*self._heading(session, whole, width), BLANK]
        if session.problem:
            name = self._curator.mask(session.path.name)
            return lines + wrapped(plain(f"{name} {session.problem}.", themes.BAD), width)
        request = shorten(session.request, max(40, _REQUEST_LINES * (width - 8)))
        lines += wrapped(highlighted(request).stylize_before("bold"), width)
        if found.snippet:
            lines += BLANK, _title("Match", f"turn {found.snippet.turn:,}")
            lines += self._snippet(found.snippet, width)
        lines += BLANK, *self._memories(self._state.memories_of(session), width)
        if isinstance(whole, CuratorError):
            lines += BLANK, *wrapped(plain(f"The file {whole}.", themes.BAD), width)
        elif whole and whole.highlights:
            title = _title("Worth a look", count(whole.highlights, "turn"))
            lines += BLANK, title + plain(" ") + HIGHLIGHT
            for snippet in whole.snippets:
                lines += self._snippet(snippet, width)
        return lines

    def _heading(
        self, session: SessionSummary, whole: Overview | CuratorError | None, width: int
    ) -> list[Content]:
        facts = (
            dates.describe(session.updated_at, self._state.list_state.now),
            session.branch,
            count(whole.turns, "turn") if isinstance(whole, Overview) else None,
        )
        agent = plain(registry.title_of(session.agent), themes.HEADING)
        # One line, so that nothing moves when the number of turns arrives.
        line = joined([agent, *(plain(shorten(f, width), themes.MUTED) for f in facts if f)])
        return [line.truncate(width, ellipsis=True)]

    def _memories(self, memories: Sequence[Memory], width: int) -> list[Content]:
        if not memories:
            hints = key_hints((self._keymap.key("distil"), "distils it"))
            return wrapped(joined([plain("No memories from it", themes.MUTED), hints]), width)
        lines = [_title("Memories from it")]
        for memory in memories:
            status = plain(f" {memory.status:<9}", _STATUS_STYLES.get(memory.status, themes.MUTED))
            start = status + kind_label(memory.kind)
            title = shorten(memory.title, max(20, 2 * (width - start.cell_length) - 10))
            lines += wrapped(highlighted(title), width, start)
        return lines

    def _snippet(self, snippet: Snippet, width: int) -> list[Content]:
        text = with_matches(highlighted(snippet.text), self._state.words)
        return turn_lines(snippet.role, text, width)

    def _overview(self, session: SessionSummary) -> Overview | CuratorError | None:
        """None while it is being read."""
        key = (session, len(self._state.list_state.snapshot.redactions))
        if key not in self._overviews and key != self._awaited and not session.problem:
            self._awaited = key
            self.run_worker(partial(self._read, key), exclusive=True, thread=True)
        return self._overviews.get(key)

    def _read(self, key: _Key) -> None:
        """Runs on a thread."""
        worker = get_current_worker()
        if worker.cancelled_event.wait(_SECONDS_TO_SETTLE):
            return
        result: Overview | CuratorError
        try:
            result = overview.read(key[0].path, Masker(self._curator), lambda: worker.is_cancelled)
        except CuratorError as error:
            result = CuratorError(self._curator.mask(str(error)))
        if not worker.is_cancelled:
            self.call_later(self._keep, key, result)

    def _keep(self, key: _Key, result: Overview | CuratorError) -> None:
        if len(self._overviews) >= _OVERVIEWS_KEPT:
            del self._overviews[next(iter(self._overviews))]
        self._overviews[key] = result
        self.redraw()


def _title(words: str, detail: str = "") -> Content:
    return joined(filter(None, (plain(words, themes.HEADING), plain(detail, themes.MUTED))))
