"""Reads one pending file, whichever of the formats it is in."""

import re
from datetime import datetime
from pathlib import PurePath
from typing import Any

from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.formats import front_matter, loose_json, pending_records
from curator.memory.model import MAX_MEMORIES
from curator.memory.proposal import Proposal
from curator.memory.text import normalise

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".jsonc", ".json5")
TEXT_SUFFIXES = (".md", ".markdown", ".txt")
_CHAT_PREAMBLE = re.compile(r"(?is)(?:(?:here|sure|certainly|of course|okay|below)\b.{0,300})?")


def read(name: str, content: bytes, now: datetime) -> list[Proposal]:
    """All of a file's proposals. If any cannot be read none is given, and the error says why."""
    text = decode(content)
    if not text.strip():
        raise InputError("is empty")
    records = _records(text, PurePath(name).suffix.lower())
    if len(records) > MAX_MEMORIES:
        raise InputError(f"holds {len(records):,} records, and the limit is {MAX_MEMORIES:,}")
    proposals: list[Proposal] = []
    for number, record in enumerate(records, 1):
        try:
            for proposal in pending_records.proposals(record, normalise(name), now):
                proposals.append(proposal)
                if len(proposals) > MAX_MEMORIES:
                    raise InputError(f"holds more than the limit of {MAX_MEMORIES:,} memories")
        except InputError as error:
            if len(records) == 1:
                raise
            raise InputError(f"record {number}: {error}") from None
    return proposals


def _records(text: str, suffix: str) -> list[Any]:
    if loose_json.looks_like(text):
        try:
            return _parse(text)
        except InputError:
            # A note may start with a bracket, as a Markdown link does.
            if suffix not in TEXT_SUFFIXES or text.lstrip().startswith("{"):
                raise
    code, prose = loose_json.unfenced(text) or ("", "")
    if suffix in JSON_SUFFIXES:
        return _parse(code or text)
    if suffix and suffix not in TEXT_SUFFIXES:
        raise InputError("is not JSON or Markdown; name it .json, .jsonl or .md")
    fields, body = front_matter.split(text)
    is_chat_answer = code and not fields and _CHAT_PREAMBLE.fullmatch(prose)
    if is_chat_answer and (records := _pasted_records(code)):
        return records
    if body.strip():
        fields["text"] = [fields.get("text"), body]
    return [fields]


def _pasted_records(code: str) -> list[Any]:
    """The records of a fenced block, if it is a pending file pasted from a chat."""
    try:
        records = _parse(code)
    except InputError:
        return []
    return records if all(map(pending_records.is_known, records)) else []


def _parse(text: str) -> list[Any]:
    """The records in some JSON, whether it lists them or gives one after another."""
    records = []
    for value in loose_json.parse(text):
        records.extend(value if isinstance(value, list) else [value])
    return records
