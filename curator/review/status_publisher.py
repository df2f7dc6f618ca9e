"""Counts what awaits the user, for `status` and for receipts."""

import math
from datetime import datetime

from curator.base.home import Home
from curator.formats import status
from curator.formats.status import Counts
from curator.memory import lifecycle
from curator.memory.model import Status
from curator.review.curator import Curator
from curator.review.publisher import ChangeSet, Plan, Publisher
from curator.store.snapshot import Snapshot


class StatusPublisher(Publisher):
    can_wait = True

    def __init__(self, home: Home) -> None:
        self._home = home

    def plan(self, changes: ChangeSet) -> Plan:
        return Plan()

    def publish(self, plan: Plan, snapshot: Snapshot, now: datetime) -> None:
        status.save(self._home, _counted(snapshot, status.store_state(self._home), now))


def recount(curator: Curator) -> Counts:
    """Count from the store, and save the result for next time. It takes no lock."""
    state = status.store_state(curator.home)  # First, so that a write meanwhile outdates it.
    saved = _counted(curator.store.read(), state, curator.now())
    if curator.home.store.exists():
        status.save(curator.home, saved)
    return saved.counts


def _counted(snapshot: Snapshot, store_state: str, now: datetime) -> status.Saved:
    pending = stale = in_doubt = 0
    valid_until = None
    for memory in snapshot.memories.values():
        if memory.status is Status.PENDING:
            pending += 1
        elif lifecycle.is_served(memory, now):
            due_dates = lifecycle.due_dates(memory)
            stale += bool(memory.concerns) or any(date <= now for date in due_dates)
            in_doubt += bool(memory.doubts)
            for date in due_dates:
                if now < date and (valid_until is None or date < valid_until):
                    valid_until = date
    end = valid_until.timestamp() if valid_until else math.inf
    return status.Saved(Counts(pending, stale, in_doubt), store_state, now.timestamp(), end)
