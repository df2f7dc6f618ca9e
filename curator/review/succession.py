"""How one memory takes the place of another. It is always the user who decides that."""

from collections.abc import Iterator, Mapping, Sequence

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


def consequences(
    memories: Mapping[str, Memory], judged: Sequence[Memory], verdict: Verdict
) -> dict[str, Memory]:
    """The memories that a verdict on others changes. `memories` are as they stood before it."""
    proposals = [memory for memory in judged if memories[memory.id].status is Status.PENDING]
    if not any(m.replaces or m.absorbs or m.kind is Kind.PROGRESS for m in proposals):
        return {}
    present = {**memories, **{memory.id: memory for memory in judged}}
    notes = {key: memory for key, memory in present.items() if memory.kind is Kind.PROGRESS}
    changed: dict[str, Memory] = {}
    for proposal in sorted(proposals, key=lambda memory: memory.created_at):
        named = (key for key in (proposal.replaces, *proposal.absorbs) if key in present)
        near = {
            key: present[key] for key in (*named, *(notes if proposal.id in notes else ())) if key
        }
        for memory in _effects(near, present[proposal.id], verdict):
            present[memory.id] = changed[memory.id] = memory
    return changed


def _effects(
    memories: Mapping[str, Memory], proposal: Memory, verdict: Verdict
) -> Iterator[Memory]:
    if proposal.status is Status.APPROVED:
        for old in displaced(memories, proposal):
            yield lifecycle.judge(old, verdict.but(verb=Verb.REPLACED)).but(replaced_by=proposal.id)
    elif wrong := memories.get(proposal.replaces or ""):
        concerns = tuple(each for each in wrong.concerns if each.subject != proposal.id)
        yield from [wrong.but(concerns=concerns)] if concerns != wrong.concerns else ()


def _notes_beside(memories: Mapping[str, Memory], note: Memory) -> Iterator[Memory]:
    notes = (memory for memory in memories.values() if memory.kind is Kind.PROGRESS)
    return (other for other in notes if (other.place, other.branch) == (note.place, note.branch))


def _is_older(note: Memory, other: Memory) -> bool:
    return (note.created_at, note.received_at) <= (other.created_at, other.received_at)
