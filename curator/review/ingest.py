"""How a proposal becomes a pending memory: screened, placed, and matched against repeats."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path

from curator.base.errors import RefusedError
from curator.guard import redaction
from curator.memory import lifecycle
from curator.memory.model import MAX_MEMORIES, Memory, Place, Scope, Status, new_id, wording
from curator.memory.proposal import Proposal
from curator.memory.text import distinct
from curator.projects import registration
from curator.projects.checkout import Checkout, existing_folder
from curator.review import replacement
from curator.review.curator import Curator
from curator.review.transaction import Transaction

# Of two memories that say the same, a repeat joins the one whose status comes later here.
_PRECEDENCE = (Status.EXPIRED, Status.REJECTED, Status.PENDING, Status.APPROVED)


@dataclass(frozen=True)
class Candidate:
    """A proposal after the slow steps, which are done before the store is locked."""

    proposal: Proposal
    memory: Memory
    checkout: Checkout | None
    redactions_applied: int


@dataclass(frozen=True)
class Admitted:
    memory: Memory
    is_repeat: bool


def propose(curator: Curator, proposals: Iterable[Proposal]) -> list[Admitted]:
    candidates = prepare(curator, proposals)
    with curator.change() as transaction:
        return admit(curator, transaction, candidates)


def prepare(
    curator: Curator, proposals: Iterable[Proposal], received_at: datetime | None = None
) -> list[Candidate]:
    redactions, now = curator.store.read().redactions.values(), curator.now()
    checkout_of = cache(partial(registration.checkout_at, curator.store.read().projects.values()))
    candidates = []
    for proposal in proposals:
        cwd = absolute_folder(proposal.cwd)
        checkout = checkout_of(cwd) if cwd else None
        paths = map(_portable, proposal.files)
        here = checkout if _stands_as_it_did(checkout, proposal, now) else None
        memory = Memory(
            id="new",
            kind=proposal.kind,
            text=proposal.text,
            branch=proposal.branch or (here.branch if here else None),
            commit=proposal.commit or (here.commit if here else None),
            files=distinct(
                checkout.relative(p, cwd) if checkout and cwd else p.removeprefix("./")
                for p in paths
            ),
            tags=proposal.tags,
            recall_when=proposal.recall_when,
            replaces=proposal.replaces,
            absorbs=proposal.absorbs,
            observed=proposal.observed,
            retires=proposal.retires,
            original=proposal.original,
            flags=tuple(dict.fromkeys(proposal.flags)),
            created_at=proposal.source.date or now,
            received_at=received_at or now,
            source=proposal.source.replace(project=proposal.project),
            extra=proposal.extra,
        )
        memory = lifecycle.with_expiry(memory, proposal.expiry, now)
        screened = curator.guard.screen_memory(memory, redactions)
        candidates.append(Candidate(proposal, screened, checkout, len(redactions)))
    return candidates


def admit(
    curator: Curator, transaction: Transaction, candidates: Sequence[Candidate]
) -> list[Admitted]:
    arrivals = [place_candidate(curator, transaction, candidate) for candidate in candidates]
    known = by_wording(transaction.memories.values(), {memory.place for memory in arrivals})
    # The same file dropped again is a repeat, even though its memory has been given a scope since.
    origins = {memory.source.origin for memory in arrivals if memory.scope is Scope.UNASSIGNED}
    from_there = (
        (m for m in transaction.memories.values() if m.source.origin in origins - {None})
        if origins
        else ()
    )
    assigned = {(memory.source, wording(memory.text)): memory for memory in from_there}
    admitted = []
    for fresh, candidate in zip(arrivals, candidates, strict=True):
        key = (fresh.place, wording(fresh.text))
        if fresh.scope is Scope.UNASSIGNED and (
            since_placed := assigned.get((fresh.source, key[1]))
        ):
            known[key] = since_placed
        if is_repeat := key in known:
            memory = lifecycle.repeated(transaction.memories[known[key].id], fresh)
            memory = memory.replace(original=fresh.original) if fresh.original else memory
            if fresh.replaces and memory.status is Status.PENDING and not memory.replaces:
                memory = memory.replace(replaces=fresh.replaces, observed=fresh.observed)
                replacement.mark_disputed(transaction, memory)
        elif len(transaction.memories) < MAX_MEMORIES:
            memory = put(
                curator, transaction, fresh.replace(id=new_id(transaction.memories)), candidate
            )
        else:
            raise RefusedError(f"The store is full: the limit is {MAX_MEMORIES:,} memories.")
        known[key] = transaction.memories[memory.id] = memory
        admitted.append(Admitted(memory, is_repeat))
    return admitted


def put(curator: Curator, transaction: Transaction, memory: Memory, candidate: Candidate) -> Memory:
    """Put a memory in the store, with its excerpt."""
    transaction.memories[memory.id] = memory
    replacement.mark_disputed(transaction, memory)
    if excerpt := candidate.proposal.excerpt:
        current = excerpt.rewritten(
            partial(redaction.remove, redactions=transaction.redactions.values())
        )
        transaction.other_files |= curator.store.excerpts.file(memory.id, current)
    return memory


def by_wording(memories: Iterable[Memory], places: set[Place]) -> dict[tuple[Place, str], Memory]:
    """The memories of some places, by what makes two of them the same."""
    there = [memory for memory in memories if memory.place in places] if places else []
    there.sort(key=lambda memory: _PRECEDENCE.index(memory.status))
    return {(memory.place, wording(memory.text)): memory for memory in there}


def place_candidate(curator: Curator, transaction: Transaction, candidate: Candidate) -> Memory:
    memory, proposal = candidate.memory, candidate.proposal
    if candidate.redactions_applied != len(transaction.redactions):
        memory = curator.guard.screen_memory(memory, transaction.redactions.values())
    name = memory.source.project
    if proposal.place is not None:
        place = registration.current_id(transaction.projects, proposal.place)
    elif candidate.checkout:
        place = registration.register(
            transaction.projects, transaction.redactions.values(), candidate.checkout
        )
        git_error = candidate.checkout.git_error
        if git_error and str(git_error) not in transaction.notices:
            transaction.notices.append(str(git_error))
    elif proposal.cwd and (
        project := registration.project_holding(transaction.projects.values(), proposal.cwd)
    ):
        place = project.id
    else:
        place = registration.register_name(transaction.projects, name) if name else Scope.UNASSIGNED
    if place != Scope.UNASSIGNED:
        memory = memory.replace(source=memory.source.replace(project=None))
    if (project := transaction.projects.get(place)) and any(map(os.path.isabs, memory.files)):
        roots = sorted((f"{path}/" for path in project.paths), key=len, reverse=True)
        inside = (f.removeprefix(next(filter(f.startswith, roots), "")) for f in memory.files)
        memory = memory.replace(files=distinct(inside))
    return memory.placed(place)


def _stands_as_it_did(checkout: Checkout | None, proposal: Proposal, now: datetime) -> bool:
    """Whether the checkout's branch and commit are likely to be those that the proposal saw."""
    is_recent = now - (proposal.source.date or now) <= timedelta(days=1)
    return checkout is not None and is_recent and proposal.branch in (None, checkout.branch)


def absolute_folder(cwd: Path | None) -> Path | None:
    """A relative folder means nothing here: it was relative to wherever the file was written."""
    return existing_folder(cwd) if cwd and (cwd.is_absolute() or str(cwd).startswith("~")) else None


def _portable(path: str) -> str:
    return re.sub(r"\\(?![\[\]()*? ])", "/", path)
