"""Claude Code's auto memory: an index called `MEMORY.md`, and a file for each topic."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from curator.agents.claude import paths, settings
from curator.agents.claude.transcripts import ClaudeReader
from curator.base import log
from curator.base.errors import InputError
from curator.formats import memory_index
from curator.formats.importer import File, Importer, located, moment, titled
from curator.memory import kinds
from curator.memory.model import Kind, Scope, Source
from curator.memory.proposal import Proposal
from curator.transcripts.transcript import TranscriptFile

_KINDS = {"feedback": Kind.DIRECTIVE, "reference": Kind.REFERENCE}
_LONGEST_WHOLE = 4000
"""A longer topic is a notebook, and is split like an instruction file."""


class ClaudeMemory(Importer):
    recognises_broadly = True
    name, title = "claude", "Claude Code's auto memory"

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        yield from paths.folder().glob("projects/*/memory/**/*.md")
        for parent in (paths.folder(), *(root / ".claude" for root in roots)):
            for name in paths.SUBAGENT_MEMORY:
                yield from parent.glob(f"{name}/*/*.md")
        for root in (None, *roots):
            if folder := settings.moved_memory_folder(root):
                yield from folder.glob("*.md")

    def recognises(self, file: File) -> bool:
        if not file.is_markdown:
            return False
        fields = file.fields()
        is_topic = fields.has("originSessionId") or (
            fields.has("name") and fields.has("type", "metadata")
        )
        if any(
            file.path.parent == settings.moved_memory_folder(root) for root in (None, *file.roots)
        ):
            return True
        return (
            is_topic
            or file.is_under("memory", *paths.SUBAGENT_MEMORY)
            or file.path.name == memory_index.NAME
        )

    def is_topic(self, file: File) -> bool:
        return file.path.name != memory_index.NAME

    def read(self, file: File) -> Iterable[Proposal]:
        fields, body = file.fields(), file.body.strip()
        inner = fields.nested("metadata")
        session_id = fields.word("originSessionId") or inner.word("originSessionId")
        date = moment(fields.word("modified") or inner.word("modified"))
        source = Source(agent="claude", session_id=session_id, date=date)
        place = _place(file)
        loader = "Claude Code" if _is_enabled(place.get("cwd")) else None
        sort = (fields.word("type") or inner.word("type") or "").lower()
        if file.path.name == memory_index.NAME:
            body = memory_index.without_pointers(body, file.path.parent)
        if file.path.name == memory_index.NAME or len(body) > _LONGEST_WHOLE:
            return file.rules(body, loader, source=source, is_private=sort == "user", **place)
        description = fields.word("description")
        if not (text := titled(description, body) if body else description):
            return ()
        kind = _KINDS.get(sort) or kinds.guess_kind(text)
        return [
            file.proposal(text, loader, body or text, source, sort == "user", kind=kind, **place)
        ]


def _is_enabled(root: Path | None) -> bool:
    if os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1":
        return False
    return settings.lookup("autoMemoryEnabled", root).value is not False


def _place(file: File) -> dict[str, Any]:
    if file.path.parent != settings.moved_memory_folder(None):
        owners = [
            root for root in file.roots if file.path.parent == settings.moved_memory_folder(root)
        ]
        if len(owners) == 1:
            return located(str(owners[0]))
    for folder in file.path.parents:
        if folder.name in paths.SUBAGENT_MEMORY:
            is_personal = folder.parent == paths.folder()
            return {"place": Scope.GLOBAL} if is_personal else located(str(folder.parent.parent))
        if folder.name == "memory":
            return located(_folder_of(folder.parent, tuple(file.roots)))
    return {}


@lru_cache(maxsize=256)
def _folder_of(project: Path, roots: tuple[Path, ...]) -> str | None:
    """The name of a project's folder has lost its punctuation, so look for a path that gives it."""
    known = (str(root) for root in roots if _slug(str(root)) == project.name)
    return (
        next(known, None)
        or _from_sessions(project)
        or next(_on_disk(Path("/"), project.name), None)
    )


def _from_sessions(project: Path) -> str | None:
    for path in islice(project.glob("*.jsonl"), 5):
        with log.ignoring(InputError, because="another session may name the folder"):
            transcript = TranscriptFile(path, [ClaudeReader])
            next(transcript.turns(), None)
            if transcript.session.cwd:
                return transcript.session.cwd
    return None


def _on_disk(folder: Path, rest: str) -> Iterator[str]:
    with log.ignoring(OSError, because="not every folder can be listed"):
        for child in folder.iterdir() if rest.startswith("-") else ():
            own = f"-{_slug(child.name)}"
            if f"{rest}-".startswith(f"{own}-") and child.is_dir():
                yield from _on_disk(child, rest[len(own) :]) if rest != own else [str(child)]


def _slug(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)
