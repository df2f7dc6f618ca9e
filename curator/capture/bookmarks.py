"""Remembers how far each conversation has been distilled, by its content rather than its file.

A bookmark is a digest of a conversation from its start up to one turn. A resumed, forked, moved or
compressed session has the same ones as far as it has the same turns, so only the rest is new.
"""

import hashlib
from collections import deque
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import orjson

from curator.base import files
from curator.base.hashing import digest
from curator.transcripts.harness import DISTILLING_MARK
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Role, Turn

_MARKS_KEPT = 300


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


def scan(
    transcript: Transcript, seed: str, known: Container[str], limit: int | None = None
) -> TranscriptScan:
    chain = hashlib.blake2b(seed.encode(errors="replace"), digest_size=7)
    marks: deque[str] = deque(maxlen=_MARKS_KEPT)
    first_new, last, ended_at, last_plan, is_ours = 1, 0, None, None, False
    for turn in islice(transcript.turns(), limit):
        if not last:
            chain.update(repr(transcript.session.cwd).encode())
        if turn.role is Role.USER and last:
            marks.append(chain.hexdigest())  # Where a fork or a rewind would start from.
        chain.update(f"{turn.role}\0{turn.at}\0{turn.text}\0".encode(errors="replace"))
        last, ended_at = turn.number, turn.at or ended_at
        if chain.hexdigest() in known:
            first_new = last + 1
        elif turn.role is Role.USER:
            marks.append(chain.hexdigest())
        last_plan = turn if turn.role is Role.PLAN else last_plan
        is_ours |= last <= 3 and turn.role is not Role.TOOL and DISTILLING_MARK in turn.text[:2000]
    return TranscriptScan(
        first_new, last, [*marks, chain.hexdigest()] if last else [], ended_at, last_plan, is_ours
    )


class Bookmarks:
    """Holds only digests and numbers. Losing it costs a second reading, not a second memory."""

    def __init__(self, path: Path, seed: str) -> None:
        self._path, self.seed = path, seed
        self.known: set[str] = set()
        self.noticing_since: float | None = None
        """From when on sessions are looked for unasked."""
        self._files: dict[str, str] = {}
        with suppress(OSError, ValueError, TypeError, KeyError):
            stored = orjson.loads(path.read_bytes())
            self.known, self._files = set(stored["marks"]), dict(stored["files"])
            self.noticing_since = stored["noticing_since"] and float(stored["noticing_since"])

    def is_read(self, path: Path, stamp: files.Stamp) -> bool:
        """Whether a file is just as it was when it was last dealt with."""
        return self._files.get(digest((self.seed, str(path)))) == _version(stamp)

    def set_read(self, path: Path, stamp: files.Stamp) -> None:
        self._files[digest((self.seed, str(path)))] = _version(stamp)

    def save(self) -> None:
        state = {
            "noticing_since": self.noticing_since,
            "files": self._files,
            "marks": sorted(self.known),
        }
        files.replace({self._path: orjson.dumps({"version": 1, **state})})


def _version(stamp: files.Stamp) -> str:
    return f"{stamp.size}:{stamp.modified_ns}"
