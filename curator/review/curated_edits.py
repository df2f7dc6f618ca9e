"""Rescues what somebody wrote into the curated set, before it is overwritten."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from curator.base import files
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.formats import curated, memory_markdown
from curator.memory import kinds
from curator.memory.model import Kind, Memory, Place, Scope, Source
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.review.publisher import Plan
from curator.store.snapshot import Snapshot

_JSON_LINE = re.compile(r'\s*(?:[\[\]{}"]|-?\d[\d.e+-]*,?$|(?:true|false|null),?$|$)')


def rescue(plan: Plan, path: Path, published: Snapshot, copy: Path) -> None:
    """Plan to propose each edit of a file. If some cannot be a memory, keep the file as `copy`."""
    with files.writing(path):
        content = files.read_if_present(path) or b""
    text = content.decode(errors="replace")
    proposals = plan.hand_edits[path] = []
    is_complete = True
    try:
        text = decode(content)
        for proposal in _edits(path, text, published):
            if proposal is not None and _is_valid(proposal):
                proposals.append(proposal)
            else:
                is_complete = False
    except InputError:
        is_complete = False
    if not is_complete:
        plan.copies[copy] = text
        plan.notices.append(f"{path} was damaged, and is repaired. It is kept as {copy}.")


def hand_edit(path: Path, place: Place, text: str, kind: Kind | None = None) -> Proposal:
    return Proposal(
        text=normalise(text),
        kind=kind or kinds.guess_kind(text),
        place=place,
        source=Source(origin=f"a hand edit of {path.name}"),
        reopens_archived=True,
    )


def _is_valid(proposal: Proposal) -> bool:
    try:
        proposal.check()
    except InputError:
        return False
    return True


def _edits(path: Path, text: str, published: Snapshot) -> Iterator[Proposal | None]:
    """A proposal for each edit. None stands for an edit that cannot be made into one."""
    folder = path.parent.name
    place = folder if folder in (Scope.GLOBAL, *published.projects) else Scope.UNASSIGNED
    if path.name == curated.MARKDOWN_NAME:
        for addition in memory_markdown.additions(text):
            yield hand_edit(path, place, addition.text, addition.kind)
        return
    if not text.strip():
        return
    entries, stray_lines = _parse(text)
    for line in stray_lines:
        yield hand_edit(path, place, line.strip().removeprefix("- "))
    for entry in entries:
        fields = entry if isinstance(entry, dict) else {"text": entry}
        stored = published.memories.get(str(fields.get("id")))
        if not isinstance(fields.get("text"), str):
            yield None
        elif stored is None or _has_new_text(fields, stored):
            proposal = hand_edit(path, place, fields["text"], _kind(fields))
            yield proposal.replace(files=_words(fields, "files"), tags=_words(fields, "tags"))
        elif text_of_details := _edited_details(fields, stored):
            proposal = hand_edit(path, place, text_of_details, stored.kind)
            yield proposal.replace(
                files=stored.files, tags=stored.tags, commands=stored.commands, absorbs=(stored.id,)
            )
        elif "seal" in fields and fields["text"] == stored.text and not curated.verified(fields):
            yield None


def _has_new_text(fields: dict[str, Any], stored: Memory) -> bool:
    """After a crash the file may have a text from before the last verdict, which is not an edit."""
    verdict = stored.verdict.model_dump(mode="json") if stored.verdict else None
    return bool(fields["text"] != stored.text and fields.get("verdict") == verdict)


def _edited_details(fields: dict[str, Any], stored: Memory) -> str | None:
    """The text that an entry's `details` spell out, if somebody has changed them."""
    details = fields.get("details")
    has_same_text = fields["text"] == stored.text and fields.get("kind") == stored.kind
    if not (isinstance(details, dict) and has_same_text):
        return None
    if details == kinds.details_of(stored.kind, stored.text):
        return None
    sections: kinds.Details = {
        name: [str(item) for item in value] if isinstance(value, list) else str(value or "")
        for name, value in details.items()
    }
    return kinds.compose(stored.kind, "", sections) or None


def _parse(text: str) -> tuple[list[Any], list[str]]:
    """A file's entries, and the lines of plain text that somebody has put between them."""
    stray_lines = []
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError:
        lines = text.split("\n")
        stray_lines = [line for line in lines if not _JSON_LINE.match(line)]
        try:
            document = orjson.loads("\n".join(filter(_JSON_LINE.match, lines)))
        except orjson.JSONDecodeError:
            document = None
    if not (isinstance(document, dict) and isinstance(document.get("memories"), list)):
        raise InputError("is not valid JSON")
    return document["memories"], stray_lines


def _kind(fields: dict[str, Any]) -> Kind | None:
    try:
        return kinds.kind_named(str(fields.get("kind")))
    except InputError:
        return None


def _words(fields: dict[str, Any], name: str) -> tuple[str, ...]:
    value = fields.get(name)
    return distinct(map(str, value)) if isinstance(value, list) else ()
