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


def usefulness(memory: Memory, uses: Uses) -> float:
    """When it was last confirmed, served or found to work, plus a week for each doubling of use."""
    times, served_at = uses.get(memory.id, (0, 0))
    held = max((memory.confirmed_at or memory.created_at, *memory.worked)).timestamp()
    # Every session gets the directives, so being served says nothing of their use.
    if memory.kind is Kind.DIRECTIVE:
        times = served_at = 0
    return max(held, served_at) + _WEEK_SECONDS * math.log2(1 + times + 4 * len(memory.worked))


def revisions(
    memories: Iterable[Memory],
    cap_of: Callable[[Place, Kind], int | None],
    uses: Callable[[], Uses],
) -> Iterator[Memory]:
    """Those that have gone over a cap, or come back under it, with their concerns changed."""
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
            had = next((c for c in memory.concerns if c.cause is Cause.OVER_CAP), None)
            has = over_cap.get(memory.id)
            if had != has:
                others = tuple(c for c in memory.concerns if c is not had)
                yield memory.replace(concerns=(*others, has) if has else others)
