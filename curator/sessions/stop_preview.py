"""Tries a stop rule on the tool calls of recent sessions, before it is saved."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from curator.agents import writes
from curator.agents.sessions import PastSession, open_transcript
from curator.base import files, globs, log
from curator.base.errors import InputError
from curator.base.words import count, shorten
from curator.formats.command_patterns import CommandLine, required_text
from curator.memory.model import Place, Scope
from curator.projects.location import Location
from curator.review.curator import Curator
from curator.sessions.catalog import Catalog
from curator.sessions.masking import Masker
from curator.transcripts.turn import Role, Turn

MAX_SESSIONS = 30
_MAX_SESSIONS_LOOKED_AT = 300
_MAX_BYTES = 100_000_000
_MAX_EXAMPLES = 8
_MAX_EXAMPLE_CHARACTERS = 200


class Example(NamedTuple):
    text: str
    """The simple command, or the file that was written. It is masked."""
    times: int


class Preview(NamedTuple):
    sessions: int
    calls: int
    """All the commands and edits in those sessions."""
    matched: int
    examples: list[Example]
    """The most frequent first."""

    def summary(self, stops: bool) -> str:
        if not self.calls:
            return "There is no recent call to try it on."
        verb = "stopped" if stops else "matched"
        among = f"{count(self.calls, 'call')} in {count(self.sessions, 'recent session')}"
        if not self.matched:
            return f"It would have {verb} none of {among}."
        return f"It would have {verb} {self.matched:,} of {among}:"


class _Call(NamedTuple):
    turn: Turn
    location: Location

    def written_files(self) -> list[str]:
        """As seen from the root of its checkout."""
        if self.turn.role is Role.EDIT:
            paths = self.turn.text.split("\n")
        else:
            found = writes.in_arguments({"command": self.turn.text}, self.location.folder or Path())
            paths = [str(write.path) for write in found]
        return list(filter(None, map(self.location.relative, paths)))


class RecentCalls:
    """Reads the sessions once, which is slow. Any number of rules can then be tried quickly."""

    def __init__(self, curator: Curator, place: Place, sessions: Sequence[PastSession]) -> None:
        """`sessions` are those of every project, newest first."""
        self._mask = Masker(curator)
        self._calls: list[_Call] = []
        self._sessions = 0
        bytes_read = 0
        for session in islice(_sessions_of(curator, place, sessions), MAX_SESSIONS):
            if bytes_read + session.stamp.size > _MAX_BYTES:
                continue
            bytes_read += session.stamp.size
            with log.ignoring(InputError, because="the other sessions are enough for a preview"):
                self._calls += _calls_in(session.path)
                self._sessions += 1

    def try_rule(self, commands: Sequence[str], file_patterns: Sequence[str]) -> Preview:
        times: Counter[str] = Counter()
        first_turns: dict[str, Turn] = {}
        for call in self._calls:
            if subject := _matching_command(call, commands) or _matching_write(call, file_patterns):
                times[subject] += 1
                first_turns.setdefault(subject, call.turn)
        examples = []
        for subject, number in times.most_common(_MAX_EXAMPLES):
            masked = self._mask(subject, self._mask.secrets_in([first_turns[subject]]))
            examples.append(Example(shorten(masked, _MAX_EXAMPLE_CHARACTERS), number))
        return Preview(self._sessions, len(self._calls), times.total(), examples)


def _sessions_of(
    curator: Curator, place: Place, sessions: Sequence[PastSession]
) -> Iterator[PastSession]:
    """Newest first. A rule that is not one project's is tried on every project's."""
    catalog = Catalog(curator)
    is_for_all = place in (Scope.GLOBAL, Scope.UNASSIGNED)
    for session in sessions[:_MAX_SESSIONS_LOOKED_AT]:
        summary = catalog.summary(session)
        if summary and (is_for_all or summary.place == place):
            yield session


def _calls_in(path: Path) -> list[_Call]:
    transcript = open_transcript(path)
    turns = [turn for turn in transcript.turns() if turn.role in (Role.COMMAND, Role.EDIT)]
    location = Location(None)
    if transcript.session.cwd:
        folder = Path(transcript.session.cwd)
        location = Location(None, folder, files.checkout_root(folder))
    return [_Call(Turn(turn.role, turn.text), location) for turn in turns]


def _matching_command(call: _Call, patterns: Sequence[str]) -> str | None:
    line = call.turn.text
    possible = [pattern for pattern in patterns if required_text(pattern) in line]
    if call.turn.role is not Role.COMMAND or not possible:
        return None
    return next(filter(None, map(CommandLine(line).first_match, possible)), None)


def _matching_write(call: _Call, patterns: Sequence[str]) -> str | None:
    if not patterns:
        return None
    for path in call.written_files():
        if any(globs.matches(globs.with_its_folder(pattern), path) for pattern in patterns):
            return f"a write to {path}"
    return None
