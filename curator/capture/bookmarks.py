"""Remembers how far each conversation has been distilled, by its content rather than its file.

A bookmark is a digest of a conversation from its start up to one turn. A resumed, forked, moved or
compressed session has the same ones as far as it has the same turns, so only the rest is new.
"""

import hashlib
from collections import deque
from collections.abc import Container
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from curator.base import files
from curator.base.hashing import digest
from curator.capture.providers import Fingerprint
from curator.memory.base import Model
from curator.store import state_files
from curator.transcripts.harness import DISTILLING_MARK
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Role, Turn

_MARKS_KEPT = 300
_FIRST_LOOK_BACK_SECONDS = 3600


@dataclass(frozen=True)
class TranscriptScan:
    """What one pass over a transcript shows."""

    first_new: int
    last: int
    marks: list[str]
    ended_at: str | None
    last_plan: Turn | None
    is_ours: bool
    """Whether this is a session in which we ourselves asked a model."""
    gaps: str | None = None
    """What was not understood, in words that follow the transcript's name."""


def scan(
    transcript: Transcript, seed: str, known: Container[str], limit: int | None = None
) -> TranscriptScan:
    """Read up to `limit` turns, and find the last whose bookmark is `known`."""
    chain = hashlib.blake2b(seed.encode(errors="replace"), digest_size=7)
    marks: deque[str] = deque(maxlen=_MARKS_KEPT)
    first_new = 1
    last = 0
    ended_at = last_plan = None
    is_ours = False
    for turn in islice(transcript.turns(), limit):
        if turn.number == 1:
            chain.update(repr(transcript.session.cwd).encode())
        elif turn.role is Role.USER:
            marks.append(chain.hexdigest())  # Where a fork or a rewind would start from.
        chain.update(f"{turn.role}\0{turn.at}\0{turn.text}\0".encode(errors="replace"))
        last = turn.number
        ended_at = turn.at or ended_at
        if chain.hexdigest() in known:
            first_new = last + 1
        elif turn.role is Role.USER:
            marks.append(chain.hexdigest())
        if turn.role is Role.PLAN:
            last_plan = turn
        if last <= 3 and turn.role is not Role.TOOL and DISTILLING_MARK in turn.text[:2000]:
            is_ours = True
    bookmarks = [*marks, chain.hexdigest()] if last else []
    gaps = transcript.session.gaps.describe(has_turns=last > 0)
    return TranscriptScan(first_new, last, bookmarks, ended_at, last_plan, is_ours, gaps)


class _Stored(Model):
    version: int = 1
    noticing_since: float | None = None
    noticing_seed: str | None = None
    files: dict[str, str] = {}
    marks: list[str] = []
    providers: dict[str, dict[str, int]] = {}


class Bookmarks:
    """Holds only digests and numbers. If it is lost, sessions are merely read once more."""

    def __init__(self, path: Path, seed: str) -> None:
        stored = state_files.load(path, _Stored)
        self._path = path
        self._files = dict(stored.files)
        self._providers = dict(stored.providers)
        self.seed = seed
        self.known = set(stored.marks)
        self._noticing_since = stored.noticing_since
        self._noticing_seed = stored.noticing_seed

    def noticing_since(self, now: float) -> float:
        """The time from which sessions that no hook reported are looked for.

        It starts again when a model takes over from the rules. All that they have read is new to
        the model, but the user has agreed only to send the sessions to come.
        """
        since = self._noticing_since
        is_for_another = self._noticing_seed not in (None, self.seed)
        # A time in the future was set by a wrong clock.
        if since is None or since > now or is_for_another:
            since = now - _FIRST_LOOK_BACK_SECONDS
        self._noticing_since, self._noticing_seed = since, self.seed
        return since

    def is_read(self, path: Path, stamp: files.Stamp) -> bool:
        """Whether a transcript is just as it was when it was last dealt with."""
        return self._files.get(digest((self.seed, str(path)))) == _version(stamp)

    def set_read(self, path: Path, stamp: files.Stamp) -> None:
        self._files[digest((self.seed, str(path)))] = _version(stamp)

    def provider_of(self, path: Path) -> Fingerprint | None:
        return self._providers.get(digest(path))

    def set_provider(self, path: Path, provider: Fingerprint) -> None:
        self._providers[digest(path)] = dict(provider)

    def save(self) -> None:
        stored = _Stored(
            noticing_since=self._noticing_since,
            noticing_seed=self._noticing_seed,
            files=self._files,
            marks=sorted(self.known),
            providers=self._providers,
        )
        files.replace({self._path: stored.model_dump_json().encode()})


def _version(stamp: files.Stamp) -> str:
    return f"{stamp.size}:{stamp.modified_ns}"
