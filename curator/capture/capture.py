"""Turns sessions into pending memories: only what is new, and only a few."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from curator.base import locks
from curator.base.errors import InputError, RefusedError
from curator.base.home import DISTILLING_VARIABLE
from curator.base.words import shorten
from curator.capture import bookmarks, selection
from curator.capture.bookmarks import Bookmarks, TranscriptScan
from curator.capture.distillers import table
from curator.capture.distillers.distiller import (
    Distiller,
    DistillError,
    DistillJob,
    Finding,
    UnavailableError,
)
from curator.capture.queue import Queue
from curator.memory.model import Memory, Place, Scope
from curator.review.curator import Curator
from curator.transcripts.transcript import Transcript

_WAIT_FOR_OTHERS = 600


@dataclass
class Captured:
    """What came of one session."""

    new: list[Memory] = field(default_factory=list)
    left_out: int = 0
    """Findings past the limit for one session."""
    deferred: bool = False
    """Whether those will be proposed once the session's waiting proposals have been reviewed."""
    skipped: str | None = None
    """Why it was not looked at."""
    problem: str | None = None
    """Why it could not be read or distilled, in words that follow its name."""
    is_queued: bool = False
    model_unavailable: bool = False
    """Whether any other session would fail in the same way."""


class Capture:
    """A run of captures. Get one from `capturing`."""

    def __init__(self, curator: Curator, by_rules: bool = False) -> None:
        self.curator = curator
        settings = curator.settings.capture
        self._settings = settings.replace(distiller=table.RULES) if by_rules else settings
        self._stands_in = self._settings != settings
        """Whether the rules stand in for a model, whose queue is then left alone."""
        self.uses_model = table.model_of(self._settings) is not None
        # What the rules have been over is still new to a model.
        self.bookmarks = Bookmarks(
            curator.home.captured, seed="model" if self.uses_model else "rules"
        )
        self._began = curator.now()
        self.queue = Queue(curator.home.queue)

    @cached_property
    def _distiller(self) -> Distiller:
        return table.make_distiller(self._settings, self.curator.home, self.curator.now)

    def tokens(self, transcript: Transcript, place: Place | None = None) -> int:
        """About how much capturing a session would send to a model."""
        with suppress(InputError):
            seen = self._survey(transcript, place)
            context = selection.context_of(self.curator, transcript, place)
            if not self._why_skip(transcript, seen, context):
                return self._distiller.tokens(self._job(transcript, seen, context))
        return 0

    def capture(
        self, transcript: Transcript, place: Place | None = None, is_backlog: bool = False
    ) -> Captured:
        path = transcript.path
        stamp = transcript.stamp()
        try:
            captured = self._capture(transcript, place, is_backlog)
        except InputError as error:
            captured = Captured(problem=str(error))
        if path and not (captured.is_queued or captured.deferred or self._stands_in):
            self.queue.remove(path)
            if stamp:
                self.bookmarks.set_read(path, stamp)
        return captured

    def _capture(self, transcript: Transcript, place: Place | None, is_backlog: bool) -> Captured:
        seen = self._survey(transcript, place)
        context = selection.context_of(self.curator, transcript, place)
        if reason := self._why_skip(transcript, seen, context):
            return Captured(skipped=reason)
        findings: list[Finding] = []
        captured, reached = Captured(), 0
        try:
            for portion in self._distiller.distil(self._job(transcript, seen, context)):
                findings += portion.findings
                reached = portion.last_turn
        except DistillError as error:
            captured = self._defer(transcript, place, error)
            seen = self._survey(transcript, place, limit=reached)
        was_full = selection.is_full(self.curator, transcript.session.id)
        batch_began = self._began if is_backlog else None
        captured.new, captured.left_out = selection.propose_best(
            self.curator, transcript, seen, context, findings, batch_began
        )
        # New turns that found no room at all stay new, where looking at them again costs nothing.
        captured.deferred = was_full and bool(captured.left_out) and not self.uses_model
        if not captured.deferred:
            self.bookmarks.known.update(seen.marks)
        if findings or self.uses_model:
            self.bookmarks.save()
        return captured

    def _survey(
        self, transcript: Transcript, place: Place | None, limit: int | None = None
    ) -> TranscriptScan:
        return bookmarks.scan(
            transcript, f"{self.bookmarks.seed} {place}", self.bookmarks.known, limit
        )

    def _why_skip(
        self, transcript: Transcript, seen: TranscriptScan, context: selection.SessionContext
    ) -> str | None:
        reasons = {
            "it is empty": not seen.last,
            "it is a subagent's": transcript.session.is_subagent,
            "it is one of memcurator's own": seen.is_ours,
            "its project is muted": context.project is not None and context.project.muted,
            "it has nothing new": seen.first_new > seen.last,
        }
        return next((reason for reason, applies in reasons.items() if applies), None)

    def _job(
        self, transcript: Transcript, seen: TranscriptScan, context: selection.SessionContext
    ) -> DistillJob:
        snapshot = self.curator.store.read()
        places = (Scope.GLOBAL, context.project and context.project.id)
        return DistillJob(
            turns=lambda: islice(transcript.turns(), seen.last),  # It may be growing meanwhile.
            first_new=seen.first_new,
            known=[memory for memory in snapshot.memories.values() if memory.place in places],
            mask=self.curator.mask,
        )

    def _defer(self, transcript: Transcript, place: Place | None, error: DistillError) -> Captured:
        cause = shorten(self.curator.mask(str(error)), 300)
        is_general = isinstance(error, UnavailableError)
        if transcript.path:
            self.queue.defer(transcript.path, place, cause, self.curator.now(), not is_general)
        return Captured(
            problem=cause, is_queued=bool(transcript.path), model_unavailable=is_general
        )


@contextmanager
def capturing(curator: Curator, wait: bool = True, by_rules: bool = False) -> Iterator[Capture]:
    """One capture runs at a time, so that no session is paid for twice."""
    if os.environ.get(DISTILLING_VARIABLE):
        raise RefusedError("This runs inside memcurator's own distiller, which is never captured.")
    curator.store.read()
    curator.home.create()
    with locks.held(curator.home.capture_lock, _WAIT_FOR_OTHERS if wait else 0):
        capture = Capture(curator, by_rules)
        try:
            yield capture
        finally:
            capture.bookmarks.save()
