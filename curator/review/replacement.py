"""How one memory takes the place of another. It is always the user who decides that."""

from collections import ChainMap
from collections.abc import Hashable, Iterable, Mapping, Sequence

from curator.base.errors import RefusedError
from curator.memory import dates, lifecycle
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Source, Status, Verb, Verdict, Via
from curator.memory.proposal import Proposal
from curator.review.transaction import Transaction
from curator.store.history import Change
from curator.store.snapshot import Snapshot


def mark_disputed(transaction: Transaction, correction: Memory) -> None:
    """Put a memory in doubt while a correction of it awaits review, and log that."""
    wrong = transaction.memories.get(correction.replaces or "")
    if wrong and wrong.status is Status.APPROVED and wrong.id != correction.id:
        # Agents are shown this sentence, so it has none of the unreviewed words.
        today = dates.day(transaction.now)
        sentence = f"A session found it wrong on {today}; a correction awaits review."
        if correction.original:
            sentence = f"Its source file had changed by {today}; the new wording awaits review."
        concern = Concern(cause=Cause.REPORTED, sentence=sentence, subject=correction.id)
        transaction.put(wrong.replace(concerns=(concern, *wrong.concerns)))
        transaction.log(Verb.REPORTED, Via.AUTO, [Change(id=wrong.id)])


def successor(memories: Mapping[str, Memory], memory_id: str | None) -> Memory | None:
    """The memory if it is approved, or else whichever approved one has taken its place."""
    memory = memories.get(memory_id or "")
    seen = set()
    while memory and memory.id not in seen:
        if memory.status is Status.APPROVED:
            return memory
        seen.add(memory.id)
        memory = memories.get(memory.replaced_by or "")
    return None


def is_overtaken(memories: Mapping[str, Memory], proposal: Memory) -> bool:
    """Whether what it would replace has been edited, confirmed or replaced since it arrived."""
    for memory_id in filter(None, (proposal.replaces, *proposal.absorbs)):
        current = successor(memories, memory_id)
        if current is None:
            continue
        is_renewed = current.renewed_at is not None and current.renewed_at >= proposal.received_at
        if current.id != memory_id or is_renewed:
            return True
    return False


def progress_notes_beside(snapshot: Snapshot, note: Memory) -> list[Memory]:
    """The pending and approved progress notes of the same project and branch as this one."""
    if note.kind is not Kind.PROGRESS:
        return []
    return snapshot.lookup(_progress_key, (note.place, note.branch))


def displaced(
    memories: Mapping[str, Memory], proposal: Memory, notes_beside: Iterable[Memory]
) -> list[Memory]:
    """The approved memories that approving this one would archive."""
    named = (successor(memories, key) for key in (proposal.replaces, *proposal.absorbs))
    earlier_notes = (
        note
        for note in notes_beside
        if (note.created_at, note.received_at) <= (proposal.created_at, proposal.received_at)
    )
    found = {
        memory.id: memory
        for memory in (*named, *earlier_notes)
        if memory and memory.status is Status.APPROVED and memory.id != proposal.id
    }
    return list(found.values())


def retirement(memory: Memory, reason: str, source: Source) -> Proposal:
    """A proposal to archive a memory, with nothing in its place."""
    text = f"Retire: {memory.title}\n{reason}".strip()
    kind = Kind.FACT if memory.kind is Kind.PROGRESS else memory.kind
    return Proposal(
        text=text, kind=kind, place=memory.place, absorbs=(memory.id,), retires=True, source=source
    )


def redirected(
    memories: Mapping[str, Memory], proposal: Memory, targets: Sequence[Memory]
) -> Memory:
    """The proposal, changed to replace `targets` instead of whatever it named before."""
    if memories[proposal.id].status is not Status.PENDING:
        raise RefusedError(f"{proposal.id} is not pending, so it can replace nothing.")
    for old in targets:
        if old.status is not Status.APPROVED:
            raise RefusedError(f"{old.id} is {old.status}, so it cannot be replaced.")
    ids = [old.id for old in targets]
    return proposal.replace(replaces=ids[0] if ids else None, absorbs=tuple(ids[1:]))


def side_effects(
    before: Snapshot, judged: Sequence[Memory], verdict: Verdict, replaces_notes: bool
) -> dict[str, Memory]:
    """The memories that a verdict on others changes, by their ids.

    With `replaces_notes`, an approved progress note archives the earlier one of its branch.
    """
    changed: dict[str, Memory] = {}
    judged_by_id = {memory.id: memory for memory in judged}
    current = ChainMap(changed, judged_by_id, dict(before.memories))
    proposals = [memory for memory in judged if before.memories[memory.id].status is Status.PENDING]
    # Oldest first, so that each progress note archives the one before it. Among notes of the same
    # moment, the first in `judged` is the one that stays.
    proposals.sort(key=lambda memory: (memory.created_at, memory.received_at), reverse=True)
    approved_notes: dict[Hashable, list[Memory]] = {}
    for proposal in reversed(proposals):
        # Any verdict on a correction ends the doubt that it had raised.
        if disputed := current.get(before.memories[proposal.id].replaces or ""):
            concerns = tuple(c for c in disputed.concerns if c.subject != proposal.id)
            if concerns != disputed.concerns:
                changed[disputed.id] = disputed.replace(concerns=concerns)
        is_retiring = proposal.retires and verdict.verb is Verb.APPROVED
        if not (is_retiring or current[proposal.id].status is Status.APPROVED):
            continue
        notes = []
        branch = _progress_key(proposal)
        if replaces_notes and branch is not None:
            if branch not in approved_notes:
                approved_notes[branch] = progress_notes_beside(before, proposal)
            earlier = approved_notes[branch]
            notes = [current[note.id] for note in earlier if note.status is Status.APPROVED]
            approved_notes[branch] = [*notes, proposal]
        for old in displaced(current, proposal, notes):
            replaced = lifecycle.judge(old, verdict.replace(verb=Verb.REPLACED))
            changed[old.id] = replaced.replace(replaced_by=proposal.id)
    return changed


def _progress_key(memory: Memory) -> Hashable:
    """The project and branch of a pending or approved progress note. None for anything else."""
    if memory.kind is Kind.PROGRESS and memory.status.is_live:
        return memory.place, memory.branch
    return None
