"""Asks a model about what the repository checks cannot see, such as a reversed policy.

It decides nothing: each answer becomes a proposal, with the passage that it rests on.
"""

from typing import NamedTuple

from curator.base.errors import RefusedError
from curator.base.words import count, shorten
from curator.capture import asking, verify_prompt
from curator.capture.distillers import budget, table
from curator.capture.distillers.distiller import DistillError
from curator.capture.verify_prompt import Case, Objection
from curator.checks.branches import Branches
from curator.checks.repository_passages import RepositoryPassages
from curator.checks.tree import Tree
from curator.instructions import locations
from curator.memory.model import Kind, Memory, Place, Source, Status
from curator.memory.proposal import Proposal
from curator.memory.text import normalise
from curator.projects.folders import checkouts_of
from curator.review import replacement
from curator.review.curator import Curator

ORIGIN = "memcurator verify"


class Question(NamedTuple):
    cases: list[Case]
    text: str


def prepare(curator: Curator, place: Place) -> list[Question]:
    """What would be sent: the memories that the repository has something to say about."""
    asking.require_model(curator, "Verifying")
    snapshot = curator.read()
    passages = _passages(curator, place)
    memories = [m for m in snapshot.memories.values() if m.place == place and _is_in_question(m)]
    cases = [Case(memory, passages.about(memory)) for memory in memories]
    questions = [
        Question(batch, curator.mask("\n".join(case.line for case in batch)))
        for batch in verify_prompt.batches([case for case in cases if case.evidence])
    ]
    if not questions:
        raise RefusedError(f"There is nothing to verify in {snapshot.place_name(place)}.")
    return questions


def notice(curator: Curator, questions: list[Question]) -> str:
    """What the user is told before anything is sent."""
    memories = count(sum(len(question.cases) for question in questions))
    what = f"{memories}, and from related committed files and commit titles,"
    instructions = verify_prompt.TASK.instructions
    tokens = sum(budget.estimate(instructions + question.text) for question in questions)
    return table.consent_notice(curator.settings.capture, what, tokens)


def run(curator: Curator, questions: list[Question]) -> str:
    """Returns what came of it, as a sentence. Answers before a failure are kept."""
    new = 0
    for question in questions:
        try:
            answer = asking.ask(curator, verify_prompt.TASK, question.text)
            proposals = list(map(_proposal, verify_prompt.objections(answer, question.cases)))
        except DistillError as error:
            kept = f" It had proposed {count(new, 'change')}, in Pending." if new else ""
            raise RefusedError(
                f"Verifying stopped: {asking.explain(curator, error)}.{kept}"
            ) from None
        new += sum(not each.is_repeat for each in curator.propose(proposals))
    if not new:
        return "The model found nothing new that is untrue."
    return f"The model proposes {count(new, 'change')}, in Pending."


def _is_in_question(memory: Memory) -> bool:
    """One that is in doubt already awaits a verdict."""
    is_lasting = memory.status is Status.APPROVED and memory.kind is not Kind.PROGRESS
    return is_lasting and not memory.doubts


def _passages(curator: Curator, place: Place) -> RepositoryPassages:
    snapshot = curator.read()
    project = snapshot.projects.get(place)
    roots = checkouts_of(curator.home, project) if project and project.paths else []
    branches = Branches.of(roots[0]) if roots else None
    if branches is None or branches.trunk_tip is None:
        raise RefusedError(f"There is no git repository for {snapshot.place_name(place)}.")
    root = branches.root
    guides = [path.relative_to(root).as_posix() for path in locations.instruction_files(root)]
    return RepositoryPassages(Tree(root, branches.trunk_tip), guides, curator.mask)


def _proposal(objection: Objection) -> Proposal:
    memory = objection.memory
    source = Source(origin=ORIGIN)
    reason = shorten(normalise(objection.reason), 200)
    observed = normalise(f'{objection.quoted.source}: "{shorten(objection.quoted.text, 300)}"')
    if not objection.text:
        return replacement.retirement(memory, reason, source).replace(observed=observed)
    return Proposal(
        text=normalise(objection.text),
        kind=memory.kind,
        place=memory.place,
        files=memory.files,
        tags=memory.tags,
        commands=memory.commands,
        absorbs=(memory.id,),
        observed=f"{observed} {reason}",
        source=source,
    )
