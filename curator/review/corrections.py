"""An agent's reports on a memory that it has tried: that it worked, or that it is wrong."""

from pathlib import Path

from curator.base.errors import InputError
from curator.memory.model import Kind, Place, Source, Status
from curator.memory.proposal import Proposal
from curator.memory.text import normalise, repeat_key
from curator.review import evidence, query, verdicts
from curator.review.curator import Curator
from curator.store.snapshot import Snapshot

ORIGIN = "an agent's report"
_MAX_SUCCESSES_KEPT = 20


def record_success(curator: Curator, memory_id: str) -> None:
    with curator.change() as transaction:
        memory = query.by_id(transaction.base, memory_id)
        worked = (*memory.worked, transaction.now)[-_MAX_SUCCESSES_KEPT:]
        transaction.put(transaction.memories[memory.id].replace(worked=worked))


def report(
    curator: Curator,
    memory_id: str,
    observed: str,
    correction: str,
    source: Source,
    cwd: Path | None = None,
) -> None:
    """Propose a replacement: the correction, or without one the observation, as a fact."""
    snapshot = curator.store.read()
    wrong = query.by_id(snapshot, memory_id)
    text = _first_new_text(snapshot, wrong.place, (correction, observed))
    verdicts.check_text(text)
    proposal = Proposal(
        text=text,
        kind=wrong.kind if text == normalise(correction) else Kind.FACT,
        place=wrong.place,
        cwd=cwd,
        files=wrong.files,
        tags=wrong.tags,
        commands=wrong.commands,
        replaces=wrong.id,
        observed=normalise(observed) or None,
        source=source.replace(speaker="agent", date=curator.now(), origin=ORIGIN),
    )
    proposal.check()
    curator.propose(evidence.look_up(curator, [proposal]))


def _first_new_text(snapshot: Snapshot, place: Place, texts: tuple[str, ...]) -> str:
    """Skips approved texts, which would be dropped as repeats, and the report lost with them."""
    approved = {
        repeat_key(memory.text)
        for memory in snapshot.memories.values()
        if memory.place == place and memory.status is Status.APPROVED
    }
    for text in texts:
        key = repeat_key(text)
        if key and key not in approved:
            return normalise(text)
    raise InputError("Say what you observed, or what the note should say instead.")
