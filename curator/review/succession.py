"""How one memory takes the place of another. It is always the user who decides that."""

from collections import ChainMap
from collections.abc import Iterator, Mapping, Sequence

from curator.errors import RefusedError
from curator.memory import lifecycle, when
from curator.memory.concern import Cause, Concern
from curator.memory.model import Kind, Memory, Status, Verb, Verdict, Via
from curator.review.draft import Draft
from curator.store.history import Change


def contest(draft: Draft, correction: Memory) -> None:
    """Put a memory in doubt while a correction of it awaits review, and log that."""
    wrong = draft.memories.get(correction.replaces or "")
    if wrong and wrong.status is Status.APPROVED and wrong.id != correction.id:
        # Agents are shown this sentence, so it has none of the unreviewed words.
        sentence = f"A session found it wrong on {when.day(draft.now)}; a correction awaits review."
        concern = Concern(cause=Cause.REPORTED, sentence=sentence, subject=correction.id)
        draft.memories[wrong.id] = wrong.but(concerns=(concern, *wrong.concerns))
        draft.log(Verb.REPORTED, Via.AUTO, [Change(id=wrong.id)])


def displaced(memories: Mapping[str, Memory], proposal: Memory) -> list[Memory]:
    """The approved memories that approving this one would archive."""
    found = [memories.get(key or "") for key in (proposal.replaces, *proposal.absorbs)]
    if proposal.kind is Kind.PROGRESS:
        found += (note for note in _notes_beside(memories, proposal) if _is_older(note, proposal))
    approved = (m for m in found if m and m.status is Status.APPROVED and m.id != proposal.id)
    return list({memory.id: memory for memory in approved}.values())


def redirected(memories: Mapping[str, Memory], proposal: Memory, olds: Sequence[Memory]) -> Memory:
    """A proposal that is to replace these memories, rather than those that it was meant to."""
    if memories[proposal.id].status is not Status.PENDING:
        raise RefusedError(f"{proposal.id} is not pending, so it can replace nothing.")
    if other := next((old for old in olds if old.status is not Status.APPROVED), None):
        raise RefusedError(f"{other.id} is {other.status}, so it cannot be replaced.")
    ids = [old.id for old in olds]
    return proposal.but(replaces=next(iter(ids), None), absorbs=tuple(ids[1:]))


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
            changed |= (
                {wrong.id: wrong.but(concerns=concerns)} if concerns != wrong.concerns else {}
            )
        if present[proposal.id].status is Status.APPROVED:
            keys = (
                proposal.replaces or "",
                *proposal.absorbs,
                *(notes if proposal.kind is Kind.PROGRESS else ()),
            )
            for old in displaced({key: present[key] for key in keys if key in present}, proposal):
                replaced = lifecycle.judge(old, verdict.but(verb=Verb.REPLACED))
                changed[old.id] = replaced.but(replaced_by=proposal.id)
    return changed


def _notes_beside(memories: Mapping[str, Memory], note: Memory) -> Iterator[Memory]:
    notes = (memory for memory in memories.values() if memory.kind is Kind.PROGRESS)
    return (other for other in notes if (other.place, other.branch) == (note.place, note.branch))


def _is_older(note: Memory, other: Memory) -> bool:
    return (note.created_at, note.received_at) <= (other.created_at, other.received_at)
