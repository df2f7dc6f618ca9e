"""Which memories a verdict on many at once takes. Both front ends follow this."""

from collections.abc import Callable, Iterable, Mapping, Sized
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from curator.memory import dates, lifecycle
from curator.memory.concern import Cause
from curator.memory.model import Memory, Status
from curator.review import replacement


@dataclass
class BulkApproval:
    approvable: list[Memory] = field(default_factory=list)
    held_back: list[Memory] = field(default_factory=list)
    """Proposals that have to be approved one by one, for their flags."""
    untrue: list[Memory] = field(default_factory=list)
    """Likewise, because the repository speaks against them."""


@dataclass(frozen=True)
class ExpiryCandidate:
    memory: Memory
    reason: str
    ticked: bool
    """False for what is only expired if the user picks it."""
    group: str = ""
    """Its foremost reason, as a heading."""


def needs_look(
    memory: Memory,
    stored: Mapping[str, Memory],
    now: datetime,
    overlaps_of: Callable[[Memory], Sized],
) -> bool:
    """Whether it is flagged, in doubt, conflicting or repeated, and so to be judged by itself."""
    if memory.status is not Status.PENDING:
        return bool(memory.doubts)
    return bool(
        lifecycle.flags_of(memory, now)
        or lifecycle.cautions(memory)
        or replacement.is_overtaken(stored, memory)
        or overlaps_of(memory)
    )


def approval(
    proposals: Iterable[Memory], stored: Mapping[str, Memory], now: datetime
) -> BulkApproval:
    """Hold back what is flagged or untrue, and a correction of something that has changed since."""
    result = BulkApproval()
    for memory in proposals:
        if lifecycle.flags_of(memory, now) or replacement.is_overtaken(stored, memory):
            result.held_back.append(memory)
        elif lifecycle.cautions(memory):
            result.untrue.append(memory)
        else:
            result.approvable.append(memory)
    return result


def candidates(
    memories: Iterable[Memory], now: datetime, *, stale: bool, older_than: timedelta | None
) -> list[ExpiryCandidate]:
    """What a bulk expiry lists: those that meet every condition given, by reason and then age."""
    listed = []
    for memory in sorted(memories, key=lambda memory: (_group(memory)[0], memory.as_of)):
        reasons = lifecycle.stale_reasons(memory, now)
        if stale and not reasons:
            continue
        if older_than is not None and memory.as_of > now - older_than:
            continue
        reason = " ".join(reasons) or f"Dates from {dates.day(memory.as_of)}."
        is_ticked = not lifecycle.is_spared_by_bulk_expiry(memory)
        listed.append(ExpiryCandidate(memory, reason, is_ticked, _group(memory)[1]))
    return listed


def _group(memory: Memory) -> tuple[int, str]:
    """The rank and the heading of a memory's foremost reason."""
    if memory.status is not Status.APPROVED or not memory.concerns:
        return len(Cause), "By age"
    return min((concern.cause.rank, concern.cause.heading) for concern in memory.concerns)
