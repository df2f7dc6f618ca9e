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

_SPOKEN = (Role.USER, Role.AGENT, Role.PLAN)
_CHUNK_BYTES = 1024 * 1024
_NEVER_ESCAPED = re.compile(r"[a-z0-9_-]+")
_PHRASE_OR_WORD = re.compile(r'"([^"\s][^"]*)"(?!\S)|(\S+)')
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
    """Several words in double quotes are one."""
    found = (phrase or word for phrase, word in _PHRASE_OR_WORD.findall(folded(text)))
    return list(dict.fromkeys(found))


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
    wanted = [word for word in words if word not in names]
    if not wanted:
        return Found(session, None)
    transcript = open_transcript(session.path)
    with log.ignoring(InputError, OSError, because="the list shows a session that cannot be read"):
        if isinstance(transcript, TranscriptFile) and not _may_hold(session.path, wanted):
            return None
        if snippet := _best_snippet(transcript.turns(), wanted, mask, is_cancelled):
            return Found(session, snippet)
    return None


def _best_snippet(
    turns: Iterable[Turn], words: Sequence[str], mask: Masker, is_cancelled: Callable[[], bool]
) -> Snippet | None:
    """None unless the turns hold every word. What was said is better than what a tool printed."""
    missing = set(words)
    best: Snippet | None = None
    best_merit = (False, 0)
    for turn, around in with_neighbours(turns):
        if is_cancelled():
            return None
        is_spoken = turn.role in _SPOKEN
        for text in _masked_if_holding(turn, around, words if is_spoken else missing, mask):
            held = [word for word in words if word in folded(text)]
            missing.difference_update(held)
            if held and (is_spoken, len(held)) > best_merit:
                best_merit = (is_spoken, len(held))
                best = Snippet(turn.number, turn.role, _around(text, held[0]))
        if best_merit == (True, len(words)):
            break
    return None if missing else best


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
