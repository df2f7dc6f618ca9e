"""Queues a session at the end of a turn or of the session, and starts the worker if it is time."""

import time

from curator.agents.agent import Agent
from curator.agents.events import Event
from curator.base import files
from curator.base.home import Home
from curator.capture import providers, queue
from curator.recall import served

_SECONDS_BETWEEN_TURNS = 60
_SECONDS_OF_A_LONG_PAUSE = 30 * 60
_TRANSCRIPT_BYTES_A_SECOND = 1_000_000
"""A long transcript takes longer to read again, so it is read less often."""


def add_session(home: Home, agent: Agent, event: Event, warnings: list[str]) -> None:
    has_ended = event.occasion == "end"
    waited = None if has_ended else _claim_worker(home, event, warnings)
    if waited and waited > _SECONDS_OF_A_LONG_PAUSE:
        has_ended = True  # While it was quiet, there may have been no process to notice that.
    provider = providers.fingerprint(agent)
    if event.transcript and (dropped := queue.add(home, event.transcript, has_ended, provider)):
        advice = "`memcurator capture --all` finds them."
        warnings.append(f"The queue was full, and {dropped} gave way. {advice}")
    if has_ended or waited is not None:
        queue.start_worker(home)


def _claim_worker(home: Home, event: Event, warnings: list[str]) -> float | None:
    """The seconds since the session last started a worker. None if it is too soon for another."""
    stamp = files.stamp(event.transcript) if event.transcript else None
    size = stamp.size if stamp else 0
    pause = _SECONDS_BETWEEN_TURNS + size / _TRANSCRIPT_BYTES_A_SECOND
    with served.context(home.served, event.context, warnings) as context:
        waited = time.time() - context.worked_at
        if 0 <= waited < pause:
            return None
        is_first = not context.worked_at
        context.worked_at = time.time()
        return 0 if is_first else waited
