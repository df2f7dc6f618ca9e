"""Asks a model which of a project's memories to merge, shorten or retire. It decides nothing."""

from typing import NamedTuple

from curator.base.errors import RefusedError
from curator.base.words import count, shorten
from curator.capture import asking, tidy_prompt
from curator.capture.distillers import budget, table
from curator.capture.distillers.distiller import DistillError
from curator.memory.model import Kind, Memory, Place, Source, Status
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.review import caps, replacement, reshaping
from curator.review.curator import Curator

ORIGIN = "memcurator tidy"


class TidyRequest(NamedTuple):
    memories: list[Memory]
    question: str


def prepare(curator: Curator, place: Place) -> TidyRequest:
    """What would be sent: as many memories as fit one request, the least useful first."""
    asking.require_model(curator, "Tidying")
    snapshot, uses = curator.read(), curator.uses()
    candidates = [m for m in snapshot.memories.values() if m.place == place and _may_be_tidied(m)]
    if not candidates:
        raise RefusedError(f"There is nothing to tidy in {snapshot.place_name(place)}.")
    candidates.sort(key=lambda memory: caps.usefulness(memory, uses))
    memories, question = tidy_prompt.question(candidates)
    return TidyRequest(memories, curator.mask(question))


def notice(curator: Curator, request: TidyRequest) -> str:
    """What the user is told before anything is sent."""
    tokens = budget.estimate(tidy_prompt.TASK.instructions + request.question)
    return table.consent_notice(curator.settings.capture, count(len(request.memories)), tokens)


def run(curator: Curator, request: TidyRequest) -> str:
    """Returns what came of it, as a sentence."""
    try:
        answer = asking.ask(curator, tidy_prompt.TASK, request.question)
        advice = tidy_prompt.advice(answer, request.memories)
    except DistillError as error:
        raise RefusedError(f"Nothing was tidied: {asking.explain(curator, error)}.") from None
    proposals = [_proposal(each) for each in advice if each.text]
    proposals += (
        replacement.retirement(memory, shorten(normalise(each.reason), 200), Source(origin=ORIGIN))
        for each in advice
        if not each.text
        for memory in each.memories
    )
    new = sum(not each.is_repeat for each in curator.propose(proposals))
    return f"The model proposes {count(new, 'change')}, in Pending."


def _may_be_tidied(memory: Memory) -> bool:
    """A stop rule is left alone, because no proposal can stop anything in its place."""
    is_lasting = memory.status is Status.APPROVED and memory.kind is not Kind.PROGRESS
    return is_lasting and not (memory.pinned or memory.stop)


def _proposal(advice: tidy_prompt.Advice) -> Proposal:
    first = advice.memories[0]
    has_directive = any(memory.kind is Kind.DIRECTIVE for memory in advice.memories)
    return Proposal(
        text=normalise(advice.text),
        kind=Kind.DIRECTIVE if has_directive else first.kind,
        place=first.place,
        files=reshaping.merged_files(advice.memories),
        commands=distinct(pattern for memory in advice.memories for pattern in memory.commands),
        tags=distinct(tag for memory in advice.memories for tag in memory.tags),
        absorbs=tuple(memory.id for memory in advice.memories),
        source=Source(origin=ORIGIN),
        extra={"reason": shorten(normalise(advice.reason), 200)} if advice.reason.strip() else {},
    )
