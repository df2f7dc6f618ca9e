"""A person's reversible decisions about memories."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from curator.errors import ChangedError, InputError, RefusedError
from curator.memory import lifecycle, when
from curator.memory.concern import Cause, Concern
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
    wording,
)
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.memory.when import Expiry
from curator.review import admission, checkouts, identity, succession
from curator.review.curator import Curator
from curator.review.draft import Draft

_LIVE = (Status.PENDING, Status.APPROVED)


@dataclass(frozen=True)
class Edit:
    """New values for a memory. None leaves a field as it is."""

    text: str | None = None
    kind: Kind | None = None
    place: Place | None = None
    files: Sequence[str] | None = None
    tags: Sequence[str] | None = None
    expiry: Expiry | None = None


def judge(
    curator: Curator,
    verb: Verb,
    shown: Sequence[Memory],
    place: Place | None = None,
    in_place_of: Sequence[Memory] | None = None,
) -> list[Memory]:
    """Apply one verdict to memories as they were shown: to all of them, or to none.

    `place` is where the unassigned ones among them go. An approved proposal replaces the memories
    that it was meant to, unless `in_place_of` names others, or none.
    """
    is_yes = verb in (Verb.APPROVED, Verb.CONFIRMED, Verb.RESTORED)
    today = checkouts.positions(curator, (place, *(m.place for m in shown)) if is_yes else ())
    with curator.change() as draft:
        verdict = Verdict(verb=verb, via=curator.via, at=draft.now)
        place = place and identity.current_id(draft.projects, place)
        memories = {each.id: _as_shown(draft, each) for each in shown}
        judged = [lifecycle.judge(memory, verdict, place) for memory in memories.values()]
        judged = [checkouts.stamped(memory, today) for memory in judged]
        if in_place_of is not None:
            olds = [_as_shown(draft, old) for old in in_place_of]
            judged = [succession.redirected(draft.memories, memory, olds) for memory in judged]
        arriving = (m for m in judged if verb is Verb.RESTORED or m.place != memories[m.id].place)
        _refuse_twins(draft, list(arriving))
        if judged:
            confirmed = all(draft.memories[m.id].status is Status.APPROVED for m in judged)
            logged = Verb.CONFIRMED if verb is Verb.APPROVED and confirmed else verb
            _record(draft, verdict, judged, logged, succeeds=in_place_of is None)
        return [draft.memories[key] for key in memories]


def edit(curator: Curator, shown: Sequence[Memory], changes: Edit) -> list[Memory]:
    """Change memories, and return those that are different for it."""
    return edit_each(curator, [(memory, changes) for memory in shown])


def edit_each(curator: Curator, edits: Sequence[tuple[Memory, Edit]]) -> list[Memory]:
    for _, changes in edits:
        check_expiry(changes.expiry, curator.now())
        if changes.text is not None:
            check_text(changes.text)
            curator.mask(changes.text)  # The scanner may take seconds to load: not locked.
    today = checkouts.positions(curator, (changes.place or m.place for m, changes in edits))
    with curator.change() as draft:
        edited = []
        for shown, changes in edits:
            memory = _as_shown(draft, shown)
            if (revision := _edited(curator, draft, memory, changes)) is not memory:
                edited.append(_reconsidered(memory, revision, today))
        if edited:
            draft.record(Verb.EDITED, curator.via, edited)
        return edited


def write(curator: Curator, changes: Edit) -> Memory:
    """A memory in the user's own words. It is approved at once, unless it needs a second look."""
    check_text(changes.text or "")
    check_expiry(changes.expiry, curator.now())
    proposal = Proposal(
        text=normalise(changes.text or ""),
        kind=changes.kind or Kind.FACT,
        place=changes.place,
        files=distinct(changes.files or ()),
        tags=distinct(changes.tags or ()),
        expiry=changes.expiry or when.DEFAULT,
        source=Source(origin="the review pane, where you wrote it"),
    )
    proposal.check()
    candidates = admission.prepare(curator, [proposal])
    today = checkouts.positions(curator, [changes.place])
    with curator.change() as draft:
        (admitted,) = admission.admit(curator, draft, candidates)
        memory = admitted.memory
        if memory.status is not Status.PENDING:
            raise RefusedError(f"{memory.id}, which is {memory.status}, already says the same.")
        if Flag.OVERRIDE not in memory.flags and memory.scope is not Scope.UNASSIGNED:
            verdict = Verdict(verb=Verb.APPROVED, via=curator.via, at=draft.now)
            memory = checkouts.stamped(lifecycle.judge(memory, verdict), today)
            _record(draft, verdict, [memory], verdict.verb)
        return memory


