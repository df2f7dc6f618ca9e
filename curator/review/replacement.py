"""How one memory takes the place of another. It is always the user who decides that."""

from collections import ChainMap
from collections.abc import Iterable, Mapping, Sequence

from curator.base.errors import RefusedError
from curator.memory import dates, lifecycle
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Source, Status, Verb, Verdict, Via
from curator.memory.proposal import Proposal
from curator.review.transaction import Transaction
from curator.store.history import Change


def mark_disputed(transaction: Transaction, correction: Memory) -> None:
    """Put a memory in doubt while a correction of it awaits review, and log that."""
    wrong = transaction.memories.get(correction.replaces or "")
    if wrong and wrong.status is Status.APPROVED and wrong.id != correction.id:
        # Agents are shown this sentence, so it has none of the unreviewed words.
        sentence = (
            f"A session found it wrong on {dates.day(transaction.now)}; a correction awaits review."
        )
        concern = Concern(cause=Cause.REPORTED, sentence=sentence, subject=correction.id)
        transaction.memories[wrong.id] = wrong.replace(concerns=(concern, *wrong.concerns))
        transaction.log(Verb.REPORTED, Via.AUTO, [Change(id=wrong.id)])


def successor(memories: Mapping[str, Memory], memory_id: str | None) -> Memory | None:
    """The memory if it is approved, or else whichever approved one has taken its place."""
    memory, seen = memories.get(memory_id or ""), set()
    while memory and memory.status is not Status.APPROVED and memory.id not in seen:
        seen.add(memory.id)
        memory = memories.get(memory.replaced_by or "")
    return memory if memory and memory.status is Status.APPROVED else None


def is_overtaken(memories: Mapping[str, Memory], proposal: Memory) -> bool:
    """Whether what it would replace has been edited, confirmed or replaced since then."""
    meant = [key for key in (proposal.replaces, *proposal.absorbs) if key]
    successors = ((key, successor(memories, key)) for key in meant)
    return any(
        m and (m.id != key or (m.renewed_at and m.renewed_at >= proposal.received_at))
        for key, m in successors
    )


def displaced(
    memories: Mapping[str, Memory], proposal: Memory, notes: Iterable[Memory]
) -> list[Memory]:
    """The approved memories that approving this one would archive.

    `notes` are those among which to look for an earlier progress note.
    """
    found = [successor(memories, key) for key in (proposal.replaces, *proposal.absorbs)]
    if proposal.kind is Kind.PROGRESS:
        found += (other for other in notes if _is_succeeded(other, proposal))
    approved = (m for m in found if m and m.status is Status.APPROVED and m.id != proposal.id)
    return list({memory.id: memory for memory in approved}.values())


def retirement(memory: Memory, reason: str, source: Source) -> Proposal:
    """A proposal to archive a memory, with nothing in its place."""
    text = f"Retire: {memory.title}\n{reason}".strip()
    kind = Kind.FACT if memory.kind is Kind.PROGRESS else memory.kind
    return Proposal(
        text=text, kind=kind, place=memory.place, absorbs=(memory.id,), retires=True, source=source
    )


def redirected(memories: Mapping[str, Memory], proposal: Memory, olds: Sequence[Memory]) -> Memory:
    """A proposal that is to replace these memories, rather than those that it was meant to."""
    if memories[proposal.id].status is not Status.PENDING:
        raise RefusedError(f"{proposal.id} is not pending, so it can replace nothing.")
    if other := next((old for old in olds if old.status is not Status.APPROVED), None):
        raise RefusedError(f"{other.id} is {other.status}, so it cannot be replaced.")
    ids = [old.id for old in olds]
    return proposal.replace(replaces=next(iter(ids), None), absorbs=tuple(ids[1:]))


def consequences(
    memories: Mapping[str, Memory], judged: Sequence[Memory], verdict: Verdict, succeeds: bool
) -> dict[str, Memory]:
    """The memories that a verdict on others changes. `memories` are as they stood before it.

    Unless it `succeeds`, a progress note leaves the last one of its branch alone.
    """
    changed: dict[str, Memory] = {}
    present = ChainMap(changed, {memory.id: memory for memory in judged}, dict(memories))
    proposals = [memory for memory in judged if memories[memory.id].status is Status.PENDING]
    has_notes = succeeds and any(memory.kind is Kind.PROGRESS for memory in proposals)
    notes = [key for key, m in memories.items() if m.kind is Kind.PROGRESS] if has_notes else []
    for proposal in sorted(proposals, key=lambda memory: memory.created_at):
        if wrong := present.get(memories[proposal.id].replaces or ""):  # The matter is settled.
            concerns = tuple(each for each in wrong.concerns if each.subject != proposal.id)
            if concerns != wrong.concerns:
                changed[wrong.id] = wrong.replace(concerns=concerns)
        is_retiring = proposal.retires and verdict.verb is Verb.APPROVED
        if is_retiring or present[proposal.id].status is Status.APPROVED:
            for old in displaced(present, proposal, (present[key] for key in notes)):
                replaced = lifecycle.judge(old, verdict.replace(verb=Verb.REPLACED))
                changed[old.id] = replaced.replace(replaced_by=proposal.id)
    return changed


def _is_succeeded(old: Memory, note: Memory) -> bool:
    is_beside = old.branch == note.branch and old.kind is Kind.PROGRESS and old.place == note.place
    return is_beside and (old.created_at, old.received_at) <= (note.created_at, note.received_at)
