"""Finds the sessions that hold some words. The words are plain text, in any case.

Only what could be shown counts, so a search cannot tell whether a masked text is there.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from curator.agents.sessions import open_transcript
from curator.base import log
from curator.base.errors import InputError
from curator.base.words import shorten
from curator.sessions.catalog import SessionSummary
from curator.sessions.masking import Masker, with_neighbours
from curator.transcripts.transcript import TranscriptFile
from curator.transcripts.turn import Role, Turn

_CHUNK_BYTES = 1024 * 1024
_NEVER_ESCAPED = re.compile(r"[a-z0-9_-]+")
_JSON_IN_UTF8 = re.compile(rb'\s*[\[{][\s"{]')
_CHARACTERS_BEFORE = 50
_SNIPPET_CHARACTERS = 180


@dataclass(frozen=True)
class Snippet:
    """A masked part of a turn, on one line."""

    turn: int
    role: Role
    text: str


@dataclass(frozen=True)
class Found:
    session: SessionSummary
    snippet: Snippet | None
    """None if there were no words, or they are all in the name of its project or branch."""


def words_of(text: str) -> list[str]:
    return list(dict.fromkeys(folded(text).split()))


def folded(text: str) -> str:
    return unicodedata.normalize("NFC", text).lower()


def find(
    session: SessionSummary,
    words: Sequence[str],
    mask: Masker,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> Found | None:
    """Whether a session has each of the words, in any of its turns or in its names."""
    names = folded(f"{session.project or ''} {session.branch or ''}")
    missing = {word for word in words if word not in names}
    if not missing:
        return Found(session, None)
    transcript = open_transcript(session.path)
    with log.ignoring(InputError, OSError, because="the list shows a session that cannot be read"):
        if isinstance(transcript, TranscriptFile) and not _may_hold(session.path, missing):
            return None
        best: Snippet | None = None
        most_words = 0
        for turn, around in with_neighbours(transcript.turns()):
            if is_cancelled():
                return None
            for text in _masked_if_holding(turn, around, missing, mask):
                held = [word for word in words if word in folded(text)]
                if len(held) > most_words and missing.intersection(held):
                    most_words = len(held)
                    best = Snippet(turn.number, turn.role, _around(text, held[0]))
                missing.difference_update(held)
            if not missing:
                return Found(session, best)
    return None


def _masked_if_holding(
    turn: Turn, around: Sequence[Turn], words: Iterable[str], mask: Masker
) -> Iterator[str]:
    """Masking takes a hundred times as long as reading, so it is done only for likely texts."""
    for text in (turn.text, turn.output):
        raw = folded(text)
        if any(word in raw for word in words):
            yield mask(text, mask.secrets_in(around))


def _may_hold(path: Path, words: Iterable[str]) -> bool:
    """Rules most files out by their bytes, which is far quicker than parsing them."""
    missing = {part.encode() for word in words for part in _NEVER_ESCAPED.findall(word)}
    if not path.is_file():
        return True
    with path.open("rb") as file:
        chunk = file.read(_CHUNK_BYTES)
        if not missing or not _JSON_IN_UTF8.match(chunk):
            return True
        overlap = max(map(len, missing))
        tail = b""
        while chunk and missing:
            window = tail + chunk.lower()
            missing = {part for part in missing if part not in window}
            tail = window[-overlap:]
            chunk = file.read(_CHUNK_BYTES)
    return not missing


def _around(text: str, word: str) -> str:
    line = " ".join(text.split())
    at = line.lower().find(word)
    start = max(0, at - _CHARACTERS_BEFORE)
    if start:
        start = max(start, line.find(" ", start, at) + 1)  # At a whole word, if there is one.
    return ("…" if start else "") + shorten(line[start:], _SNIPPET_CHARACTERS)
