"""Selects which of a session's findings are proposed, and stores them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from curator.base.hashing import digest
from curator.capture.bookmarks import TranscriptScan
from curator.capture.distillers.distiller import Finding
from curator.instructions.known_rules import KnownRules
from curator.memory import dates, lifecycle, named_commands
from curator.memory.model import (
    MAX_MEMORY_BYTES,
    Flag,
    Kind,
    Memory,
    Place,
    Scope,
    Source,
    Status,
)
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, folder_name, normalise
from curator.projects import registration
from curator.projects.checkout import Checkout, existing_folder
from curator.projects.project import Project
from curator.review import evidence, ingest, replacement
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.store.snapshot import Snapshot
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Progress

ORIGIN = "memcurator capture"
MAX_PENDING_PER_SESSION = 5
_MAX_CONSIDERED = 20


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
    return len(_pending_from(curator.store.read(), session_id)) >= MAX_PENDING_PER_SESSION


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
            # Now, as a worktree may be gone by the session's end.
            with curator.change() as transaction:
                registration.register(
                    transaction.projects, transaction.redactions.values(), checkout
                )
    elif cwd:
        project = registration.project_of_lost_folder(known.values(), cwd, folder_name(cwd))
    else:
        project = None
    return SessionContext(place, cwd, checkout, project)


def propose_best(
    curator: Curator,
    transcript: Transcript,
    scan: TranscriptScan,
    context: SessionContext,
    findings: Sequence[Finding],
    batch_began_at: datetime | None,
) -> Kept:
    """Past sessions of one batch count as arriving when it began, so the pane keeps its order."""
    now = curator.now()
    date = dates.past_moment(scan.ended_at, now) or now
    is_old = batch_began_at is not None and now - date > lifecycle.default_life(Kind.PROGRESS)
    chosen = _chosen(findings, context, with_progress=not is_old)
    session_id = transcript.session.id
    finished_notes = []
    if scan.last_plan and all(step.progress is Progress.COMPLETED for step in scan.last_plan.steps):
        finished_notes = _untouched_notes(curator.store.read(), session_id)
    if not (chosen or finished_notes):
        return Kept([])
    proposals = [_proposal(finding, transcript, context, date) for finding in chosen]
    checked = evidence.check(curator, transcript, proposals) if proposals else []
    supported_first = sorted(map(_flagged_if_unquoted, checked), key=_is_unsupported)
    candidates = curator.prepare(supported_first, batch_began_at)
    with curator.change() as transaction:
        if finished_notes:
            transaction.expire_automatically(_untouched_notes(transaction.snapshot(), session_id))
        return _admit_a_few(transaction, candidates, session_id)


def _flagged_if_unquoted(proposal: Proposal) -> Proposal:
    if proposal.source.quote:
        return proposal
    return proposal.replace(flags=(*proposal.flags, Flag.UNSUPPORTED))


def _is_unsupported(proposal: Proposal) -> bool:
    return Flag.UNSUPPORTED in proposal.flags


def _chosen(
    findings: Sequence[Finding], context: SessionContext, with_progress: bool
) -> list[Finding]:
    """The findings that the instruction files lack, and the last progress note. Best first."""
    chosen = [finding for finding in findings if finding.kind is not Kind.PROGRESS]
    if chosen:
        root = context.checkout.root if context.checkout else None
        instructions = KnownRules(ingest.absolute_folder(context.cwd), root)
        chosen = [f for f in chosen if f.replaces or not instructions.already_say(f.text)]
    if with_progress:
        chosen += [finding for finding in findings if finding.kind is Kind.PROGRESS][-1:]
    chosen.sort(key=lambda finding: (-finding.weight, -(finding.turn or 0)))
    return chosen[:_MAX_CONSIDERED]


def _proposal(
    finding: Finding, transcript: Transcript, context: SessionContext, date: datetime
) -> Proposal:
    session = transcript.session
    commands = [] if finding.kind is Kind.PROGRESS else named_commands.suggested(finding.text)
    return Proposal(
        text=normalise(finding.text)[: MAX_MEMORY_BYTES // 4],
        kind=finding.kind,
        place=context.place,
        cwd=context.cwd,
        project=folder_name(context.cwd) if context.cwd else None,
        branch=normalise(session.named_branch) if session.named_branch else None,
        commit=session.commit,
        files=distinct(path for path in finding.files if _is_inside(path, context)),
        recall_when=distinct(finding.recall_when),
        commands=tuple(commands),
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
    transaction: Transaction, candidates: Sequence[ingest.Candidate], session_id: str | None
) -> Kept:
    room = MAX_PENDING_PER_SESSION - len(_pending_from(transaction.snapshot(), session_id))
    kept = []
    left_out = 0
    for candidate in candidates:
        fresh = ingest.place_candidate(transaction, candidate)
        if _is_global_already(transaction.snapshot(), fresh):
            continue
        if draft := _draft_to_correct(transaction.snapshot(), candidate, session_id):
            corrected = fresh.replace(id=draft.id, replaces=draft.replaces)
            kept.append(ingest.put(transaction, corrected, candidate))
        elif note := _note_to_update(transaction.snapshot(), fresh):
            if note.created_at <= fresh.created_at and note.text != fresh.text:
                kept.append(ingest.put(transaction, fresh.replace(id=note.id), candidate))
        elif room > 0:
            (admitted,) = ingest.admit(transaction, [candidate])
            if not admitted.is_repeat:
                kept.append(admitted.memory)
                room -= 1
        else:
            left_out += 1
    return Kept(kept, left_out)


def _is_global_already(snapshot: Snapshot, fresh: Memory) -> bool:
    known = ingest.find_same(snapshot, Scope.GLOBAL, fresh.text)
    return fresh.place != Scope.GLOBAL and known is not None and known.status is Status.APPROVED


def _pending_from(snapshot: Snapshot, session_id: str | None) -> list[Memory]:
    return snapshot.lookup(_session_if_pending, session_id)


def _session_if_pending(memory: Memory) -> str | None:
    is_captured = memory.status is Status.PENDING and memory.source.origin == ORIGIN
    return memory.source.session_id if is_captured else None


def _untouched_notes(snapshot: Snapshot, session_id: str | None) -> list[Memory]:
    return list(filter(_is_untouched_note, _pending_from(snapshot, session_id)))


def _is_untouched_note(memory: Memory) -> bool:
    """Whether this is a captured progress note that no person has judged or edited."""
    is_untouched = memory.status is Status.PENDING and memory.verdict is None
    return is_untouched and memory.kind is Kind.PROGRESS and memory.source.origin == ORIGIN


def _draft_to_correct(
    snapshot: Snapshot, candidate: ingest.Candidate, session_id: str | None
) -> Memory | None:
    """A session's later conclusion takes the place of an earlier one that nobody has touched."""
    untouched = (memory for memory in _pending_from(snapshot, session_id) if not memory.verdict)
    return next((memory for memory in untouched if memory.id == candidate.proposal.replaces), None)


def _note_to_update(snapshot: Snapshot, fresh: Memory) -> Memory | None:
    """A branch has one pending progress note, which each capture brings up to date."""
    if fresh.place == Scope.UNASSIGNED:
        return None
    notes = replacement.progress_notes_beside(snapshot, fresh)
    return next(filter(_is_untouched_note, notes), None)


def _is_inside(path: str, context: SessionContext) -> bool:
    root = context.checkout.root if context.checkout else None
    is_placed = root is not None and Path(path).is_relative_to(root)
    return ".." not in Path(path).parts and (is_placed or not path.startswith(("/", "~")))
