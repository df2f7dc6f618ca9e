"""Chooses what a bulk expiry would take."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from curator.memory import dates, lifecycle
from curator.memory.concern import Cause
from curator.memory.model import Memory, Status


@dataclass(frozen=True)
class ExpiryCandidate:
    memory: Memory
    reason: str
    ticked: bool
    """False for what is only expired if the user picks it."""
    group: str = ""
    """Its foremost reason, as a heading."""


def candidates(
    memories: Iterable[Memory], now: datetime, *, stale: bool, older_than: timedelta | None
) -> list[ExpiryCandidate]:
    """Those that meet every condition given: by reason, and then oldest first."""
    found = []
    for memory in sorted(memories, key=lambda memory: (_group(memory)[0], memory.as_of)):
        reasons = lifecycle.stale_reasons(memory, now)
        if (reasons or not stale) and (older_than is None or memory.as_of <= now - older_than):
            reason = " ".join(reasons) or f"Dates from {dates.day(memory.as_of)}."
            found.append(
                ExpiryCandidate(memory, reason, not lifecycle.is_keeper(memory), _group(memory)[1])
            )
    return found


def _group(memory: Memory) -> tuple[int, str]:
    causes = [c.cause for c in memory.concerns if memory.status is Status.APPROVED]
    return min(((cause.rank, cause.heading) for cause in causes), default=(len(Cause), "By age"))
