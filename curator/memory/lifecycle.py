"""How a memory moves between statuses, and when it falls due."""

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timedelta

from curator.base.errors import RefusedError
from curator.memory import dates
from curator.memory.concern import Concern
from curator.memory.dates import DEFAULT, NEVER, Expiry
from curator.memory.model import (
    Flag,
    Kind,
    Memory,
    Place,
    Scope,
    Source,
    Status,
    Verb,
    Verdict,
    Via,
)

UNCONFIRMED_LIMIT = timedelta(days=90)
MAX_SOURCES = 20
_MAX_WAIVED_CONCERNS = 50
_LONG_LIVED_KINDS = (Kind.DIRECTIVE, Kind.DECISION)


def default_life(kind: Kind) -> timedelta:
    if kind is Kind.PROGRESS:
        return timedelta(days=14)
    return timedelta(days=365 if kind in _LONG_LIVED_KINDS else 180)


def judge(memory: Memory, verdict: Verdict, place: Place | None = None) -> Memory:
    """The memory after a verdict, in `place` if it had none. Refuses what its status forbids."""
    if place and memory.scope is Scope.UNASSIGNED:
        memory = memory.placed(place)
    if verdict.verb is Verb.APPROVED and memory.status is Status.APPROVED:
        verdict = verdict.replace(verb=Verb.CONFIRMED)
    allowed, change = _TRANSITIONS[verdict.verb]
    if memory.status not in allowed:
        advice = " Restore it first." if verdict.verb is Verb.APPROVED else ""
        raise RefusedError(
            f"{memory.id} is {memory.status}, so it cannot be {verdict.verb}.{advice}"
        )
    judged = change(memory, verdict.at)
    if memory.retires and judged.status is Status.APPROVED:
        judged = memory.replace(status=Status.EXPIRED)
    if judged.status is Status.APPROVED and judged.scope is Scope.UNASSIGNED:
        raise RefusedError(f"{memory.id} needs a scope: a project, or global.")
    return judged.replace(verdict=verdict)


def approval_verb(memory: Memory) -> Verb:
    """What saying yes to this memory means."""
    if memory.status is Status.PENDING:
        return Verb.APPROVED
    if memory.status is Status.APPROVED:
        return Verb.CONFIRMED
    return Verb.RESTORED


def with_expiry(memory: Memory, expiry: Expiry, now: datetime) -> Memory:
    if isinstance(expiry, datetime):
        return memory.replace(expires_at=expiry, fixed_expiry=True, pinned=False)
    expires_at = None
    if expiry == DEFAULT and memory.status is Status.APPROVED:  # Its life starts at approval.
        expires_at = now + default_life(memory.kind)
    return memory.replace(expires_at=expires_at, fixed_expiry=False, pinned=expiry == NEVER)


def unapproved(memory: Memory, now: datetime) -> Memory:
    """The memory as if it had never been approved, so that not even restoring publishes it."""
    status = Status.PENDING if memory.status is Status.APPROVED else memory.status
    return with_expiry(memory.replace(status=status, confirmed_at=None), expiry_of(memory), now)


def expiry_of(memory: Memory) -> Expiry:
    if memory.pinned:
        return NEVER
    return memory.expires_at if memory.fixed_expiry and memory.expires_at else DEFAULT


def is_past_expiry(memory: Memory, now: datetime) -> bool:
    return not memory.pinned and memory.expires_at is not None and memory.expires_at <= now


def has_lapsed(memory: Memory) -> bool:
    """Whether it was archived automatically, only because its expiry date had passed."""
    verdict = memory.verdict
    if memory.status is not Status.EXPIRED or verdict is None or verdict.via is not Via.AUTO:
        return False
    return memory.confirmed_at is not None and is_past_expiry(memory, verdict.at)


def is_served(memory: Memory, now: datetime) -> bool:
    """Whether an agent may be given this memory."""
    return (
        memory.status is Status.APPROVED
        and memory.scope is not Scope.UNASSIGNED
        and not is_past_expiry(memory, now)
    )


def flags_of(memory: Memory, now: datetime) -> tuple[Flag, ...]:
    overdue = memory.status is Status.PENDING and is_past_expiry(memory, now)
    return (*memory.flags, Flag.OVERDUE) if overdue else memory.flags


def stale_reasons(memory: Memory, now: datetime) -> list[str]:
    """Why an approved memory may no longer be true."""
    if memory.status is not Status.APPROVED:
        return []
    reasons = list(dict.fromkeys(concern.sentence for concern in memory.concerns))
    if (due := _confirmation_due(memory)) and due <= now:
        reasons.append(f"Not confirmed since {dates.day(due - UNCONFIRMED_LIMIT)}.")
    if memory.expires_at and (due := _renewal_due(memory)) and due <= now:
        reasons.append(f"Its life ends on {dates.day(memory.expires_at)}.")
    return reasons


