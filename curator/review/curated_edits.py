"""Rescues what somebody wrote into the curated set, before it is overwritten."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import orjson

from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.formats import memory_markdown
from curator.memory import kinds
from curator.memory.model import Kind, Memory, Scope, Source
from curator.memory.proposal import Proposal
from curator.memory.text import distinct, normalise
from curator.review.curated_set import MARKDOWN_NAME
from curator.store.snapshot import Snapshot

_JSON_LINE = re.compile(r'\s*(?:[\[\]{}"]|-?\d[\d.e+-]*,?$|(?:true|false|null),?$|$)')


def proposals(path: Path, content: bytes, snapshot: Snapshot) -> tuple[list[Proposal], bool]:
    """What was added to one curated file, and whether all of it could be made out."""
    folder = path.parent.name
    place = folder if folder == Scope.GLOBAL or folder in snapshot.projects else Scope.UNASSIGNED
    blank = Proposal(text="", place=place, source=Source(origin=f"a hand edit of {path.name}"))
    try:
        text = decode(content)
        if path.name == MARKDOWN_NAME:
            found = [
                proposal_from_text(blank, each.text, each.kind)
                for each in memory_markdown.additions(text)
            ]
        else:
            found = list(_from_json(blank, text, snapshot)) if text.strip() else []
    except InputError:
        return [], False
    sound = []
    for proposal in found:
        with suppress(InputError):
            proposal.check()
            sound.append(proposal)
    return sound, len(sound) == len(found)


def proposal_from_text(blank: Proposal, text: str, kind: Kind | None = None) -> Proposal:
    return blank.replace(text=normalise(text), kind=kind or kinds.guess_kind(text))


def _from_json(blank: Proposal, text: str, snapshot: Snapshot) -> Iterator[Proposal]:
    document, stray_lines = _parse(text)
    yield from (proposal_from_text(blank, line.strip().removeprefix("- ")) for line in stray_lines)
    for entry in document["memories"]:
        fields = entry if isinstance(entry, dict) else {"text": entry}
        if not isinstance(fields.get("text"), str):
            raise InputError("an entry has no text")
        if not _is_ours(fields, snapshot.memories.get(str(fields.get("id")))):
            kind = None
            with suppress(InputError):
                kind = kinds.kind_named(str(fields.get("kind")))
            lists = {name: _words(fields.get(name)) for name in ("files", "tags")}
            yield proposal_from_text(blank, fields["text"], kind).replace(**lists)


def _is_ours(fields: dict[str, Any], stored: Memory | None) -> bool:
    """Whether we wrote this entry: now, or before a verdict that a crash left unpublished."""
    if stored is None:
        return False
    if fields["text"] == stored.text:
        return True
    verdict = stored.verdict.model_dump(mode="json") if stored.verdict else None
    return fields.get("verdict") != verdict


def _parse(text: str) -> tuple[dict[str, Any], list[str]]:
    lines = text.split("\n")
    for stray in ([], [line for line in lines if not _JSON_LINE.match(line)]):
        with suppress(orjson.JSONDecodeError):
            kept = "\n".join(filter(_JSON_LINE.match, lines)) if stray else text
            document = orjson.loads(kept)
            if isinstance(document, dict) and isinstance(document.get("memories"), list):
                return document, stray
    raise InputError("is not valid JSON")


def _words(value: object) -> tuple[str, ...]:
    return distinct(map(str, value)) if isinstance(value, list) else ()
