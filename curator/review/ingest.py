"""How a proposal becomes a pending memory: it is screened, placed, and matched against repeats."""

import os
import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from curator.base.errors import RefusedError
from curator.guard import redaction
from curator.memory import lifecycle
from curator.memory.model import MAX_MEMORIES, Memory, Place, Scope, Status, new_id
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, repeat_key
from curator.projects import registration
from curator.projects.checkout import Checkout, existing_folder
from curator.review import replacement
from curator.review.transaction import Transaction
from curator.store.snapshot import Snapshot

if TYPE_CHECKING:
    from curator.guard.guard import Guard

# If several memories say the same, a repeat joins the one whose status comes last here.
_PRECEDENCE = (Status.EXPIRED, Status.REJECTED, Status.PENDING, Status.APPROVED)


@dataclass(frozen=True)
class Candidate:
    """A proposal after the slow steps: screening it, and asking git about its folder."""

    proposal: Proposal
    memory: Memory
    checkout: Checkout | None
    redactions_applied: int


@dataclass(frozen=True)
class Admitted:
    memory: Memory
    is_repeat: bool


def prepare(
    proposals: Iterable[Proposal],
    guard: "Guard",
    stored: Snapshot,
    now: datetime,
    received_at: datetime | None = None,
) -> list[Candidate]:
    redactions = stored.redactions.values()
    checkout_of = cache(partial(registration.checkout_at, stored.projects.values()))
    candidates = []
    for proposal in proposals:
        cwd = absolute_folder(proposal.cwd)
        checkout = checkout_of(cwd) if cwd else None
        branch, commit = _position(proposal, checkout, now)
        memory = Memory(
            id="new",
            kind=proposal.kind,
            text=proposal.text,
            # Redacted here, or the guard would flag every memory of such a branch.
            branch=branch and redaction.remove(branch, redactions),
            commit=commit,
            files=_from_root(proposal.files, checkout, cwd),
            tags=proposal.tags,
            recall_when=proposal.recall_when,
            commands=proposal.commands,
            stop=proposal.stop,
            replaces=proposal.replaces,
            absorbs=proposal.absorbs,
            observed=proposal.observed,
            retires=proposal.retires,
            original=proposal.original,
            flags=tuple(dict.fromkeys(proposal.flags)),
            created_at=min(proposal.source.date or now, now),
            received_at=received_at or now,
            source=proposal.source.replace(project=proposal.project),
            extra=proposal.extra,
        )
        memory = lifecycle.with_expiry(memory, proposal.expiry, now)
        screened = guard.screen_memory(memory, redactions)
        candidates.append(Candidate(proposal, screened, checkout, len(redactions)))
    return candidates


def admit(transaction: Transaction, candidates: Sequence[Candidate]) -> list[Admitted]:
    """Store each candidate as a new memory, or as a repeat of the one that says the same."""
    stored = transaction.snapshot()
    ids_in_batch: dict[tuple[Place, str], str] = {}
    admitted = []
    for candidate in candidates:
        fresh = place_candidate(transaction, candidate)
        key = (fresh.place, repeat_key(fresh.text))
        same_id = ids_in_batch.get(key) or _id_of_original(stored, fresh)
        is_repeat = same_id is not None
        if same_id:
            known = transaction.memories[same_id]
            if candidate.proposal.reopens_archived and not known.status.is_live:
                known = lifecycle.unapproved(known, transaction.now).replace(status=Status.PENDING)
                is_repeat = False
            memory = _repeat(transaction, known, fresh)
        elif len(transaction.memories) < MAX_MEMORIES:
            memory = put(transaction, fresh.replace(id=new_id(transaction.memories)), candidate)
        else:
            raise RefusedError(f"The store is full: the limit is {MAX_MEMORIES:,} memories.")
        ids_in_batch[key] = memory.id
        admitted.append(Admitted(memory, is_repeat))
    return admitted


def put(transaction: Transaction, memory: Memory, candidate: Candidate) -> Memory:
    """Store a memory with its candidate's excerpt, without looking for repeats."""
    transaction.put(memory)
    replacement.mark_disputed(transaction, memory)
    if excerpt := candidate.proposal.excerpt:
        redact = partial(redaction.remove, redactions=transaction.redactions.values())
        transaction.put_excerpt(memory.id, excerpt.rewritten(redact))
    return memory


def place_candidate(transaction: Transaction, candidate: Candidate) -> Memory:
    """The candidate's memory in its project, which is registered if it is new."""
    memory = candidate.memory
    if candidate.redactions_applied != len(transaction.redactions):
        memory = transaction.screened(memory)
    place = _place(transaction, candidate, memory.source.project)
    if place != Scope.UNASSIGNED:
        memory = memory.replace(source=memory.source.replace(project=None))
    project = transaction.projects.get(place)
    if project and any(map(os.path.isabs, memory.files)):
        memory = memory.replace(
            files=distinct(_without_root(f, project.paths) for f in memory.files)
        )
    return memory.placed(place)


