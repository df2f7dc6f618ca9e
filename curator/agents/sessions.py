"""Finds transcripts in the agents' own folders."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from curator.agents.claude import paths as claude
from curator.agents.codex import paths as codex
from curator.agents.gemini import paths as gemini
from curator.agents.registry import TITLES
from curator.base import files
from curator.base.errors import InputError
from curator.transcripts.transcript import READERS, Transcript

_SHORTEST_ID = 6


@dataclass(frozen=True)
class SessionFile:
    agent: str
    path: Path
    stamp: files.Stamp


def discover(agents: Collection[str] = TITLES) -> list[SessionFile]:
    """The sessions of some agents, newest first."""
    found = [
        SessionFile(reader.agent, path, stamp)
        for reader in READERS
        if reader.agent and reader.agent in agents
        for path in reader.transcripts()
        if (stamp := files.stamp(path)) and stamp.size
    ]
    return sorted(found, key=lambda each: -each.stamp.modified_ns)


def personal_instructions() -> Iterator[Path]:
    """The instruction files that agents load in every project."""
    yield from (claude.folder() / "CLAUDE.md", *claude.folder().glob("rules/**/*.md"))
    yield from (codex.folder() / "AGENTS.md", gemini.folder() / "GEMINI.md")


class Finder:
    """Lists the folders once, however many sessions it is asked for."""

    @cached_property
    def _by_name(self) -> dict[str, SessionFile]:
        return {each.path.name.partition(".json")[0]: each for each in reversed(discover())}

    def find(self, session_id: str | None, transcript: str | None) -> Path | None:
        """A session's transcript: where it was, or wherever its agent has moved it since."""
        if transcript and "\0" not in transcript:
            path = Path(re.sub(r"^~(?=/)", lambda _: str(Path.home()), transcript))
            if path.is_absolute() and files.stamp(path):
                return path
        if session_id and (exact := self._by_name.get(session_id)):
            return exact.path
        if not session_id or len(session_id) < _SHORTEST_ID:
            return None
        # Codex ends a file's name with the id, and Gemini with its first eight characters.
        named = [
            each.path
            for name, each in self._by_name.items()
            if name.startswith(session_id)
            or f"-{session_id}" in name
            or (name.endswith(f"-{session_id[:8]}") and _has_id(each.path, session_id))
        ]
        return named[0] if len(named) == 1 else None


def _has_id(path: Path, session_id: str) -> bool:
    transcript = Transcript(path)
    try:
        next(transcript.turns(), None)
    except InputError:
        return False
    return transcript.session.id == session_id
