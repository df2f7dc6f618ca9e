"""What each moment of a session calls for: memories to send, or work to queue."""

import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

from curator import files
from curator.agents import jobs
from curator.agents.protocol import Event
from curator.home import Home
from curator.recall import block, curated, loaded, served, whereabouts
from curator.recall.library import Library
from curator.recall.note import Note

_BETWEEN_TURNS = 60
_BYTES_A_SECOND = 1_000_000
"""A long transcript takes longer to read again, so it is read less often."""
_BETWEEN_REPAIRS = 10
_COMPRESSED = b'"removeIds":["'
_MOST_SEARCHED = 4_000_000


def handle(home: Home, agent: str, event: Event, troubles: list[str]) -> str:
    """The text to add to the agent's context, if any."""
    if event.moment in ("turn_end", "end"):
        _queue(home, event, troubles)
        return ""
    if event.moment == "file" and not event.paths():
        return ""
    needs_upkeep = True  # Until the curated set has proved readable.
    try:
        with closing(Library(home, whereabouts.find(home, event.folder))) as library:
            try:
                text = _serve(library, agent, event)
            except sqlite3.DatabaseError as error:
                library.do_without_indexes(error)
                text = _serve(library, agent, event)
        troubles += library.troubles
        is_unpublished = home.store.exists() and not (home.curated / curated.MARKS_NAME).exists()
        needs_upkeep = library.needs_upkeep or is_unpublished
        return text
    finally:
        has_backlog = event.moment == "start" and jobs.are_waiting(home)  # Left by a crash.
        if needs_upkeep or has_backlog:
            with suppress(OSError):
                jobs.start_worker(home, unless_within=0 if has_backlog else _BETWEEN_REPAIRS)


def _serve(library: Library, agent: str, event: Event) -> str:
    if event.moment == "file":
        return _send(library, agent, event, library.tied_to(event.paths()))
    if event.moment == "prompt":
        from curator.recall import search

        found = search.best(library, event.prompt)
        if agent == "gemini" and _has_lost_its_briefing(library, event):
            return _brief(library, agent, event, is_fresh=True, also=found)
        return _send(library, agent, event, found)
    if agent == "gemini" and event.text("source") == "clear":
        # Gemini CLI asks for context here, and then does not send it.
        with served.context(library.home.served, event.context, library.troubles) as context:
            context.is_owed = True
        return ""
    # The other clients keep what hooks said in the history of a session that is resumed.
    is_fresh = agent == "gemini" or event.text("source") != "resume"
    return _brief(library, agent, event, is_fresh, also=[])


def _send(library: Library, agent: str, event: Event, notes: list[Note]) -> str:
    if not notes:
        return ""
    with served.context(library.home.served, event.context, library.troubles) as context:
        if not context.is_known:
            context.assume(_exported(library, agent, loaded.at_start))
        if event.moment == "file":
            context.assume(set(notes).intersection(_exported(library, agent, loaded.with_files)))
        delivery = block.pack(filter(context.is_new, notes))
        context.record(delivery.given)
    return delivery.text


def _brief(library: Library, agent: str, event: Event, is_fresh: bool, also: list[Note]) -> str:
    from curator.recall import briefing

    composed = briefing.compose(library).with_first(also)
    with served.context(library.home.served, event.context, library.troubles) as context:
        if is_fresh:
            context.clear()
        context.assume(_exported(library, agent, loaded.at_start))
        later = set(_exported(library, agent, loaded.with_files))
        delivery = composed.delivery(
            lambda note: context.is_new(note) and note not in later,
            invites=is_fresh or not context.is_known,
        )
        context.record(delivery.given)
        context.is_owed, context.read_to = False, None
    return delivery.text


def _exported(
    library: Library, agent: str, read: Callable[[Path, str], loaded.Marks]
) -> list[Note]:
    """The memories that the agent gets from its instruction files, in today's words."""
    marks = read(root, agent) if (root := library.whereabouts.root) else {}
    return (
        [note for note in library.notes(marks) if note.checksum == marks[note.id]] if marks else []
    )


def _has_lost_its_briefing(library: Library, event: Event) -> bool:
    """Gemini CLI has no event for a compression that has happened, but its transcript shows one."""
    with served.context(library.home.served, event.context, library.troubles) as context:
        with suppress(OSError, ValueError), Path(event.text("transcript_path")).open("rb") as file:
            start, context.read_to = context.read_to, (end := file.seek(0, 2))
            if start is not None:
                file.seek(max(start, end - _MOST_SEARCHED))
                context.is_owed |= _COMPRESSED in file.read()
        return context.is_owed


def _queue(home: Home, event: Event, troubles: list[str]) -> None:
    has_ended, is_due = event.moment == "end", True
    transcript = event.folder / given if (given := event.text("transcript_path")) else None
    if transcript and (dropped := jobs.add(home, transcript, has_ended)):
        troubles.append(
            f"The queue was full, and {dropped} gave way. `memcurator capture --all` finds them."
        )
    if not has_ended:
        stamp = files.stamp(transcript) if transcript else None
        pause = _BETWEEN_TURNS + (stamp.size / _BYTES_A_SECOND if stamp else 0)
        with served.context(home.served, event.context, troubles) as context:
            if is_due := not 0 <= time.time() - context.worked_at < pause:
                context.worked_at = time.time()
    elif event.name == "PreCompress":  # No start event follows it.
        with served.context(home.served, event.context, troubles) as context:
            context.is_owed = True
    if is_due:
        jobs.start_worker(home)
