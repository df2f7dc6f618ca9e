"""A person's reversible decisions about memories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from curator.base.errors import ChangedError, InputError, RefusedError
from curator.memory import dates, lifecycle
from curator.memory.concern import Cause, Concern
from curator.memory.dates import Expiry
from curator.memory.model import Flag, Kind, Memory, Place, Scope, Source, Status, Verb, Verdict
from curator.memory.proposal import Proposal
from curator.memory.rejection import RejectionReason
from curator.memory.text import distinct, normalise, repeat_key
from curator.projects import registration
from curator.review import ingest, replacement, stop_rules
from curator.review.curator import Curator
from curator.review.positions import Positions, current_positions, with_position
from curator.review.transaction import Transaction


@dataclass(frozen=True)
class Edit:
    """New values for a memory. None leaves a field as it is."""

    text: str | None = None
    kind: Kind | None = None
    place: Place | None = None
    files: Sequence[str] | None = None
    tags: Sequence[str] | None = None
    expiry: Expiry | None = None
    commands: Sequence[str] | None = None
    stop: bool | None = None
    demoted: bool | None = None


def judge(
    curator: Curator,
    verb: Verb,
    shown: Sequence[Memory],
    place: Place | None = None,
    in_place_of: Sequence[Memory] | None = None,
    reason: RejectionReason | None = None,
) -> list[Memory]:
    """Apply one verdict to memories as they were shown: to all of them, or to none.

    `place` is where the unassigned ones among them go. An approved proposal replaces the memories
    that it was meant to, unless `in_place_of` names others, or none. `reason` explains a rejection.
    """
    is_keeping = verb in (Verb.APPROVED, Verb.CONFIRMED, Verb.RESTORED)
    positions = current_positions(curator, (place, *(m.place for m in shown)) if is_keeping else ())
    with curator.change() as transaction:
        verdict = Verdict(verb=verb, via=curator.via, at=transaction.now)
        place = place and registration.current_id(transaction.projects, place)
        memories = {each.id: as_shown(transaction, each) for each in shown}
        judged = [lifecycle.judge(memory, verdict, place) for memory in memories.values()]
        judged = [with_position(memory, positions) for memory in judged]
        if verb is Verb.REJECTED:
            judged = [memory.replace(rejection_reason=reason) for memory in judged]
        if in_place_of is not None:
            olds = [as_shown(transaction, old) for old in in_place_of]
            judged = [
                replacement.redirected(transaction.memories, memory, olds) for memory in judged
            ]
        elif verb is Verb.APPROVED:
            judged = [_keeping_stop_rules(transaction, memory) for memory in judged]
        arriving = (m for m in judged if verb is Verb.RESTORED or m.place != memories[m.id].place)
        refuse_duplicates(transaction, list(arriving))
        if judged:
            confirmed = all(transaction.memories[m.id].status is Status.APPROVED for m in judged)
            logged = Verb.CONFIRMED if verb is Verb.APPROVED and confirmed else verb
            _record(transaction, verdict, judged, logged, replaces_notes=in_place_of is None)
        return [transaction.memories[key] for key in memories]


def _keeping_stop_rules(transaction: Transaction, judged: Memory) -> Memory:
    was_pending = transaction.memories[judged.id].status is Status.PENDING
    if not was_pending or judged.status is not Status.APPROVED:
        return judged
    return stop_rules.carried_over(judged, replacement.displaced(transaction.memories, judged, ()))


def explain_rejection(
    curator: Curator, memory_ids: Sequence[str], reason: RejectionReason
) -> list[Memory]:
    """Add a reason to those of these memories that are rejected, and return them.

    This is no step of history: the next undo takes back the rejection together with its reason.
    """
    with curator.change() as transaction:
        stored = filter(None, map(transaction.memories.get, memory_ids))
        rejected = [memory for memory in stored if memory.status is Status.REJECTED]
        explained = [memory.replace(rejection_reason=reason) for memory in rejected]
        for memory in explained:
            transaction.put(memory)
        return explained


def edit(curator: Curator, shown: Sequence[Memory], changes: Edit) -> list[Memory]:
    """Change memories, and return those that are different for it."""
    return edit_each(curator, [(memory, changes) for memory in shown])


def edit_each(curator: Curator, edits: Sequence[tuple[Memory, Edit]]) -> list[Memory]:
    for _, changes in edits:
        check_edit(curator, changes)
    positions = current_positions(curator, (changes.place or m.place for m, changes in edits))
    with curator.change() as transaction:
        revisions = {}
        for shown, changes in edits:
            memory = as_shown(transaction, shown)
            if (revision := revised(curator, transaction, memory, changes)) is not memory:
                revisions[memory.id] = _without_answered_concerns(memory, revision, positions)
        edited = list(revisions.values())
        stored = transaction.memories
        arriving = [m for m in edited if _duplicate_key(m) != _duplicate_key(stored[m.id])]
        refuse_duplicates(transaction, arriving)
        if edited:
            transaction.record(Verb.EDITED, curator.via, edited)
        return edited


def write(curator: Curator, changes: Edit, cited: Proposal | None = None) -> Memory:
    """A memory in the user's own words. It is approved at once, unless it needs a second look.

    `cited` has its source and evidence, if it was made from a session.
    """
    check_text(changes.text or "")
    check_expiry(changes.expiry, curator.now())
    blank = Proposal(text="", source=Source(origin="the review pane, where you wrote it"))
    proposal = (cited or blank).replace(
        text=normalise(changes.text or ""),
        kind=changes.kind or Kind.FACT,
        place=changes.place,
        files=distinct(changes.files or ()),
        tags=distinct(changes.tags or ()),
        expiry=changes.expiry or dates.DEFAULT,
    )
    proposal.check()
    candidates = curator.prepare([proposal])
    positions = current_positions(curator, [changes.place])
    with curator.change() as transaction:
        (admitted,) = ingest.admit(transaction, candidates)
        memory = admitted.memory
        if memory.status is not Status.PENDING:
            raise RefusedError(f"{memory.id}, which is {memory.status}, already says the same.")
        needs_a_look = Flag.OVERRIDE in memory.flags or Flag.UNSUPPORTED in proposal.flags
        if not needs_a_look and memory.scope is not Scope.UNASSIGNED:
            verdict = Verdict(verb=Verb.APPROVED, via=curator.via, at=transaction.now)
            memory = with_position(lifecycle.judge(memory, verdict), positions)
            _record(transaction, verdict, [memory], verdict.verb)
        return memory


def check_edit(curator: Curator, changes: Edit) -> None:
    """Refuse an edit that could not be saved. Call it before the store is locked."""
    check_expiry(changes.expiry, curator.now())
    if changes.text is not None:
        check_text(changes.text)
        curator.mask(changes.text)  # Loads the scanner now, rather than under the lock.


def check_expiry(expiry: Expiry | None, now: datetime) -> None:
    if isinstance(expiry, datetime) and expiry <= now:
        raise InputError(f"The expiry, {dates.day(expiry)}, is not in the future.")


def check_text(text: str) -> None:
    try:
        Proposal(text=normalise(text)).check()
    except InputError as error:
        raise InputError(f"This cannot be a memory: {error}.") from None


def revised(
    curator: Curator,
    transaction: Transaction,
    memory: Memory,
    changes: Edit,
    beside: Sequence[Memory] = (),
) -> Memory:
    """The memory after an edit. `beside` are other revisions that will be stored with it."""
    edited = memory.replace(
        text=memory.text if changes.text is None else normalise(changes.text),
        kind=changes.kind or memory.kind,
        files=memory.files if changes.files is None else distinct(changes.files),
        tags=memory.tags if changes.tags is None else distinct(changes.tags),
        commands=memory.commands if changes.commands is None else distinct(changes.commands),
        stop=memory.stop if changes.stop is None else changes.stop,
    )
    if changes.place:
        edited = edited.placed(registration.current_id(transaction.projects, changes.place))
    if changes.expiry:
        edited = lifecycle.with_expiry(edited, changes.expiry, transaction.now)
    is_only_ranked = edited == memory
    if changes.demoted not in (None, memory.demoted):
        edited = edited.replace(demoted=changes.demoted)
    if is_only_ranked:
        # Demoting says nothing of whether it is still true, so its life does not start again.
        return edited if edited != memory else memory
    Proposal(
        text=edited.text, files=edited.files, tags=edited.tags, commands=edited.commands
    ).check()
    if edited.stop or edited.commands != memory.commands:
        stop_rules.check(edited)
    edited = transaction.screened(edited)
    if _duplicate_key(edited) != _duplicate_key(memory):
        refuse_duplicates(transaction, [*beside, edited])
    if Flag.OVERRIDE in set(edited.flags) - set(memory.flags):
        # Pasted text can hide things, so it is looked at once more before any agent sees it.
        edited = lifecycle.unapproved(edited, transaction.now)
    return lifecycle.judge(edited, Verdict(verb=Verb.EDITED, via=curator.via, at=transaction.now))


def _without_answered_concerns(before: Memory, edited: Memory, positions: Positions) -> Memory:
    """An edit drops the concerns that git raised, except those whose subject it still names."""
    if (before.text, before.files, before.place) == (edited.text, edited.files, edited.place):
        return edited

    def still_applies(concern: Concern) -> bool:
        if before.place != edited.place:
            return False
        if concern.cause is Cause.REWRITTEN:  # It stays when the edit only follows a rename.
            return any(each.moved_to for each in edited.concerns)
        named = rf"(?<![\w/-]){re.escape(concern.subject)}(?![\w-])"
        searched = "\n".join((edited.text, *edited.files, edited.branch or ""))
        return bool(re.search(named, searched, re.IGNORECASE))

    edited = edited.replace(overruled=tuple(filter(still_applies, edited.overruled)))
    from_git = [concern for concern in edited.concerns if concern.cause.is_from_git]
    answered = [concern for concern in from_git if not still_applies(concern)]
    edited = lifecycle.waiving(edited, [c for c in answered if c.cause is Cause.REWRITTEN])
    edited = edited.replace(concerns=tuple(c for c in edited.concerns if c not in answered))
    return with_position(edited, positions) if answered == from_git else edited


def _record(
    transaction: Transaction,
    verdict: Verdict,
    judged: Sequence[Memory],
    verb: Verb,
    replaces_notes: bool = True,
) -> None:
    """One step of history, with what it does to the memories that these replace or correct."""
    effects = replacement.side_effects(transaction.snapshot(), judged, verdict, replaces_notes)
    own = [effects.pop(memory.id, memory) for memory in judged]
    transaction.record(verb, verdict.via, own, also=list(effects.values()))


def as_shown(transaction: Transaction, shown: Memory) -> Memory:
    stored = transaction.memories.get(shown.id)
    place = registration.current_id(transaction.projects, shown.place)
    if stored is None or (stored.substance, stored.place) != (shown.substance, place):
        raise ChangedError(f"{shown.id} was changed elsewhere meanwhile, so this was not saved.")
    return stored


def refuse_duplicates(transaction: Transaction, arriving: Sequence[Memory]) -> None:
    """No place may have two pending or approved memories that say the same."""
    live = {memory.id: memory for memory in arriving if memory.status.is_live}
    revised_ids = {memory.id for memory in arriving}
    stored = transaction.snapshot()
    first_of: dict[tuple[Place, str], Memory] = {}
    for memory in live.values():
        first = first_of.setdefault(_duplicate_key(memory), memory)
        others = (m for m in ingest.with_same_text(stored, memory.text) if m.id not in revised_ids)
        for other in (*others, first):
            if other is not memory and other.place == memory.place and other.status.is_live:
                raise RefusedError(
                    f"{other.id}, which is {other.status}, already says the same there."
                )


def _duplicate_key(memory: Memory) -> tuple[Place, str]:
    return memory.place, repeat_key(memory.text)
