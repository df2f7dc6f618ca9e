"""Finds sessions that have not been captured, and works through them a batch at a time."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from curator import settings
from curator.agents import registry
from curator.agents.sessions import discover, open_transcript
from curator.capture.capture import Capture, Captured
from curator.memory.model import Place
from curator.review.curator import Curator

ENOUGH = 25
"""Proposals in a batch. The session that reaches this number is still taken whole."""
_SESSIONS_FOR_A_MODEL = 10
_FINISHED_AFTER = timedelta(minutes=5)
_FIRST_LOOK_BACK = timedelta(hours=1)
_MOST_TRIES_UNASKED = 3


@dataclass(frozen=True)
class Waiting:
    path: Path
    place: Place | None = None
    agent: str | None = None


@dataclass(frozen=True)
class Batch:
    sessions: Sequence[Waiting]
    tokens: int
    """About how much it would send to a model."""


def queued(capture: Capture) -> list[Waiting]:
    return [Waiting(each.transcript, each.place) for each in capture.queue.all()]


def unread(capture: Capture, since: timedelta | None = None) -> list[Waiting]:
    """Queued sessions, and then those of every agent that are new or have grown, newest first."""
    earliest = (capture.curator.now() - since).timestamp() if since else 0
    return _with_found(capture, queued(capture), registry.NAMES, earliest, float("inf"))


def finished(capture: Capture) -> list[Waiting]:
    """What is taken up unasked: retries that are due, and enabled agents' quiet sessions."""
    now, bookmarks = capture.curator.now(), capture.bookmarks
    in_queue = capture.queue.all()
    due = [
        Waiting(each.transcript, each.place)
        for each in in_queue
        if each.failures < _MOST_TRIES_UNASKED and (each.retry_at is None or each.retry_at <= now)
    ]
    if not (agents := capture.curator.settings.capture.agents):
        return due
    bookmarks.noticing_since = bookmarks.noticing_since or (now - _FIRST_LOOK_BACK).timestamp()
    found = _with_found(
        capture, [], agents, bookmarks.noticing_since, (now - _FINISHED_AFTER).timestamp()
    )
    held_back = {each.transcript for each in in_queue}
    return due + [each for each in found if each.path not in held_back]


def next_batch(capture: Capture, waiting: Sequence[Waiting]) -> Batch:
    """For a model, as many sessions as are likely to give enough, and what they would cost."""
    if not capture.uses_model:
        return Batch(waiting, 0)
    costs: list[int] = []
    for each in waiting:
        if sum(map(bool, costs)) == _SESSIONS_FOR_A_MODEL:
            break
        costs.append(capture.tokens(open_transcript(each.path), each.place))
    return Batch(waiting[: len(costs)], sum(costs))


def work_through(
    capture: Capture, sessions: Sequence[Waiting]
) -> Iterator[tuple[Waiting, Captured]]:
    """Capture sessions in turn, until there are enough proposals or the model is unavailable."""
    proposed = 0
    for each in sessions:
        captured = capture.capture(open_transcript(each.path), each.place, is_backlog=True)
        yield each, captured
        proposed += len(captured.new)
        if proposed >= ENOUGH or captured.model_unavailable:
            return


def enable(curator: Curator, agents: Sequence[str]) -> None:
    """From now on, take up these agents' finished sessions unasked."""
    settings.save(curator.home.config, ("capture", "agents"), list(agents))
    curator.settings = settings.load(curator.home.config)


def _with_found(
    capture: Capture, first: list[Waiting], agents: Collection[str], earliest: float, latest: float
) -> list[Waiting]:
    taken = {each.path for each in first}
    return first + [
        Waiting(each.path, agent=each.agent)
        for each in discover(agents)
        if earliest <= each.stamp.modified_ns / 1e9 <= latest
        and each.path not in taken
        and not capture.bookmarks.is_read(each.path, each.stamp)
    ]
