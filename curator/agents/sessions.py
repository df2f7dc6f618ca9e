"""Finds and opens sessions, whichever agent they are from."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from curator.agents import registry
from curator.base import files, log
from curator.base.errors import InputError
from curator.transcripts.transcript import Transcript, TranscriptFile

_MIN_ID_LENGTH = 6


@dataclass(frozen=True)
class PastSession:
    agent: str
    path: Path
    stamp: files.Stamp


def open_transcript(origin: Path | IO[bytes]) -> Transcript:
    """Nothing is read until the turns are asked for."""
    sources = [agent.transcript_source() for agent in registry.all_agents()]
    if isinstance(origin, Path):
        for source in sources:
            if transcript := source.open(origin):
                return transcript
    return TranscriptFile(origin, [source.reader for source in sources if source.reader])


def discover(agent_names: Collection[str]) -> list[PastSession]:
    """The sessions of some agents, newest first."""
    sessions = []
    for name in agent_names:
        source = registry.get(name).transcript_source()
        for path, stamp in source.stamps():
            if stamp.size:
                sessions.append(PastSession(name, path, stamp))
    return sorted(sessions, key=lambda session: -session.stamp.modified_ns)


class SessionFinder:
    """Lists the agents' folders once, however many sessions it is asked for."""

    @cached_property
    def _paths_by_name(self) -> dict[str, Path]:
        oldest_first: Iterable[PastSession] = reversed(discover(registry.NAMES))
        sources = {agent.name: agent.transcript_source() for agent in registry.all_agents()}
        return {sources[each.agent].name_of(each.path): each.path for each in oldest_first}

    def find(self, session_id: str | None, recorded_path: str | None) -> Path | None:
        """A session's transcript: where it was, or wherever its agent has moved it since."""
        if recorded_path and "\0" not in recorded_path:
            path = Path(re.sub(r"^~(?=/)", lambda _: str(Path.home()), recorded_path))
            if path.is_absolute() and open_transcript(path).stamp():
                return path
        if not session_id:
            return None
        if session_id in self._paths_by_name:
            return self._paths_by_name[session_id]
        if len(session_id) < _MIN_ID_LENGTH:
            return None
        # A file's name may start or end with the id, or end with its first eight characters.
        matches = [
            path
            for name, path in self._paths_by_name.items()
            if name.startswith(session_id)
            or f"-{session_id}" in name
            or (name.endswith(f"-{session_id[:8]}") and _has_id(path, session_id))
        ]
        return matches[0] if len(matches) == 1 else None


def _has_id(path: Path, session_id: str) -> bool:
    transcript = open_transcript(path)
    with log.ignoring(InputError, because="an unreadable file is not the session"):
        next(transcript.turns(), None)
    return transcript.session.id == session_id
