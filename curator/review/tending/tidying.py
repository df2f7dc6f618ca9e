"""Asks a model which of a project's memories to merge, shorten or retire. It decides nothing."""

from typing import NamedTuple

from curator import distill
from curator.distill import tidy, usage
from curator.distill.distiller import DistillError
from curator.errors import RefusedError
from curator.health import caps
from curator.memory.model import Kind, Memory, Place, Source, Status
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.review import admission, succession
from curator.review.capturing.capture import capturing
from curator.review.curator import Curator
from curator.words import count, shorten

ORIGIN = "memcurator tidy"


class Request(NamedTuple):
    memories: list[Memory]
    question: str

    @property
    def tokens(self) -> int:
        return usage.estimate(tidy.TASK.instructions + self.question)


def prepare(curator: Curator, place: Place) -> Request:
    """What would be sent: as many memories as fit one request, the least useful first."""
    if curator.settings.capture.distiller == "rules":
        raise RefusedError("Tidying needs a model: set capture.distiller in the settings.")
    snapshot, uses = curator.read(), curator.uses()
    there = (m for m in snapshot.memories.values() if m.place == place and not m.pinned)
    served = [m for m in there if m.status is Status.APPROVED and m.kind is not Kind.PROGRESS]
    if not served:
        raise RefusedError(f"There is nothing to tidy in {snapshot.place_name(place)}.")
    memories, question = tidy.question(sorted(served, key=lambda m: caps.usefulness(m, uses)))
    return Request(memories, curator.mask(question))


def run(curator: Curator, request: Request) -> str:
    """Returns what came of it, as a sentence."""
    with capturing(curator):  # The day's tokens are counted under this lock.
        ask = distill.asking(curator.settings.capture, curator.home, curator.now, tidy.TASK)
        try:
            advice = tidy.advice(ask(request.question), request.memories)
        except DistillError as error:
            why = shorten(curator.mask(str(error)), 300)
            raise RefusedError(f"Nothing was tidied: {why}.") from None
    proposals = [_proposal(each) for each in advice if each.text]
    proposals += (
        succession.retirement(memory, shorten(normalise(each.reason), 200), Source(origin=ORIGIN))
        for each in advice
        if not each.text
        for memory in each.memories
    )
    new = sum(not each.is_repeat for each in admission.propose(curator, proposals))
    return f"The model proposes {count(new, 'change')}, in Pending."


def _proposal(advice: tidy.Advice) -> Proposal:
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
