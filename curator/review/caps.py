"""Finds the memories that put a project over a cap. They fall due; none is dropped."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from curator.base.words import count
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Place, Status

if TYPE_CHECKING:
    from curator.recall.served import Use


Uses = Mapping[str, "Use"]

_FOR_EACH_DOUBLING = 7 * 24 * 3600


def usefulness(memory: Memory, uses: Uses) -> float:
    """When it was last confirmed, served or found to work, plus a week for each doubling of use."""
    times, served_at = uses.get(memory.id, (0, 0))
    held = max((memory.confirmed_at or memory.created_at, *memory.worked)).timestamp()
    # Directives are served to every session, which says nothing of them.
    if memory.kind is Kind.DIRECTIVE:
        times = served_at = 0
    return max(held, served_at) + _FOR_EACH_DOUBLING * math.log2(1 + times + 4 * len(memory.worked))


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
        cap, over, sentence = cap_of(place, kind), set(), None
        if cap is not None and len(group) > cap:
            known = uses()
            ranked = sorted((m for m in group if not m.pinned), key=lambda m: usefulness(m, known))
            over = {memory.id for memory in ranked[: len(group) - cap]}
            sentence = f"Past the cap of {count(cap, kind)}, and among the least used."
        for memory in group:
            if memory.concerns or memory.id in over:
                yield from _marked(memory, sentence if memory.id in over else None)


def _marked(memory: Memory, sentence: str | None) -> Iterator[Memory]:
    had = next((c.sentence for c in memory.concerns if c.cause is Cause.OVER_CAP), None)
    if had != sentence:
        others = tuple(c for c in memory.concerns if c.cause is not Cause.OVER_CAP)
        own = (Concern(cause=Cause.OVER_CAP, sentence=sentence),) if sentence else ()
        yield memory.replace(concerns=others + own)
