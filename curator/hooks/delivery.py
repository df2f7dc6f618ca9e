"""Answers the events that call for memories: a context's start, a prompt, a file."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path

from curator.agents import loaded
from curator.agents.events import Event
from curator.base.home import Home
from curator.capture import jobs
from curator.formats import curated
from curator.projects.location import locate
from curator.recall import served
from curator.recall.notes import Note, pack
from curator.recall.search_index import SearchIndex

_BETWEEN_REPAIRS = 10
_FORGETFUL = ("gemini",)
"""Clients that drop what hooks said on resuming, clearing and compressing, and do not tell."""
_COMPRESSED = b'"removeIds":["'
_MOST_SEARCHED = 4_000_000


def answer(home: Home, agent: str, event: Event, warnings: list[str]) -> str:
    """The text to add to the agent's context, if any."""
    paths = event.paths() if event.occasion == "file" else []
    if event.occasion == "file" and not paths:
        return ""
    needs_upkeep = True  # Until the curated set has proved readable.
    try:
        with closing(SearchIndex(home, locate(home, event.folder))) as search_index:
            text = search_index.ask(lambda it: _Sender(it, agent, event).text(paths))
        warnings += search_index.warnings
        needs_upkeep = search_index.needs_upkeep or curated.is_missing(home)
        return text
    finally:
        has_backlog = event.occasion == "start" and jobs.are_waiting(home)  # Left by a crash.
        if needs_upkeep or has_backlog:
            with suppress(OSError):
                jobs.start_worker(home, unless_within=0 if has_backlog else _BETWEEN_REPAIRS)


class _Sender:
    def __init__(self, search_index: SearchIndex, agent: str, event: Event) -> None:
        self._search_index, self._agent, self._event = search_index, agent, event

    def text(self, paths: list[str]) -> str:
        event, is_forgetful = self._event, self._agent in _FORGETFUL
        if event.occasion == "file":
            return self._send(self._search_index.linked_to(paths))
        if event.occasion == "prompt":
            from curator.recall import ranking

            found = ranking.best(self._search_index, event.prompt)
            if is_forgetful and self._has_lost_its_briefing():
                return self._brief(is_fresh=True, first=found)
            return self._send(found)
        if is_forgetful and event.text("source") == "clear":  # It asks here, and sends nothing.
            with self._context() as context:
                context.needs_briefing = True
            return ""
        return self._brief(is_fresh=is_forgetful or event.text("source") != "resume", first=[])

    def _send(self, notes: list[Note]) -> str:
        if not notes:
            return ""
        with self._context() as context:
            if not context.is_known:
                context.assume(self._exported(loaded.at_start))
            if self._event.occasion == "file":
                context.assume(self._exported(loaded.with_files).intersection(notes))
            delivery = pack(filter(context.is_new, notes))
            context.record(delivery.given)
        return delivery.text

    def _brief(self, is_fresh: bool, first: list[Note]) -> str:
        from curator.recall import briefing

        composed = briefing.compose(self._search_index).with_first(first)
        later = self._exported(loaded.with_files)
        with self._context() as context:
            if is_fresh:
                context.clear()
            context.assume(self._exported(loaded.at_start))
            delivery = composed.delivery(
                lambda note: context.is_new(note) and note not in later,
                invites=is_fresh or not context.is_known,
            )
            context.record(delivery.given)
            context.needs_briefing, context.read_to = False, None
        return delivery.text

    def _exported(self, read: Callable[[Path, str], loaded.Checksums]) -> set[Note]:
        """The memories that the agent gets from its instruction files, in today's words."""
        root = self._search_index.location.root
        if not (checksums := read(root, self._agent) if root else {}):
            return set()
        return {
            note
            for note in self._search_index.notes(checksums)
            if note.checksum == checksums[note.id]
        }

    def _has_lost_its_briefing(self) -> bool:
        """No event follows a compression, but the transcript shows one."""
        transcript = Path(self._event.text("transcript_path"))
        with self._context() as context:
            with suppress(OSError, ValueError), transcript.open("rb") as file:
                start, context.read_to = context.read_to, (end := file.seek(0, 2))
                if start is not None:
                    file.seek(max(start, end - _MOST_SEARCHED))
                    context.needs_briefing |= _COMPRESSED in file.read()
            return context.needs_briefing

    def _context(self) -> AbstractContextManager[served.Context]:
        search_index = self._search_index
        return served.context(search_index.home.served, self._event.context, search_index.warnings)
