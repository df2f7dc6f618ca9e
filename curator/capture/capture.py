"""Turns sessions into pending memories: only what is new in them, and only a few."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path

from curator.base import files, locks
from curator.base.errors import InputError, RefusedError
from curator.base.home import DISTILLING_VARIABLE
from curator.base.words import shorten
from curator.capture import bookmarks, queue, selection
from curator.capture.bookmarks import Bookmarks, TranscriptScan
from curator.capture.distillers import anthropic_server, table
from curator.capture.distillers.distiller import (
    Distiller,
    DistillError,
    DistillJob,
    Finding,
    Origin,
    PostponedError,
    UnavailableError,
)
from curator.capture.selection import SessionContext
from curator.capture.unreadable import UnreadableFiles
from curator.memory.model import Memory, Place, Scope
from curator.review.curator import Curator
from curator.transcripts.transcript import Transcript

_LOCK_TIMEOUT_SECONDS = 600


@dataclass
class Captured:
    """What came of one session."""

    new: list[Memory] = field(default_factory=list)
    left_out: int = 0
    """Findings past the limit for one session."""
    deferred: bool = False
    """Whether those will be proposed once the session's pending proposals have been reviewed."""
    skipped: str | None = None
    """Why it was not looked at."""
    is_postponed: bool = False
    """Whether a later capture will look at it all the same."""
    problem: str | None = None
    """Why it could not be read or distilled, in words that follow its name."""
    gaps: str | None = None
    """What was not understood, if the rest was read. In words that follow its name."""
    is_queued: bool = False
    model_unavailable: bool = False
    """Whether any other session would fail in the same way."""


