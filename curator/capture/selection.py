"""Picks which of a session's findings are proposed, and stores them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from curator.base.errors import InputError
from curator.base.hashing import digest
from curator.capture.bookmarks import TranscriptScan
from curator.capture.distillers.distiller import Finding
from curator.instructions.known_rules import Instructions
from curator.memory import dates, lifecycle
from curator.memory.model import (
    MAX_MEMORY_BYTES,
    Flag,
    Kind,
    Memory,
    Place,
    Scope,
    Source,
    Status,
    wording,
)
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, folder_name, normalise
from curator.projects import registration
from curator.projects.checkout import Checkout, existing_folder
from curator.projects.project import Project
from curator.review import evidence, ingest
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Progress

ORIGIN = "memcurator capture"
MOST_PENDING = 5
_MOST_CONSIDERED = 20


@dataclass(frozen=True)
class SessionContext:
    """Where a session took place."""

    place: Place | None
    """Where the user wants its memories, if they said."""
    cwd: Path | None
    checkout: Checkout | None
    project: Project | None


class Kept(NamedTuple):
    memories: list[Memory]
    """Those that are new, or were brought up to date."""
    left_out: int = 0


def is_full(curator: Curator, session_id: str | None) -> bool:
    """Whether a session has as many proposals waiting as it may."""
    return len(_pending_from(curator.store.read().memories.values(), session_id)) >= MOST_PENDING


def context_of(curator: Curator, transcript: Transcript, place: Place | None) -> SessionContext:
    session, known = transcript.session, curator.store.read().projects
    cwd = Path(session.cwd) if session.cwd else None
    if not (cwd or session.agent or place):
        cwd = existing_folder(".")  # A pasted chat is taken to be from here.
    folder = ingest.absolute_folder(cwd)
    checkout = registration.checkout_at(known.values(), folder) if folder else None
    if place:
        project = known.get(place)
    elif checkout:
        project = registration.project_of(known.values(), checkout)
        if project and digest(checkout.root) not in project.folders:
            with (
                curator.change() as transaction
            ):  # A worktree may be gone when its session has ended.
                registration.register(
                    transaction.projects, transaction.redactions.values(), checkout
                )
    elif cwd:
        named = (each for each in known.values() if each.is_called(folder_name(cwd)))
        project = registration.project_holding(known.values(), cwd) or next(named, None)
    else:
        project = None
    return SessionContext(place, cwd, checkout, project)


def propose_best(
    curator: Curator,
    transcript: Transcript,
    seen: TranscriptScan,
    context: SessionContext,
    findings: Sequence[Finding],
    batch_began: datetime | None,
) -> Kept:
    """Propose the best findings.

    Those of one batch of past sessions count as arriving together, and so are listed in its order.
    """
    date = _moment(seen.ended_at, curator.now())
    is_long_over = batch_began is not None and curator.now() - date > lifecycle.default_life(
        Kind.PROGRESS
    )
    chosen = _chosen(findings, context, with_progress=not is_long_over)
    plan = seen.last_plan
    is_done = plan is not None and all(step.progress is Progress.COMPLETED for step in plan.steps)
    session_id = transcript.session.id
    if not chosen and not (is_done and _notes(curator.store.read().memories.values(), session_id)):
        return Kept([])
    proposals = [_proposal(finding, transcript, context, date) for finding in chosen]
    checked = evidence.check(curator, transcript, proposals) if proposals else []
    checked = [
        p if p.source.quote else p.replace(flags=(*p.flags, Flag.UNSUPPORTED)) for p in checked
    ]
    candidates = ingest.prepare(
        curator, sorted(checked, key=lambda p: Flag.UNSUPPORTED in p.flags), batch_began
    )
    with curator.change() as transaction:
        if is_done:  # A plan that has been finished since needs no note.
            transaction.expire_automatically(_notes(transaction.memories.values(), session_id))
        return _admit_a_few(curator, transaction, candidates, session_id)


def _chosen(
    findings: Sequence[Finding], context: SessionContext, with_progress: bool
) -> list[Finding]:
    notes = [finding for finding in findings if finding.kind is Kind.PROGRESS]
    others = [finding for finding in findings if finding.kind is not Kind.PROGRESS]
    if others:
        cwd = ingest.absolute_folder(context.cwd)
        instructions = Instructions(cwd, context.checkout.root if context.checkout else None)
        others = [f for f in others if f.replaces or not instructions.already_say(f.text)]
    ranked = sorted(
        [*others, *(notes[-1:] if with_progress else ())], key=lambda f: (-f.weight, -(f.turn or 0))
    )
    return ranked[:_MOST_CONSIDERED]


def _proposal(
    finding: Finding, transcript: Transcript, context: SessionContext, date: datetime
) -> Proposal:
    session = transcript.session
    return Proposal(
        text=normalise(finding.text)[: MAX_MEMORY_BYTES // 4],
        kind=finding.kind,
        place=context.place,
        cwd=context.cwd,
        project=folder_name(context.cwd) if context.cwd else None,
        branch=normalise(session.branch) if session.branch and session.branch != "HEAD" else None,
        commit=session.commit,
        files=distinct(path for path in finding.files if _is_inside(path, context)),
        recall_when=distinct(finding.recall_when),
        replaces=finding.replaces,
        source=Source(
            session_id=session.id,
            quote=normalise(finding.quote) or None,
            turn=finding.turn,
            date=date,
            origin=ORIGIN,
        ),
    )


def _admit_a_few(
    curator: Curator,
    transaction: Transaction,
    candidates: Sequence[ingest.Candidate],
    session_id: str | None,
) -> Kept:
    room = MOST_PENDING - len(_pending_from(transaction.memories.values(), session_id))
    kept, left_out = [], 0
    for candidate in candidates:
        fresh = ingest.place_candidate(curator, transaction, candidate)
        if _is_known_everywhere(transaction, fresh):
            continue
        if note := _note_of_same_branch(transaction, fresh):
            if note.created_at <= fresh.created_at and note.text != fresh.text:
                kept.append(ingest.put(curator, transaction, fresh.replace(id=note.id), candidate))
        elif room > 0:
            (admitted,) = ingest.admit(curator, transaction, [candidate])
            if not admitted.is_repeat:
                kept.append(admitted.memory)
                room -= 1
        else:
            left_out += 1
    return Kept(kept, left_out)


def _is_known_everywhere(transaction: Transaction, fresh: Memory) -> bool:
    """Whether the user has made this global already."""
    known = ingest.by_wording(transaction.memories.values(), {Scope.GLOBAL}).get(
        (Scope.GLOBAL, wording(fresh.text))
    )
    return fresh.place != Scope.GLOBAL and known is not None and known.status is Status.APPROVED


def _pending_from(memories: Iterable[Memory], session_id: str | None) -> list[Memory]:
    captured = (m for m in memories if m.status is Status.PENDING and m.source.origin == ORIGIN)
    return [memory for memory in captured if session_id and memory.source.session_id == session_id]


def _notes(memories: Iterable[Memory], session_id: str | None) -> list[Memory]:
    return [memory for memory in _pending_from(memories, session_id) if _is_rolling(memory)]


def _is_rolling(memory: Memory) -> bool:
    """Whether this is a captured progress note that nobody has touched."""
    is_waiting = memory.status is Status.PENDING and memory.verdict is None
    return is_waiting and memory.kind is Kind.PROGRESS and memory.source.origin == ORIGIN


def _note_of_same_branch(transaction: Transaction, fresh: Memory) -> Memory | None:
    if fresh.kind is not Kind.PROGRESS or fresh.place == Scope.UNASSIGNED:
        return None
    notes = filter(_is_rolling, transaction.memories.values())
    return next((m for m in notes if (m.place, m.branch) == (fresh.place, fresh.branch)), None)


def _is_inside(path: str, context: SessionContext) -> bool:
    root = context.checkout.root if context.checkout else None
    is_placed = root is not None and Path(path).is_relative_to(root)
    return ".." not in Path(path).parts and (is_placed or not path.startswith(("/", "~")))


def _moment(stamp: str | None, now: datetime) -> datetime:
    with suppress(InputError):
        return min(dates.parse_moment(stamp), now) if stamp else now
    return now