def with_same_text(snapshot: Snapshot, text: str) -> list[Memory]:
    """The memories, of any place and status, that say the same as a text."""
    words = repeat_key(text)
    matches = snapshot.lookup(_repeat_hash, hash(words))
    return [memory for memory in matches if repeat_key(memory.text) == words]


def find_same(snapshot: Snapshot, place: Place, text: str) -> Memory | None:
    """The memory that a proposal with this text would be a repeat of."""
    there = [memory for memory in with_same_text(snapshot, text) if memory.place == place]
    return max(reversed(there), key=lambda memory: _PRECEDENCE.index(memory.status), default=None)


def absolute_folder(cwd: Path | None) -> Path | None:
    """The folder, if it exists. None for a relative path, as its starting point is unknown."""
    if cwd is None or not (cwd.is_absolute() or str(cwd).startswith("~")):
        return None
    return existing_folder(cwd)


def _repeat_hash(memory: Memory) -> Hashable:
    return hash(repeat_key(memory.text))


def _id_of_original(stored: Snapshot, fresh: Memory) -> str | None:
    if fresh.scope is Scope.UNASSIGNED and fresh.source.origin:
        # The same file dropped again is a repeat, even if its memory has been given a scope since.
        for memory in with_same_text(stored, fresh.text):
            if memory.source == fresh.source:
                return memory.id
    same = find_same(stored, fresh.place, fresh.text)
    return same.id if same else None


def _repeat(transaction: Transaction, known: Memory, fresh: Memory) -> Memory:
    memory = lifecycle.repeated(known, fresh)
    if _is_copy_in_another_file(known, fresh):
        # It applies wherever either file does, and a memory without files applies everywhere.
        has_files = known.files and fresh.files
        memory = memory.replace(files=distinct((*known.files, *fresh.files)) if has_files else ())
    elif fresh.original:
        memory = memory.replace(original=fresh.original)
    if fresh.replaces and memory.status is Status.PENDING and not memory.replaces:
        memory = memory.replace(replaces=fresh.replaces, observed=fresh.observed)
        replacement.mark_disputed(transaction, memory)
    transaction.put(memory)
    return memory


def _is_copy_in_another_file(known: Memory, fresh: Memory) -> bool:
    """Whether a second file has a rule that nobody has reviewed yet."""
    if not (known.original and fresh.original) or known.original.path == fresh.original.path:
        return False
    is_unreviewed = known.status is Status.PENDING and known.verdict is None
    return is_unreviewed and known.stands_in_file and os.path.isfile(known.original.path)  # noqa: PTH113 (it never raises)


def _place(transaction: Transaction, candidate: Candidate, project_name: str | None) -> Place:
    proposal = candidate.proposal
    projects = transaction.projects
    if proposal.place is not None:
        return registration.current_id(projects, proposal.place)
    if candidate.checkout:
        git_error = candidate.checkout.git_error
        if git_error and str(git_error) not in transaction.notices:
            transaction.notices.append(str(git_error))
        return registration.register(projects, transaction.redactions.values(), candidate.checkout)
    if proposal.cwd and (project := registration.project_holding(projects.values(), proposal.cwd)):
        return project.id
    if project_name:
        return registration.register_name(projects, project_name)
    return Scope.UNASSIGNED


def _position(
    proposal: Proposal, checkout: Checkout | None, now: datetime
) -> tuple[str | None, str | None]:
    """The branch and commit that the proposal saw. For a recent one, the checkout can tell."""
    is_recent = now - (proposal.source.date or now) <= timedelta(days=1)
    if checkout and is_recent and proposal.branch in (None, checkout.branch):
        return checkout.branch, proposal.commit or checkout.commit
    return proposal.branch, proposal.commit


def _from_root(
    paths: Iterable[str], checkout: Checkout | None, cwd: Path | None
) -> tuple[str, ...]:
    # A backslash separates folders, unless it escapes a glob's special character or a space.
    paths = [re.sub(r"\\(?![\[\]()*? ])", "/", path) for path in paths]
    if checkout and cwd:
        return distinct(checkout.relative(path, cwd) for path in paths)
    return distinct(path.removeprefix("./") for path in paths)


def _without_root(path: str, roots: Iterable[str]) -> str:
    for root in sorted(roots, key=len, reverse=True):
        if path.startswith(f"{root}/"):
            return path.removeprefix(f"{root}/")
    return path
