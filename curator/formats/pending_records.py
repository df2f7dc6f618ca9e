"""Turns the objects of a pending file into proposals."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from curator.base.errors import InputError
from curator.formats.fields import Fields
from curator.memory import dates, kinds
from curator.memory.model import MAX_MEMORY_BYTES, Kind, Scope, Source
from curator.memory.proposal import Proposal
from curator.memory.text import folder_name, keyword

_TEXT = ("text", "content", "body", "memory")
_SLOTS = {"facts": Kind.FACT, "preferences": Kind.DIRECTIVE}
_LISTS = ("memories", "proposals", "summaries")
_TELLING_FIELDS = {
    Kind.SUMMARY: ("problem_background", "problem", "solution"),
    Kind.PROCEDURE: ("steps",),
    Kind.DECISION: ("decision",),
    Kind.PROGRESS: ("objective", "in_progress", "next_step"),
}


def is_known(record: object) -> bool:
    """Whether an object is unmistakably meant for us, rather than an example in a note."""
    if not isinstance(record, dict):
        return False
    fields = Fields(record)
    is_proposal = fields.has("text") and fields.has("kind", "project", "cwd", "tags", "files")
    return is_proposal or fields.has("problem_background", "solution", *_SLOTS)


def proposals(record: Any, origin: str, now: datetime) -> Iterator[Proposal]:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, Mapping):
        raise InputError("should be an object with a text, or a session summary")
    fields = Fields(record)
    if fields.has(*_TEXT, *_TELLING_FIELDS[Kind.SUMMARY]) or not fields.has(*_SLOTS, *_LISTS):
        yield _proposal(fields, origin, now)
        return
    # An envelope: its other fields hold for every item in it.
    items = [(kind, item) for slot, kind in _SLOTS.items() for item in fields.values(slot)]
    summary = fields.text("summary")
    listed = fields.values(*_LISTS)
    shared = fields.rest()
    for kind, item in [*items, (Kind.PROGRESS, summary), *((None, item) for item in listed)]:
        own = item if isinstance(item, dict) else {"text": item}
        if isinstance(item, dict) or Fields(own).text("text"):
            yield from proposals({**shared, **({"kind": kind} if kind else {}), **own}, origin, now)


def _proposal(fields: Fields, origin: str, now: datetime) -> Proposal:
    kind, text = _kind_and_text(fields)
    inner = fields.nested("source")
    date = fields.parsed(dates.parse_moment, "date", "created_at", "timestamp")
    source = Source(
        agent=fields.word("agent") or inner.word("agent"),
        session_id=fields.word("source_session", "session_id", "session")
        or inner.word("session_id"),
        transcript=fields.text("transcript", "transcript_path") or inner.text("transcript"),
        quote=fields.text("quote") or inner.text("quote"),
        speaker=fields.word("speaker") or inner.word("speaker"),
        date=date,
        origin=origin,
        label=fields.word("id"),
    )
    project, cwd = fields.word("project", "project_name"), fields.text("cwd")
    if project and re.match(r"/|~/|[A-Za-z]:\\", project):
        project, cwd = folder_name(project), cwd or project
    expiry = fields.parsed(lambda text: dates.parse_expiry(text, now), "expires_at", "expires")
    proposal = Proposal(
        text=text,
        kind=kind,
        place=Scope.GLOBAL if fields.parsed(keyword, "scope") == Scope.GLOBAL else None,
        project=project,
        cwd=Path(cwd) if cwd else None,
        branch=fields.word("branch"),
        commit=fields.word("commit"),
        files=fields.words("files", "involved_files", "paths", "file"),
        tags=fields.words("tags", "tag"),
        recall_when=tuple(fields.sentences("recall_when")),
        expiry=expiry or dates.DEFAULT,
        source=source,
        extra=fields.rest() | ({"source": rest} if (rest := inner.rest()) else {}),
    )
    proposal.check()
    return proposal


def _kind_and_text(fields: Fields) -> tuple[Kind, str]:
    lead = fields.text(*_TEXT) or ""
    kind = fields.parsed(kinds.kind_named, "kind")
    kind = kind or next((k for k, names in _TELLING_FIELDS.items() if fields.has(*names)), None)
    if kind is None and not lead and (lead := fields.text("summary") or ""):
        kind = Kind.PROGRESS
    kind = kind or kinds.guess_kind(lead[:MAX_MEMORY_BYTES])
    details = {
        part.name: (fields.sentences if part.is_list else fields.text)(*part.keywords) or ""
        for part in kinds.SECTIONS[kind]
    }
    text = kinds.compose(kind, lead, details)
    if not text:
        raise InputError('has no "text", and no "problem_background" or "solution"')
    title = fields.word("title")
    return kind, f"{title}\n{text}" if title and title not in text else text
