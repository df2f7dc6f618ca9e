"""Answers the events that call for memories: a context's start, a prompt, a file."""

from collections.abc import Callable
from contextlib import AbstractContextManager, closing, suppress
from pathlib import Path

from curator.agents import jobs
from curator.agents.protocol import Event
from curator.home import Home
from curator.recall import block, curated, loaded, served, whereabouts
from curator.recall.library import Library
from curator.recall.note import Note

_BETWEEN_REPAIRS = 10
_FORGETFUL = ("gemini",)
"""Clients that drop what hooks said on resuming, clearing and compressing, and do not tell."""
_COMPRESSED = b'"removeIds":["'
_MOST_SEARCHED = 4_000_000


def answer(home: Home, agent: str, event: Event, troubles: list[str]) -> str:
    """The text to add to the agent's context, if any."""
    paths = event.paths() if event.occasion == "file" else []
    if event.occasion == "file" and not paths:
        return ""
    needs_upkeep = True  # Until the curated set has proved readable.
    try:
        with closing(Library(home, whereabouts.find(home, event.folder))) as library:
            text = library.ask(lambda it: _Sender(it, agent, event).text(paths))
        troubles += library.troubles
        needs_upkeep = library.needs_upkeep or curated.is_missing(home)
        return text
    finally:
        has_backlog = event.occasion == "start" and jobs.are_waiting(home)  # Left by a crash.
        if needs_upkeep or has_backlog:
            with suppress(OSError):
                jobs.start_worker(home, unless_within=0 if has_backlog else _BETWEEN_REPAIRS)


class _Sender:
    def __init__(self, library: Library, agent: str, event: Event) -> None:
        self._library, self._agent, self._event = library, agent, event

    def text(self, paths: list[str]) -> str:
        event, is_forgetful = self._event, self._agent in _FORGETFUL
        if event.occasion == "file":
            return self._send(self._library.tied_to(paths))
        if event.occasion == "prompt":
            from curator.recall import search

            found = search.best(self._library, event.prompt)
            if is_forgetful and self._has_lost_its_briefing():
                return self._brief(is_fresh=True, first=found)
            return self._send(found)
        if is_forgetful and event.text("source") == "clear":  # It asks here, and sends nothing.
            with self._context() as context:
                context.is_owed = True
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
            delivery = block.pack(filter(context.is_new, notes))
            context.record(delivery.given)
        return delivery.text

    def _brief(self, is_fresh: bool, first: list[Note]) -> str:
        from curator.recall import briefing

        composed = briefing.compose(self._library).with_first(first)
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
            context.is_owed, context.read_to = False, None
        return delivery.text

    def _exported(self, read: Callable[[Path, str], loaded.Checksums]) -> set[Note]:
        """The memories that the agent gets from its instruction files, in today's words."""
        root = self._library.whereabouts.root
        if not (checksums := read(root, self._agent) if root else {}):
            return set()
        return {
            note for note in self._library.notes(checksums) if note.checksum == checksums[note.id]
        }

    def _has_lost_its_briefing(self) -> bool:
        """No event follows a compression, but the transcript shows one."""
        transcript = Path(self._event.text("transcript_path"))
        with self._context() as context:
            with suppress(OSError, ValueError), transcript.open("rb") as file:
                start, context.read_to = context.read_to, (end := file.seek(0, 2))
                if start is not None:
                    file.seek(max(start, end - _MOST_SEARCHED))
                    context.is_owed |= _COMPRESSED in file.read()
            return context.is_owed

    def _context(self) -> AbstractContextManager[served.Context]:
        library = self._library
        return served.context(library.home.served, self._event.context, library.troubles)
