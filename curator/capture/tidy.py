"""Asks a model which of a project's memories to merge, shorten or retire. It decides nothing."""

from typing import NamedTuple

from curator.base.errors import RefusedError
from curator.base.words import count, shorten
from curator.capture import asking, tidy_prompt
from curator.capture.distillers import budget
from curator.capture.distillers.distiller import DistillError
from curator.memory.model import Kind, Memory, Place, Source, Status
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.review import caps, replacement
from curator.review.curator import Curator

ORIGIN = "memcurator tidy"


class TidyRequest(NamedTuple):
    memories: list[Memory]
    question: str

    @property
    def tokens(self) -> int:
        return budget.estimate(tidy_prompt.TASK.instructions + self.question)


def prepare(curator: Curator, place: Place) -> TidyRequest:
    """What would be sent: as many memories as fit one request, the least useful first."""
    asking.require_model(curator, "Tidying")
    snapshot, uses = curator.read(), curator.uses()
    there = (m for m in snapshot.memories.values() if m.place == place and not m.pinned)
    served = [m for m in there if m.status is Status.APPROVED and m.kind is not Kind.PROGRESS]
    if not served:
        raise RefusedError(f"There is nothing to tidy in {snapshot.place_name(place)}.")
    memories, question = tidy_prompt.question(
        sorted(served, key=lambda m: caps.usefulness(m, uses))
    )
    return TidyRequest(memories, curator.mask(question))


def run(curator: Curator, request: TidyRequest) -> str:
    """Returns what came of it, as a sentence."""
    try:
        answer = asking.ask(curator, tidy_prompt.TASK, request.question)
        advice = tidy_prompt.advice(answer, request.memories)
    except DistillError as error:
        raise RefusedError(f"Nothing was tidied: {asking.why(curator, error)}.") from None
    proposals = [_proposal(each) for each in advice if each.text]
    proposals += (
        replacement.retirement(memory, shorten(normalise(each.reason), 200), Source(origin=ORIGIN))
        for each in advice
        if not each.text
        for memory in each.memories
    )
    new = sum(not each.is_repeat for each in curator.propose(proposals))
    return f"The model proposes {count(new, 'change')}, in Pending."


def _proposal(advice: tidy_prompt.Advice) -> Proposal:
    first = advice.memories[0]
    return Proposal(
        text=normalise(advice.text),
        kind=next((m.kind for m in advice.memories if m.kind is Kind.DIRECTIVE), first.kind),
        place=first.place,
        files=distinct(file for memory in advice.memories for file in memory.files),
        tags=distinct(tag for memory in advice.memories for tag in memory.tags),
        absorbs=tuple(memory.id for memory in advice.memories),
        source=Source(origin=ORIGIN),
        extra={"reason": shorten(normalise(advice.reason), 200)} if advice.reason.strip() else {},
    )
