"""Lists past sessions, each by its first request and its project."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import islice, takewhile
from pathlib import Path

from curator.agents.sessions import PastSession, open_transcript
from curator.base.errors import InputError
from curator.base.words import shorten
from curator.memory.model import Memory, Place
from curator.memory.text import folder_name
from curator.projects import registration
from curator.review import ingest
from curator.review.curator import Curator
from curator.sessions.masking import Masker
from curator.store.snapshot import Snapshot
from curator.transcripts.harness import DISTILLING_MARK
from curator.transcripts.turn import Role, Turn

_TURNS_TO_FIND_A_REQUEST = 200
_MAX_REQUEST_CHARACTERS = 500
_HEADING = re.compile(r"^# +(.+)", re.MULTILINE)
_WORKTREE = re.compile(r"[/\\](?:\.[\w-]+[/\\]|\.)worktrees[/\\].*")


@dataclass(frozen=True)
class SessionSummary:
    """What the start of a session tells. Its text is masked, apart from the path."""

    agent: str
    path: Path
    updated_at: datetime
    size: int
    id: str | None = None
    request: str = ""
    project: str | None = None
    """The name of its project, or of its folder."""
    place: Place | None = None
    """Its project's id, if that is a known one."""
    branch: str | None = None
    problem: str | None = None
    """Why it cannot be read, in words that follow its name."""


class Catalog:
    """Reads a session again only when it has changed.

    Make a new one when the projects or the redactions have changed.
    """

    def __init__(self, curator: Curator) -> None:
        self._snapshot = curator.store.read()
        self._mask = Masker(curator)
        self._summaries: dict[PastSession, SessionSummary | None] = {}
        self._projects: dict[str | None, tuple[str | None, Place | None]] = {}

    def summary(self, session: PastSession) -> SessionSummary | None:
        """None for an empty session, a subagent's, and one in which we asked a model."""
        if session not in self._summaries:
            self._summaries[session] = self._summarise(session)
        return self._summaries[session]

    def _summarise(self, past: PastSession) -> SessionSummary | None:
        updated_at = datetime.fromtimestamp(past.stamp.modified_ns // 10**9, UTC)
        summary = SessionSummary(past.agent, past.path, updated_at, past.stamp.size)
        transcript = open_transcript(past.path)
        try:
            turns = _up_to_first_message(transcript.turns())
        except InputError as error:
            return replace(summary, problem=self._mask(str(error)))
        session = transcript.session
        if not turns and (gaps := session.gaps.describe(has_turns=False)):
            return replace(summary, problem=self._mask(gaps))
        if not turns or session.is_subagent or any(DISTILLING_MARK in t.text for t in turns[:3]):
            return None
        if session.cwd not in self._projects:
            name, place = project_at(self._snapshot, session.cwd)
            self._projects[session.cwd] = (name and self._mask(name), place)
        project, place = self._projects[session.cwd]
        return replace(
            summary,
            id=session.id and self._mask(session.id),
            request=shorten(self._mask(_request(turns)), _MAX_REQUEST_CHARACTERS),
            project=project,
            place=place,
            branch=session.named_branch and self._mask(session.named_branch),
        )


def project_at(snapshot: Snapshot, cwd: str | None) -> tuple[str | None, Place | None]:
    """The name of the project that a session's folder is in, and its id if it is a known one."""
    if not cwd:
        return None, None
    known = snapshot.projects.values()
    if folder := ingest.absolute_folder(Path(cwd)):
        checkout = registration.checkout_at(known, folder)
        name = checkout.name
        project = registration.project_of(known, checkout)
    else:
        name = folder_name(_WORKTREE.sub("", cwd))
        project = registration.project_of_lost_folder(known, Path(cwd), name)
    return (project.name, project.id) if project else (name, None)


class MemoriesBySession:
    def __init__(self, memories: Iterable[Memory]) -> None:
        self._by_key: dict[str, list[Memory]] = defaultdict(list)
        for memory in memories:
            for source in memory.sources:
                for key in filter(None, (source.session_id, source.transcript)):
                    self._by_key[key].append(memory)

    def of(self, session: SessionSummary) -> list[Memory]:
        """The memories that name it as a source, whatever has become of them."""
        keys = filter(None, (session.id, str(session.path)))
        return list({m.id: m for key in keys for m in self._by_key.get(key, ())}.values())


def _up_to_first_message(turns: Iterable[Turn]) -> list[Turn]:
    start = []
    for turn in islice(turns, _TURNS_TO_FIND_A_REQUEST):
        start.append(turn)
        if turn.role is Role.USER:
            break
    return start


def _request(turns: list[Turn]) -> str:
    """The user's first words. If the agent began on a plan before those, the plan's title."""
    opening = list(takewhile(lambda turn: turn.role is not Role.AGENT, turns))
    if len(opening) < len(turns):
        for turn in reversed(opening):
            if turn.role is Role.CONTEXT and (heading := _HEADING.search(turn.text)):
                return heading[1]
    return turns[-1].text if turns[-1].role is Role.USER else turns[0].text
