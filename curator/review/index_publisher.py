"""Keeps the search indexes equal to the curated set."""

from datetime import datetime
from functools import partial

from curator.base.home import Home
from curator.memory.model import Place
from curator.recall import index_files, index_writer
from curator.review.curated_set import CuratedSet
from curator.review.publisher import ChangeSet, Plan, Publisher
from curator.store.snapshot import Snapshot


class IndexPublisher(Publisher):
    """It indexes what the curated set has just rendered, so it is registered after that."""

    can_wait = True

    def __init__(self, home: Home, curated_set: CuratedSet) -> None:
        self._home = home
        self._curated_set = curated_set
        self._indexed: dict[Place, tuple[str, int]] = {}
        self._published: Snapshot | None = None

    def is_current(self, snapshot: Snapshot, now: datetime) -> bool:
        return snapshot is self._published

    def plan(self, changes: ChangeSet) -> Plan:
        return Plan()

    def publish(self, plan: Plan, snapshot: Snapshot, now: datetime) -> None:
        if self._curated_set.published is not snapshot:
            return  # It could not be written, and an index must match the file that is there.
        places = self._curated_set.places()
        redactions = len(snapshot.redactions)
        index_writer.remove_all_but(self._home, places)
        for place in places:
            state = (index_files.edition(self._home, place), redactions)
            if self._indexed.get(place) != state:
                entries = partial(self._curated_set.entries, place, now)
                index_writer.update(self._home, place, entries, redactions)
                self._indexed[place] = state
        self._published = snapshot
