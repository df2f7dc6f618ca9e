"""What agents tell of a memory once they have tried it: that it worked, or that it is wrong."""

from pathlib import Path

from curator.base.errors import InputError
from curator.memory.model import Kind, Source, Status, repeat_key
from curator.memory.proposal import Proposal
from curator.memory.text import normalise
from curator.review import evidence, query, verdicts
from curator.review.curator import Curator

ORIGIN = "an agent's report"
_MOST_SUCCESSES = 20


def record_success(curator: Curator, memory_id: str) -> None:
    with curator.change() as transaction:
        memory = query.by_id(transaction.base, memory_id)
        worked = (*memory.worked, transaction.now)[-_MOST_SUCCESSES:]
        transaction.memories[memory.id] = transaction.memories[memory.id].replace(worked=worked)


def report(
    curator: Curator,
    memory_id: str,
    observed: str,
    correction: str,
    source: Source,
    cwd: Path | None = None,
) -> None:
    """Propose a replacement. With no wording for one, what was observed stands in, as a fact."""
    snapshot = curator.store.read()
    wrong = query.by_id(snapshot, memory_id)
    # A wording that is approved already would only be taken for a repeat, and the report be lost.
    there = (m for m in snapshot.memories.values() if m.place == wrong.place)
    taken = {"", *(repeat_key(m.text) for m in there if m.status is Status.APPROVED)}
    text = next(
        (normalise(text) for text in (correction, observed) if repeat_key(text) not in taken), None
    )
    if text is None:
        raise InputError("Say what you observed, or what the note should say instead.")
    verdicts.check_text(text)
    proposal = Proposal(
        text=text,
        kind=wrong.kind if text == normalise(correction) else Kind.FACT,
        place=wrong.place,
        cwd=cwd,
        files=wrong.files,
        tags=wrong.tags,
        replaces=wrong.id,
        observed=normalise(observed) or None,
        source=source.replace(speaker="agent", date=curator.now(), origin=ORIGIN),
    )
    proposal.check()
    curator.propose(evidence.look_up(curator, [proposal]))