def check_expiry(expiry: Expiry | None, now: datetime) -> None:
    if isinstance(expiry, datetime) and expiry <= now:
        raise InputError(f"The expiry, {when.day(expiry)}, is not in the future.")


def check_text(text: str) -> None:
    try:
        Proposal(text=normalise(text)).check()
    except InputError as error:
        raise InputError(f"This cannot be a memory: {error}.") from None


def _edited(curator: Curator, draft: Draft, memory: Memory, changes: Edit) -> Memory:
    edited = memory.but(
        text=memory.text if changes.text is None else normalise(changes.text),
        kind=changes.kind or memory.kind,
        files=memory.files if changes.files is None else distinct(changes.files),
        tags=memory.tags if changes.tags is None else distinct(changes.tags),
    )
    if changes.place:
        edited = edited.placed(identity.current_id(draft.projects, changes.place))
    if changes.expiry:
        edited = lifecycle.with_expiry(edited, changes.expiry, draft.now)
    if edited == memory:
        return memory
    Proposal(text=edited.text, files=edited.files, tags=edited.tags).check()
    edited = curator.guard.screen_memory(edited, draft.redactions.values())
    if (edited.place, wording(edited.text)) != (memory.place, wording(memory.text)):
        _refuse_twins(draft, [edited])
    if Flag.OVERRIDE in set(edited.flags) - set(memory.flags):
        # Pasted text can hide things, so it is looked at once more before any agent sees it.
        edited = lifecycle.unapproved(edited, draft.now)
    return lifecycle.judge(edited, Verdict(verb=Verb.EDITED, via=curator.via, at=draft.now))


def _reconsidered(before: Memory, edited: Memory, today: checkouts.Positions) -> Memory:
    """A rewording answers the repository's doubts, unless it still names what has gone."""
    if (before.text, before.files, before.place) == (edited.text, edited.files, edited.place):
        return edited

    def stands(concern: Concern) -> bool:
        if before.place != edited.place:
            return False
        if concern.cause is Cause.REWRITTEN:  # Following a rename is no fresh look at the rest.
            return any(each.moved_to for each in edited.concerns)
        named = rf"(?<![\w/-]){re.escape(concern.subject)}(?![\w-])"
        return (
            re.search(named, "\n".join((edited.text, *edited.files, edited.branch or "")))
            is not None
        )

    from_git = [concern for concern in edited.concerns if concern.cause.is_from_git]
    answered = [concern for concern in from_git if not stands(concern)]
    edited = lifecycle.waiving(edited, [c for c in answered if c.cause is Cause.REWRITTEN])
    edited = edited.but(concerns=tuple(c for c in edited.concerns if c not in answered))
    return checkouts.stamped(edited, today) if answered == from_git else edited


def _record(
    draft: Draft, verdict: Verdict, judged: Sequence[Memory], verb: Verb, succeeds: bool = True
) -> None:
    """One step of history, with what it does to the memories that these replace or correct."""
    effects = succession.consequences(draft.memories, judged, verdict, succeeds)
    own = [effects.pop(memory.id, memory) for memory in judged]
    draft.record(verb, verdict.via, own, also=list(effects.values()))


def _as_shown(draft: Draft, shown: Memory) -> Memory:
    stored = draft.memories.get(shown.id)
    place = identity.current_id(draft.projects, shown.place)
    if stored is None or (stored.substance, stored.place) != (shown.substance, place):
        raise ChangedError(f"{shown.id} was changed elsewhere meanwhile, so this was not saved.")
    return stored


def _refuse_twins(draft: Draft, arriving: Sequence[Memory]) -> None:
    """No place may have two pending or approved memories that say the same."""
    live = {memory.id: memory for memory in arriving if memory.status in _LIVE}
    others = (m for m in draft.memories.values() if m.status in _LIVE and m.id not in live)
    known = admission.index(others, {memory.place for memory in live.values()}) if live else {}
    for memory in live.values():
        if (twin := known.setdefault((memory.place, wording(memory.text)), memory)) is not memory:
            raise RefusedError(f"{twin.id}, which is {twin.status}, already says the same there.")
