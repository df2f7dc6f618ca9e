"""A rule's lines in its file as that is now, masked, for showing to the user."""

from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from curator.base import files, log
from curator.base.decoding import decode
from curator.base.errors import InputError, cause
from curator.base.home import abbreviate
from curator.base.words import MASKED, REDACTED
from curator.formats.rules.finder import RuleFinder
from curator.guard import redaction
from curator.guard.guard import Guard
from curator.memory.model import Lines, Memory
from curator.memory.text import normalise_lines
from curator.store.snapshot import Snapshot

_MAX_FILE_BYTES = 1024 * 1024
_CONTEXT_LINES = 2


class SourceLines(NamedTuple):
    own: Lines
    lines: dict[int, str]
    """Its own lines and a few on either side, by number."""


class _File(NamedTuple):
    finder: RuleFinder
    masked_lines: list[str]


def read(memory: Memory, snapshot: Snapshot, guard: Guard) -> SourceLines:
    """Raises InputError, with a sentence to show, if the rule cannot be found."""
    if not (memory.original and memory.original.words):  # A part has the lines of its whole.
        memory = snapshot.memories.get(memory.split_from or "", memory)
    if memory.original is None:
        raise InputError("It did not come from a file.")
    path = Path(memory.original.path)
    stamp = files.stamp(path)
    if stamp is None:
        raise InputError(f"{abbreviate(path)} is gone.")
    file = _read_file(path, stamp, guard)
    rule = file.finder.find(memory)
    if rule is None:
        raise InputError("The file no longer has these words.")
    first = max(1, rule.lines.first - _CONTEXT_LINES)
    passage = "\n".join(file.masked_lines[first - 1 : rule.lines.last + _CONTEXT_LINES])
    shown = redaction.remove(passage, snapshot.redactions.values())
    if shown.count("\n") != passage.count("\n"):  # What was redacted ran over several lines.
        return SourceLines(rule.lines, {rule.lines.first: REDACTED})
    return SourceLines(rule.lines, dict(enumerate(shown.split("\n"), first)))


def first_line(memory: Memory, snapshot: Snapshot, guard: Guard) -> int:
    """Where the rule starts now. If it cannot be found, where it was at the last import."""
    with log.ignoring(InputError, because="the file can be opened near where the rule was"):
        return read(memory, snapshot, guard).own.first
    return memory.original.lines.first if memory.original and memory.original.lines else 1


@lru_cache(maxsize=8)
def _read_file(path: Path, stamp: files.Stamp, guard: Guard) -> _File:
    if stamp.size > _MAX_FILE_BYTES or not path.is_file():
        raise InputError(f"{abbreviate(path)} is too large to show, or is not a file.")
    try:
        text = normalise_lines(decode(path.read_bytes()))
    except (OSError, InputError) as error:
        reason = cause(error) if isinstance(error, OSError) else error
        raise InputError(f"{abbreviate(path)} cannot be read: {reason}.") from None
    return _File(RuleFinder(text), _masked_in_place(text, guard).split("\n"))


def _masked_in_place(text: str, guard: Guard) -> str:
    """The whole file is searched, as a key may run over many lines. Each keeps its number."""
    pieces: list[str] = []
    done = 0
    for start, end in sorted(finding.span for finding in guard.findings(text)):
        if start >= done:
            pieces += text[done:start], MASKED
        pieces.append("\n" * text.count("\n", max(start, done), end))
        done = max(done, end)
    return "".join((*pieces, text[done:]))
