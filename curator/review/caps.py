"""Finds the memories that put a project over a cap. They are listed as stale, never dropped."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from curator.base.words import count
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Place, Status

if TYPE_CHECKING:
    from curator.recall.served import Use


Uses = Mapping[str, "Use"]

_WEEK_SECONDS = 7 * 24 * 3600
_SERVINGS_PER_SUCCESS = 4
"""A report that a memory worked counts as much as serving it this many times."""


def usefulness(memory: Memory, uses: Uses) -> float:
    """When it was last confirmed, served or found to work, plus a week for each doubling of use."""
    times, served_at = uses.get(memory.id, (0, 0))
    last_valid_at = max((memory.confirmed_at or memory.created_at, *memory.worked)).timestamp()
    # Every session gets the directives, so being served says nothing of their use.
    if memory.kind is Kind.DIRECTIVE:
        times = served_at = 0
    use = times + _SERVINGS_PER_SUCCESS * len(memory.worked)
    return max(last_valid_at, served_at) + _WEEK_SECONDS * math.log2(1 + use)


def revisions(
    memories: Iterable[Memory],
    cap_of: Callable[[Place, Kind], int | None],
    uses: Callable[[], Uses],
) -> Iterator[Memory]:
    """The memories that have gone over a cap or come back under it, with updated concerns."""
    groups: dict[tuple[Place, Kind], list[Memory]] = defaultdict(list)
    for memory in memories:
        if memory.status is Status.APPROVED:
            groups[memory.place, memory.kind].append(memory)
    for (place, kind), group in groups.items():
        cap = cap_of(place, kind)
        over_cap: dict[str, Concern] = {}
        if cap is not None and len(group) > cap:
            sentence = f"Past the cap of {count(cap, kind)}, and among the least used."
            concern = Concern(cause=Cause.OVER_CAP, sentence=sentence)
            unpinned = [memory for memory in group if not memory.pinned]
            unpinned.sort(key=partial(usefulness, uses=uses()))
            over_cap = {memory.id: concern for memory in unpinned[: len(group) - cap]}
        for memory in group:
            old = next((c for c in memory.concerns if c.cause is Cause.OVER_CAP), None)
            new = over_cap.get(memory.id)
            if old != new:
                others = tuple(c for c in memory.concerns if c is not old)
                yield memory.replace(concerns=(*others, new) if new else others)
