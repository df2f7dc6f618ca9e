"""Picks which of a session's findings are proposed, and stores them."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from curator.digest import digest
from curator.distill.distiller import Finding
from curator.distill.instructions import Instructions
from curator.errors import InputError
from curator.memory import lifecycle, when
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
from curator.memory.projects import Project
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, folder_name, normalise
from curator.project import Checkout, existing_folder, locate
from curator.review import admission, identity
from curator.review.capturing import evidence
from curator.review.curator import Curator
from curator.review.draft import Draft
from curator.sessions.bookmarks import Survey
from curator.sessions.transcript import Transcript
from curator.sessions.turn import Progress

ORIGIN = "memcurator capture"
MOST_PENDING = 5
_MOST_CONSIDERED = 20


@dataclass(frozen=True)
class Setting:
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


def setting_of(curator: Curator, transcript: Transcript, place: Place | None) -> Setting:
    session, known = transcript.session, curator.store.read().projects
    cwd = Path(session.cwd) if session.cwd else None
    if not (cwd or session.agent or place):
        cwd = existing_folder(".")  # A pasted chat is taken to be from here.
    folder = admission.existing(cwd)
    checkout = locate(folder) if folder else None
    if place:
        project = known.get(place)
    elif checkout:
        project = identity.recognise(known.values(), checkout)
        if project and digest(checkout.root) not in project.folders:
            with curator.change() as draft:  # A worktree may be gone when its session has ended.
                identity.enrol(draft, checkout)
    elif cwd:
        named = (each for each in known.values() if each.is_called(folder_name(cwd)))
        project = identity.holding(known.values(), cwd) or next(named, None)
    else:
        project = None
    return Setting(place, cwd, checkout, project)


def keep(
    curator: Curator,
    transcript: Transcript,
    seen: Survey,
    setting: Setting,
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
    chosen = _chosen(findings, setting, with_progress=not is_long_over)
    plan = seen.last_plan
    is_done = plan is not None and all(step.progress is Progress.COMPLETED for step in plan.steps)
    session_id = transcript.session.id
    if not chosen and not (is_done and _notes(curator.store.read().memories.values(), session_id)):
        return Kept([])
    proposals = [_proposal(finding, transcript, setting, date) for finding in chosen]
    checked = evidence.check(curator, transcript, proposals) if proposals else []
    checked = [p if p.source.quote else p.but(flags=(*p.flags, Flag.UNSUPPORTED)) for p in checked]
    candidates = admission.prepare(
        curator, sorted(checked, key=lambda p: Flag.UNSUPPORTED in p.flags), batch_began
    )
    with curator.change() as draft:
        if is_done:  # A plan that has been finished since needs no note.
            draft.expire_automatically(_notes(draft.memories.values(), session_id))
        return _admit_a_few(curator, draft, candidates, session_id)


def _chosen(findings: Sequence[Finding], setting: Setting, with_progress: bool) -> list[Finding]:
    notes = [finding for finding in findings if finding.kind is Kind.PROGRESS]
    others = [finding for finding in findings if finding.kind is not Kind.PROGRESS]
    if others:
        cwd = admission.existing(setting.cwd)
        instructions = Instructions(cwd, setting.checkout.root if setting.checkout else None)
        others = [f for f in others if f.replaces or not instructions.already_say(f.text)]
    ranked = sorted(
        [*others, *(notes[-1:] if with_progress else ())], key=lambda f: (-f.weight, -(f.turn or 0))
    )
    return ranked[:_MOST_CONSIDERED]


def _proposal(
    finding: Finding, transcript: Transcript, setting: Setting, date: datetime
) -> Proposal:
    session = transcript.session
    return Proposal(
        text=normalise(finding.text)[: MAX_MEMORY_BYTES // 4],
        kind=finding.kind,
        place=setting.place,
        cwd=setting.cwd,
        project=folder_name(setting.cwd) if setting.cwd else None,
        branch=normalise(session.branch) if session.branch and session.branch != "HEAD" else None,
        commit=session.commit,
        files=distinct(path for path in finding.files if _is_inside(path, setting)),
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
    draft: Draft,
    candidates: Sequence[admission.Candidate],
    session_id: str | None,
) -> Kept:
    room = MOST_PENDING - len(_pending_from(draft.memories.values(), session_id))
    kept, left_out = [], 0
    for candidate in candidates:
        fresh = admission.placed(curator, draft, candidate)
        if _is_known_everywhere(draft, fresh):
            continue
        if note := _note_of_same_branch(draft, fresh):
            if note.created_at <= fresh.created_at and note.text != fresh.text:
                kept.append(admission.put(curator, draft, fresh.but(id=note.id), candidate))
        elif room > 0:
            (admitted,) = admission.admit(curator, draft, [candidate])
            if not admitted.is_repeat:
                kept.append(admitted.memory)
                room -= 1
        else:
            left_out += 1
    return Kept(kept, left_out)


def _is_known_everywhere(draft: Draft, fresh: Memory) -> bool:
    """Whether the user has made this global already."""
    known = admission.index(draft.memories.values(), {Scope.GLOBAL}).get(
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


def _note_of_same_branch(draft: Draft, fresh: Memory) -> Memory | None:
    if fresh.kind is not Kind.PROGRESS or fresh.place == Scope.UNASSIGNED:
        return None
    notes = filter(_is_rolling, draft.memories.values())
    return next((m for m in notes if (m.place, m.branch) == (fresh.place, fresh.branch)), None)


def _is_inside(path: str, setting: Setting) -> bool:
    root = setting.checkout.root if setting.checkout else None
    is_placed = root is not None and Path(path).is_relative_to(root)
    return ".." not in Path(path).parts and (is_placed or not path.startswith(("/", "~")))


def _moment(stamp: str | None, now: datetime) -> datetime:
    with suppress(InputError):
        return min(when.parse_moment(stamp), now) if stamp else now
    return now
