"""Finds the memories that put a project over a cap. They are listed as stale, never dropped."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from functools import partial
from typing import TYPE_CHECKING

from curator.base.words import count
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Place, Status
from curator.settings import CapSettings
from curator.store.snapshot import Snapshot

if TYPE_CHECKING:
    from curator.recall.served import Use


Uses = Mapping[str, "Use"]

_FRESH_PERIOD = timedelta(days=7)
"""For this long after it was approved or confirmed, no cap makes a memory fall due."""
_WEEK_SECONDS = 7 * 24 * 3600
_SERVINGS_PER_SUCCESS = 4
"""A report that a memory worked counts as much as serving it this many times."""


def usefulness(memory: Memory, uses: Uses) -> float:
    """When it was last confirmed, served or found to work, plus a week for each doubling of use."""
    times, served_at, *_ = uses.get(memory.id, (0, 0))
    last_valid_at = max((memory.confirmed_at or memory.created_at, *memory.worked)).timestamp()
    # Every session gets the directives, so being served says nothing of their use.
    if memory.kind is Kind.DIRECTIVE:
        times = served_at = 0
    use = times + _SERVINGS_PER_SUCCESS * len(memory.worked)
    return max(last_valid_at, served_at) + _WEEK_SECONDS * math.log2(1 + use)


def revisions(
    snapshot: Snapshot, limits: CapSettings, uses: Callable[[], Uses], now: datetime
) -> Iterator[Memory]:
    """The memories that have gone over a cap or come back under it, with updated concerns."""
    approved = [m for m in snapshot.memories.values() if m.status is Status.APPROVED]
    counted: dict[tuple[Place, Kind], list[Memory]] = defaultdict(list)
    for memory in approved:
        if key := _counted_under(memory):
            counted[key].append(memory)

    over_cap: dict[str, Concern] = {}
    for (place, kind), group in counted.items():
        cap = _cap(snapshot, limits, place, kind)
        if cap is not None and len(group) > cap:
            sentence = f"Past the cap of {count(cap, kind)}, and among the least used."
            concern = Concern(cause=Cause.OVER_CAP, sentence=sentence)
            unpinned = [memory for memory in group if not memory.pinned]
            unpinned.sort(key=partial(usefulness, uses=uses()))
            for memory in unpinned[: len(group) - cap]:
                if now - (memory.confirmed_at or memory.created_at) >= _FRESH_PERIOD:
                    over_cap[memory.id] = concern

    for memory in approved:
        old = next((c for c in memory.concerns if c.cause is Cause.OVER_CAP), None)
        new = over_cap.get(memory.id)
        if old != new:
            others = tuple(c for c in memory.concerns if c is not old)
            yield memory.replace(concerns=(*others, new) if new else others)


def warning(snapshot: Snapshot, limits: CapSettings, judged: Iterable[Memory]) -> str:
    """Names the caps that these memories count against and that are passed. Otherwise empty."""
    sentences = []
    for place, kind in dict.fromkeys(filter(None, map(_counted_under, judged))):
        cap = _cap(snapshot, limits, place, kind)
        number = snapshot.count(_counted_under, (place, kind))
        if cap is not None and number > cap:
            name = snapshot.place_name(place)
            sentences.append(f"{name} is {number - cap:,} past its cap of {count(cap, kind)}.")
    return " ".join(sentences)


def _counted_under(memory: Memory) -> tuple[Place, Kind] | None:
    """The place and kind whose cap a memory counts against, if it counts."""
    if memory.status is not Status.APPROVED or memory.stands_in_file:
        return None
    return memory.place, memory.kind


def _cap(snapshot: Snapshot, limits: CapSettings, place: Place, kind: Kind) -> int | None:
    return limits.of((place, snapshot.place_name(place)), kind)
