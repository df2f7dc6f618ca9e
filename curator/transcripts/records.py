"""Streams the JSON records of a file, whether they are one a line or the items of one big list."""

import io
import re
from collections.abc import Iterator
from typing import IO, Any

import orjson

from curator.base.decoding import is_wide
from curator.formats import loose_json
from curator.transcripts.turn import Record

LONGEST_RECORD = 24 * 1024 * 1024
_MAX_HEADER_CHARACTERS = 4096
_LEAD_IN = re.compile(r"(?:\s+|(?:```|//)[^\n]*\n)*+")
_OPENING = re.compile(r'\[\s*(?:[{\]]|$)|\{\s*(?:["}]|$)')
_MESSAGES = re.compile(r'"(?:messages|chat_messages|contents|conversation)"\s*:\s*\[')


def is_json(head: str) -> bool:
    return bool(_OPENING.match(head, _start(head)))


def read(stream: IO[bytes], head: str, encoding: str) -> Iterator[Record]:
    """`head` is the start of the stream, which has not been read from."""
    start = _start(head)
    messages = _MESSAGES.search(head, start, start + _MAX_HEADER_CHARACTERS)
    header = _parse_leniently(head[start : messages.end()] + "]}") if messages else None
    if messages and header:  # One object: the session's own fields, and then its messages.
        yield header
        yield from _items(stream, encoding, skip=messages.end())
    elif head[start] == "[":
        yield from _items(stream, encoding, skip=start + 1)
    elif head[start + 1 :].lstrip(" \t").startswith(("\n", "\r")):  # Indented objects.
        yield from _items(stream, encoding, skip=start)
    elif is_wide(encoding) or ("\r" in head and "\n" not in head):
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        while line := text.readline(LONGEST_RECORD):
            if record := _parse_line(line.encode(), "utf-8"):
                yield record
    else:
        while raw_line := stream.readline(LONGEST_RECORD):
            if record := _parse_line(raw_line, encoding):
                yield record


def _start(head: str) -> int:
    """Where the JSON starts, after any blank lines, comments and code fence."""
    lead_in = _LEAD_IN.match(head)
    return lead_in.end() if lead_in else 0


def _parse_line(line: bytes, encoding: str) -> Record | None:
    try:
        record: Any = orjson.loads(line)
    except orjson.JSONDecodeError:
        if len(line) >= LONGEST_RECORD:  # A piece of an overlong line: an image or a dump.
            return None
        return _parse_leniently(line.decode(encoding, errors="replace"))
    return record if isinstance(record, dict) else None


def _parse_leniently(text: str) -> Record | None:
    """Half an emoji or a comment should not cost a whole turn."""
    try:
        record, _ = loose_json.DECODER.raw_decode(loose_json.strip_jsonc(text).lstrip())
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None


def _items(stream: IO[bytes], encoding: str, skip: int) -> Iterator[Record]:
    text = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
    text.read(skip)
    for item in loose_json.stream_items(text, LONGEST_RECORD):
        if isinstance(item, dict):
            yield item