class Capture:
    """A run of captures. Get one from `capturing`."""

    def __init__(self, curator: Curator, by_rules: bool = False, is_agreed: bool = False) -> None:
        self.curator = curator
        self._settings = curator.settings.capture
        if is_agreed:
            self._settings = anthropic_server.agreeing(self._settings)
        self._rules_stand_in = by_rules and table.model_of(self._settings) is not None
        """Whether the rules are used for now, and the model will get the session later."""
        if by_rules:
            self._settings = self._settings.replace(distiller=table.RULES)
        self.uses_model = table.model_of(self._settings) is not None
        # What the rules have read is still new to a model, so each has its own bookmarks.
        self.bookmarks = Bookmarks(curator.home.captured, "model" if self.uses_model else "rules")
        self.unreadable = UnreadableFiles(curator.home.unreadable)
        self._began_at = curator.now()
        self._unavailable_agents: set[str] = set()

    @cached_property
    def _distiller(self) -> Distiller:
        return table.make_distiller(self._settings, self.curator.home, self.curator.now)

    def tokens(self, transcript: Transcript, place: Place | None = None) -> int:
        """About how much capturing a session would send to a model."""
        try:
            scan = self._scan(transcript, place)
            context = selection.context_of(self.curator, transcript, place)
            if _reason_to_skip(transcript, scan, context):
                return 0
            return self._distiller.tokens(self._job(transcript, scan, context))
        except InputError:
            return 0  # Nothing will be sent, and `capture` will say why.

    def capture(
        self,
        transcript: Transcript,
        place: Place | None = None,
        is_backlog: bool = False,
        is_named: bool = False,
    ) -> Captured:
        """`is_named` says that the user gave the path, so it may be any file at all."""
        stamp = transcript.stamp()
        try:
            scan = self._scan(transcript, place)
            gaps = scan.gaps and self.curator.mask(scan.gaps)
            if gaps and not scan.last:
                captured = Captured(problem=gaps)
            else:
                captured = self._capture(transcript, scan, place, is_backlog)
                captured.gaps = gaps
        except InputError as error:
            captured = Captured(problem=self.curator.mask(str(error)))
            if is_named:
                stamp = None  # It is no session, as far as we know, so there is nothing to note.
        comes_again = captured.is_queued or captured.deferred or captured.is_postponed
        if transcript.path and not (comes_again or self._rules_stand_in):
            queue.forget_failure(self.curator.home, transcript.path)
            if stamp:
                self._note_outcome(transcript.path, stamp, captured)
        return captured

    def _note_outcome(self, path: Path, stamp: files.Stamp, captured: Captured) -> None:
        """Only a transcript that was understood in full is marked as read."""
        if cause := captured.problem or captured.gaps:
            self.unreadable.add(path, stamp, cause, is_partly_read=not captured.problem)
        else:
            self.unreadable.discard(path)
            self.bookmarks.set_read(path, stamp)

    def _capture(
        self, transcript: Transcript, scan: TranscriptScan, place: Place | None, is_backlog: bool
    ) -> Captured:
        context = selection.context_of(self.curator, transcript, place)
        if reason := _reason_to_skip(transcript, scan, context):
            return Captured(skipped=reason)
        if is_backlog and transcript.session.agent in self._unavailable_agents:
            return Captured(skipped="the agent could not be asked", is_postponed=True)
        findings: list[Finding] = []
        captured = Captured()
        last_distilled = 0
        try:
            for portion in self._distiller.distil(self._job(transcript, scan, context)):
                findings = [finding for finding in findings if finding not in portion.overturned]
                findings += portion.findings
                last_distilled = portion.last_turn
        except PostponedError as error:
            return Captured(skipped=str(error), is_postponed=True)
        except DistillError as error:
            captured = self._retry_later(transcript, place, error)
            scan = self._scan(transcript, place, limit=last_distilled)
        was_full = selection.is_full(self.curator, transcript.session.id)
        batch_began_at = self._began_at if is_backlog else None
        captured.new, captured.left_out = selection.propose_best(
            self.curator, transcript, scan, context, findings, batch_began_at
        )
        # If the session's quota was full, the bookmark stays, so that the rules try again later.
        captured.deferred = was_full and bool(captured.left_out) and not self.uses_model
        if not captured.deferred:
            self.bookmarks.known.update(scan.marks)
        if self.uses_model:  # A crash must not make the user pay for this session again.
            self.bookmarks.save()
        return captured

    def _scan(
        self, transcript: Transcript, place: Place | None, limit: int | None = None
    ) -> TranscriptScan:
        seed = f"{self.bookmarks.seed} {place}"
        return bookmarks.scan(transcript, seed, self.bookmarks.known, limit)

    def _job(
        self, transcript: Transcript, scan: TranscriptScan, context: SessionContext
    ) -> DistillJob:
        known = []
        if self.uses_model:
            places = (Scope.GLOBAL, context.project and context.project.id)
            known = [m for m in self.curator.store.read().memories.values() if m.place in places]
        provider = self.bookmarks.provider_of(transcript.path) if transcript.path else None
        return DistillJob(
            turns=lambda: islice(transcript.turns(), scan.last),  # It may be growing meanwhile.
            first_new=scan.first_new,
            known=known,
            mask=self.curator.mask,
            origin=Origin(transcript.session, transcript.path, provider),
        )

    def _retry_later(
        self, transcript: Transcript, place: Place | None, error: DistillError
    ) -> Captured:
        cause = shorten(self.curator.mask(str(error)), 300)
        is_unavailable = isinstance(error, UnavailableError)
        stops_all = is_unavailable
        if isinstance(error, UnavailableError) and error.only_for and transcript.session.agent:
            self._unavailable_agents.add(error.only_for)
            stops_all = False
        if transcript.path is None:
            return Captured(problem=cause, model_unavailable=stops_all)
        now = self.curator.now().timestamp()
        queue.retry_later(self.curator.home, transcript.path, place, cause, now, not is_unavailable)
        return Captured(problem=cause, is_queued=True, model_unavailable=stops_all)


@contextmanager
def capturing(
    curator: Curator, wait: bool = True, by_rules: bool = False, is_agreed: bool = False
) -> Iterator[Capture]:
    """One capture runs at a time, so that no session is paid for twice.

    `is_agreed` says that the user is shown `table.consent_notice` before anything is sent.
    """
    if os.environ.get(DISTILLING_VARIABLE):
        raise RefusedError("This runs inside memcurator's own distiller, which is never captured.")
    curator.store.read()  # A store that cannot be opened is reported before anything is made.
    curator.home.create()
    timeout = _LOCK_TIMEOUT_SECONDS if wait else 0
    with locks.held(curator.home.capture_lock, timeout), curator.deferring():
        capture = Capture(curator, by_rules, is_agreed)
        try:
            yield capture
        finally:
            capture.bookmarks.save()
            capture.unreadable.save()


def _reason_to_skip(
    transcript: Transcript, scan: TranscriptScan, context: SessionContext
) -> str | None:
    if not scan.last:
        return "it is empty"
    if transcript.session.is_subagent:
        return "it is a subagent's"
    if scan.is_ours:
        return "it is one of memcurator's own"
    if context.project and context.project.muted:
        return "its project is muted"
    if scan.first_new > scan.last:
        return "it has nothing new"
    return None
