"""Finds the sessions that have not been captured, and works through them a batch at a time."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from curator import settings
from curator.agents import registry
from curator.agents.sessions import discover, open_transcript
from curator.base import failure_log
from curator.base.errors import CuratorError
from curator.capture import queue
from curator.capture.capture import Capture, Captured, capturing
from curator.memory.model import Place
from curator.review.curator import Curator

BATCH_PROPOSALS = 25
"""A batch ends with the session that brings it to this many proposals."""

_BATCH_SESSIONS_FOR_A_MODEL = 10
_QUIET_SECONDS = 5 * 60
"""A session that has not grown for this long is taken to have ended."""
_MAX_AUTOMATIC_TRIES = 3


@dataclass(frozen=True)
class WaitingSession:
    path: Path
    place: Place | None = None
    agent: str | None = None


@dataclass(frozen=True)
class Batch:
    sessions: Sequence[WaitingSession]
    tokens: int
    """About how much it would send to a model."""


def queued(capture: Capture) -> list[WaitingSession]:
    """Every session in the queue: those that failed, and then those that hooks have left."""
    home = capture.curator.home
    waiting = {
        e.transcript: WaitingSession(e.transcript, e.place)
        for e in queue.entries(home, queue.FAILED)
    }
    for entry in queue.entries(home, queue.ENDED, queue.RUNNING):
        if open_transcript(entry.transcript).stamp():
            waiting.setdefault(entry.transcript, WaitingSession(entry.transcript))
            _note_provider(capture, entry)
    return list(waiting.values())


def unread(capture: Capture, since: timedelta | None = None) -> list[WaitingSession]:
    """Sessions that failed, and then every agent's that are new or have grown, newest first."""
    failed = queue.entries(capture.curator.home, queue.FAILED)
    waiting = {entry.transcript: WaitingSession(entry.transcript, entry.place) for entry in failed}
    earliest = (capture.curator.now() - since).timestamp() if since else 0
    for session in _changed_between(capture, registry.NAMES, earliest, math.inf):
        waiting.setdefault(session.path, session)
    return list(waiting.values())


def unreadable(capture: Capture, since: timedelta | None = None) -> list[WaitingSession]:
    """Sessions that could not be read in full. `unread` omits them until something changes."""
    earliest = (capture.curator.now() - since).timestamp() if since else 0
    return [
        WaitingSession(session.path, agent=session.agent)
        for session in discover(registry.NAMES)
        if session.stamp.modified_ns / 1e9 >= earliest
        and capture.unreadable.would_fail_again(session.path, session.stamp)
    ]


def missed(capture: Capture) -> list[WaitingSession]:
    """Retries that are due, and connected agents' sessions that ended with no hook to report it."""
    now = capture.curator.now().timestamp()
    failed = queue.entries(capture.curator.home, queue.FAILED)
    waiting = [
        WaitingSession(entry.transcript, entry.place)
        for entry in failed
        if entry.failures < _MAX_AUTOMATIC_TRIES and entry.retry_at <= now
    ]
    if agents := capture.curator.settings.capture.agents:
        since = capture.bookmarks.noticing_since(now)
        failed_paths = {entry.transcript for entry in failed}
        quiet = _changed_between(capture, agents, since, now - _QUIET_SECONDS)
        waiting += (session for session in quiet if session.path not in failed_paths)
    return waiting


def next_batch(capture: Capture, waiting: Sequence[WaitingSession]) -> Batch:
    """For a model, as many sessions as are likely to give enough, and what they would cost."""
    if not capture.uses_model:
        return Batch(waiting, 0)
    costs: list[int] = []
    for session in waiting:
        if sum(cost > 0 for cost in costs) == _BATCH_SESSIONS_FOR_A_MODEL:
            break
        costs.append(capture.tokens(open_transcript(session.path), session.place))
    return Batch(waiting[: len(costs)], sum(costs))


def work_through(
    capture: Capture, sessions: Sequence[WaitingSession]
) -> Iterator[tuple[Path, Captured]]:
    """Capture sessions in turn, until there are enough proposals or the model is unavailable."""
    proposed = 0
    for session in sessions:
        captured = capture.capture(open_transcript(session.path), session.place, is_backlog=True)
        yield session.path, captured
        proposed += len(captured.new)
        if proposed >= BATCH_PROPOSALS or captured.model_unavailable:
            return


def empty_queue(curator: Curator) -> Iterator[tuple[Path, Captured]]:
    """Capture what hooks have queued. If the home is at fault, this raises and the rest stays."""
    for entry in queue.entries(curator.home, queue.RUNNING, queue.ENDED):
        transcript = open_transcript(entry.transcript)
        if transcript.stamp():  # A session in which nothing was said has no transcript.
            with capturing(curator, by_rules=entry.state == queue.RUNNING) as capture:
                _note_provider(capture, entry)
                try:
                    captured = capture.capture(transcript)
                except CuratorError:
                    raise
                except Exception as error:  # noqa: BLE001 (one odd session must not block the rest)
                    captured = Captured(problem=failure_log.explain(error).rstrip("."))
            yield entry.transcript, captured
        entry.remove()


def enable(curator: Curator, agents: Sequence[str]) -> None:
    """From now on, capture these agents' sessions when they end, even without hooks."""
    settings.save(curator.home.config, ("capture", "agents"), list(agents))
    curator.settings = settings.load(curator.home.config)


def _note_provider(capture: Capture, entry: queue.Entry) -> None:
    if entry.provider is not None:
        capture.bookmarks.set_provider(entry.transcript, entry.provider)


def _changed_between(
    capture: Capture, agents: Collection[str], earliest: float, latest: float
) -> list[WaitingSession]:
    return [
        WaitingSession(session.path, agent=session.agent)
        for session in discover(agents)
        if earliest <= session.stamp.modified_ns / 1e9 <= latest
        and not capture.bookmarks.is_read(session.path, session.stamp)
        and not capture.unreadable.would_fail_again(session.path, session.stamp)
    ]