def due_dates(memory: Memory) -> list[datetime]:
    """The moments at which time alone makes an approved memory stale, and expires it."""
    expires = None if memory.pinned else memory.expires_at
    return [date for date in (_confirmation_due(memory), _renewal_due(memory), expires) if date]


def _confirmation_due(memory: Memory) -> datetime | None:
    if memory.kind in _LONG_LIVED_KINDS:
        return None
    return max((memory.confirmed_at or memory.created_at, *memory.worked)) + UNCONFIRMED_LIMIT


def _renewal_due(memory: Memory) -> datetime | None:
    """The start of the last tenth of its life."""
    if memory.pinned or memory.expires_at is None:
        return None
    life = memory.expires_at - (memory.confirmed_at or memory.created_at)
    return memory.expires_at - life / 10


def cautions(memory: Memory) -> list[str]:
    """What the repository checks found against a pending memory."""
    if memory.status is not Status.PENDING:
        return []
    return [concern.sentence for concern in memory.concerns]


def waiving(memory: Memory, concerns: Iterable[Concern]) -> Memory:
    """The memory with these concerns waived, so that later checks do not raise them again."""
    waived = (*memory.waived, *(concern.key for concern in concerns))
    return memory.replace(waived=waived[-_MAX_WAIVED_CONCERNS:])


def is_spared_by_bulk_expiry(memory: Memory) -> bool:
    """True of directives, pinned memories and those in the user's own files, unless in doubt."""
    is_in_own_file = memory.status is Status.APPROVED and memory.stands_in_file
    return (memory.pinned or memory.kind is Kind.DIRECTIVE or is_in_own_file) and not memory.doubts


def repeated(memory: Memory, repeat: Memory) -> Memory:
    """The memory once the same text has been proposed again."""
    if memory.status is Status.REJECTED:
        return memory
    known = memory.sources
    if memory.status is Status.EXPIRED and _is_newer(repeat.source, known, memory.created_at):
        memory = memory.replace(status=Status.PENDING, received_at=repeat.received_at)
        memory = with_expiry(memory, expiry_of(repeat), repeat.received_at).flagged(Flag.RETURNING)
    if repeat.source in known:
        return memory
    other_sources = (*memory.other_sources, repeat.source)
    return memory.replace(other_sources=other_sources[-(MAX_SOURCES - 1) :])


def _is_newer(source: Source, known: tuple[Source, ...], created_at: datetime) -> bool:
    known_sessions = {other.session_id for other in known if other.session_id}
    same_session = source.session_id in known_sessions
    if source.date is None:
        return not same_session
    latest = max(other.date or created_at for other in known)
    # Dates often come without a time, so another session of the same day counts as newer.
    same_day = bool(source.session_id) and not same_session and source.date.date() == latest.date()
    return source.date > latest or same_day


def _renewed(memory: Memory, now: datetime) -> Memory:
    """Approved as of now, with its default life started again."""
    renewed_at = now if memory.confirmed_at else None
    memory = memory.replace(status=Status.APPROVED, confirmed_at=now, renewed_at=renewed_at)
    expiry = DEFAULT if is_past_expiry(memory, now) else expiry_of(memory)
    return with_expiry(memory, expiry, now).unflagged(Flag.RETURNING)


def _confirmed(memory: Memory, now: datetime) -> Memory:
    """The user keeps it in spite of any doubts, so those are waived."""
    doubts = memory.doubts
    if memory.status is Status.PENDING and cautions(memory):
        doubts = list(memory.concerns)
        memory = memory.replace(overruled=memory.concerns)
    memory = waiving(memory, doubts).replace(concerns=(), replaced_by=None)
    return _renewed(memory, now)


def _restored(memory: Memory, now: datetime) -> Memory:
    # What left the queue without ever being approved goes back to the queue.
    if memory.status is Status.REJECTED or memory.confirmed_at is None:
        return memory.replace(status=Status.PENDING, rejection_reason=None)
    return _confirmed(memory, now)


def _edited(memory: Memory, now: datetime) -> Memory:
    return _renewed(memory, now) if memory.status is Status.APPROVED else memory


def _moved_to(status: Status) -> Callable[[Memory, datetime], Memory]:
    return lambda memory, _: memory.replace(status=status).unflagged(Flag.RETURNING)


_TRANSITIONS: Mapping[Verb, tuple[set[Status], Callable[[Memory, datetime], Memory]]] = {
    Verb.APPROVED: ({Status.PENDING}, _confirmed),
    Verb.CONFIRMED: ({Status.APPROVED}, _confirmed),
    Verb.REJECTED: ({Status.PENDING, Status.APPROVED}, _moved_to(Status.REJECTED)),
    Verb.EXPIRED: ({Status.PENDING, Status.APPROVED}, _moved_to(Status.EXPIRED)),
    Verb.REPLACED: ({Status.PENDING, Status.APPROVED}, _moved_to(Status.EXPIRED)),
    Verb.RESTORED: ({Status.REJECTED, Status.EXPIRED}, _restored),
    Verb.EDITED: (set(Status), _edited),
}
