"""Turns the objects of a pending file into proposals."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from curator.base.errors import InputError
from curator.formats import command_patterns
from curator.formats.fields import Fields
from curator.memory import dates, kinds
from curator.memory.model import MAX_MEMORY_BYTES, Kind, Scope, Source
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, folder_name, keyword

_TEXT_FIELDS = ("text", "content", "body", "memory")
_KIND_OF_SLOT = {"facts": Kind.FACT, "preferences": Kind.DIRECTIVE}
_LIST_FIELDS = ("memories", "proposals", "summaries")
_FIELDS_IMPLYING_KIND = {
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
    return is_proposal or fields.has("problem_background", "solution", *_KIND_OF_SLOT)


def proposals(record: Any, origin: str, now: datetime) -> Iterator[Proposal]:
    if isinstance(record, str):
        record = {"text": record}
    if not isinstance(record, Mapping):
        raise InputError("should be an object with a text, or a session summary")
    fields = Fields(record)
    has_text = fields.has(*_TEXT_FIELDS, *_FIELDS_IMPLYING_KIND[Kind.SUMMARY])
    if has_text or not fields.has(*_KIND_OF_SLOT, *_LIST_FIELDS):
        yield _proposal(fields, origin, now)
        return
    for inner_record in _unwrap(fields):
        yield from proposals(inner_record, origin, now)


def _unwrap(envelope: Fields) -> Iterator[dict[str, Any]]:
    """The records in an object of slots or lists. Its other fields apply to each of them."""
    items: list[tuple[Kind | None, Any]] = []
    for slot, slot_kind in _KIND_OF_SLOT.items():
        items += [(slot_kind, item) for item in envelope.values(slot)]
    items.append((Kind.PROGRESS, envelope.text("summary")))
    items += [(None, item) for item in envelope.values(*_LIST_FIELDS)]
    shared = envelope.rest()
    for kind, item in items:
        defaults = {**shared, "kind": kind} if kind else shared
        if isinstance(item, dict):
            yield defaults | item
        elif Fields({"text": item}).text("text"):
            yield defaults | {"text": item}


def _proposal(fields: Fields, origin: str, now: datetime) -> Proposal:
    kind, text = _kind_and_text(fields)
    source_fields = fields.nested("source")
    date = fields.parsed(dates.parse_moment, "date", "created_at", "timestamp")
    source = Source(
        agent=fields.word("agent") or source_fields.word("agent"),
        session_id=fields.word("source_session", "session_id", "session")
        or source_fields.word("session_id"),
        transcript=fields.text("transcript", "transcript_path") or source_fields.text("transcript"),
        quote=fields.text("quote") or source_fields.text("quote"),
        speaker=fields.word("speaker") or source_fields.word("speaker"),
        date=date,
        origin=origin,
        label=fields.word("id"),
    )
    project = fields.word("project", "project_name")
    cwd = fields.text("cwd")
    if project and re.match(r"/|~/|[A-Za-z]:\\", project):  # It is given as a path.
        cwd = cwd or project
        project = folder_name(project)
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
        commands=_command_patterns(fields),
        expiry=expiry or dates.DEFAULT,
        source=source,
        extra=_extra(fields, source_fields),
    )
    proposal.check()
    return proposal


def _command_patterns(fields: Fields) -> tuple[str, ...]:
    """Other tools list whole command lines here, so what is no pattern stays an unknown field."""
    listed = fields.rest().get("commands")
    patterns = [listed] if isinstance(listed, str) else listed
    if isinstance(patterns, list) and all(map(command_patterns.is_valid, patterns)):
        return distinct(fields.sentences("commands"))
    return ()


def _extra(fields: Fields, source_fields: Fields) -> dict[str, Any]:
    extra = fields.rest()
    if unknown := source_fields.rest():
        extra["source"] = unknown
    return extra


def _kind_and_text(fields: Fields) -> tuple[Kind, str]:
    lead = fields.text(*_TEXT_FIELDS) or ""
    kind = fields.parsed(kinds.kind_named, "kind") or _implied_kind(fields)
    if kind is None and not lead:
        lead = fields.text("summary") or ""
        kind = Kind.PROGRESS if lead else None
    kind = kind or kinds.guess_kind(lead[:MAX_MEMORY_BYTES])
    details: kinds.Details = {}
    for section in kinds.SECTIONS[kind]:
        take = fields.sentences if section.is_list else fields.text
        details[section.name] = take(*section.keywords) or ""
    text = kinds.compose(kind, lead, details)
    if not text:
        raise InputError('has no "text", and no "problem_background" or "solution"')
    title = fields.word("title")
    return kind, f"{title}\n{text}" if title and title not in text else text


def _implied_kind(fields: Fields) -> Kind | None:
    for kind, names in _FIELDS_IMPLYING_KIND.items():
        if fields.has(*names):
            return kind
    return None
