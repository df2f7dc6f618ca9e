"""The counts that `status` and receipts show, kept in a small file so that no store is opened."""

import json
import time
from typing import NamedTuple

from curator.base import files, log
from curator.base.errors import WriteError
from curator.base.home import Home


class Counts(NamedTuple):
    pending: int = 0
    stale: int = 0
    in_doubt: int = 0
    """Those of the stale memories that a check or an agent has spoken against."""


class Saved(NamedTuple):
    counts: Counts
    store_state: str
    """What `store_state` gave when they were counted."""
    valid_from: float
    valid_until: float
    """The Unix time at which the next memory goes stale or expires."""

    def is_current(self, home: Home) -> bool:
        is_timely = self.valid_from <= time.time() < self.valid_until
        return is_timely and self.store_state == store_state(home)


def store_state(home: Home) -> str:
    """Changes whenever the store does."""
    return repr((files.stamp(home.store), files.stamp(home.journal)))


def load(home: Home) -> Saved | None:
    with log.ignoring(OSError, ValueError, RecursionError, because="they can be counted again"):
        match json.loads(home.status.read_bytes()):
            case [[int(), int(), int()] as counts, str(state), float(start), float(end)]:
                return Saved(Counts(*counts), state, start, end)
    return None


def save(home: Home, saved: Saved) -> None:
    with log.ignoring(WriteError, because="they can be counted again"):
        files.write_unsynced(home.status, json.dumps(saved).encode())
