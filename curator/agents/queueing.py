"""Answers the events that end a turn or a session: it is queued, and a worker is started."""

import time
from pathlib import Path

from curator import files
from curator.agents import jobs
from curator.agents.protocol import Event
from curator.home import Home
from curator.recall import served

_BETWEEN_TURNS = 60
_BYTES_A_SECOND = 1_000_000
"""A long transcript takes longer to read again, so it is read less often."""


def queue(home: Home, event: Event, troubles: list[str]) -> None:
    has_ended = event.occasion == "end"
    transcript = event.folder / given if (given := event.text("transcript_path")) else None
    if transcript and (dropped := jobs.add(home, transcript, has_ended)):
        advice = "`memcurator capture --all` finds them."
        troubles.append(f"The queue was full, and {dropped} gave way. {advice}")
    if has_ended and event.name == "PreCompress":  # No start event follows it.
        with served.context(home.served, event.context, troubles) as context:
            context.is_owed = True
    if has_ended or _is_due(home, event, transcript, troubles):
        jobs.start_worker(home)


def _is_due(home: Home, event: Event, transcript: Path | None, troubles: list[str]) -> bool:
    stamp = files.stamp(transcript) if transcript else None
    pause = _BETWEEN_TURNS + (stamp.size / _BYTES_A_SECOND if stamp else 0)
    with served.context(home.served, event.context, troubles) as context:
        if is_due := not 0 <= time.time() - context.worked_at < pause:
            context.worked_at = time.time()
    return is_due
