"""Streams the JSON records of a file, whether they are one a line or the items of one big list."""

import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

import orjson

from curator.base import log
from curator.base.decoding import is_wide
from curator.formats import loose_json
from curator.transcripts.gaps import Gaps
from curator.transcripts.turn import Record

LONGEST_RECORD = 24 * 1024 * 1024
_MAX_HEADER_CHARACTERS = 4096
_LEAD_IN = re.compile(r"(?:\s+|(?:```|//)[^\n]*\n)*+")
_OPENING = re.compile(r'\[\s*(?:[{\]]|$)|\{\s*(?:["}]|$)')
_MESSAGES = re.compile(r'"(?:messages|chat_messages|contents|conversation)"\s*:\s*\[')


def is_json(head: str) -> bool:
    return bool(_OPENING.match(head, _start(head)))


def read(stream: IO[bytes], head: str, encoding: str, gaps: Gaps) -> Iterator[Record]:
    """`head` is the start of the stream, which has not been read from."""
    start = _start(head)
    messages = _MESSAGES.search(head, start, start + _MAX_HEADER_CHARACTERS)
    header = _parse_leniently(head[start : messages.end()] + "]}") if messages else None
    if messages and header:  # One object: the session's own fields, and then its messages.
        yield from header
        yield from _items(stream, encoding, skip=messages.end())
    elif head[start] == "[":
        yield from _items(stream, encoding, skip=start + 1)
    elif head[start + 1 :].lstrip(" \t").startswith(("\n", "\r")):  # Indented objects.
        yield from _items(stream, encoding, skip=start)
    elif is_wide(encoding) or ("\r" in head and "\n" not in head):
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        lines = iter(lambda: text.readline(LONGEST_RECORD).encode(), b"")
        yield from _from_lines(lines, "utf-8", gaps)
    else:
        yield from _from_lines(iter(lambda: stream.readline(LONGEST_RECORD), b""), encoding, gaps)


def _start(head: str) -> int:
    """Where the JSON starts, after any blank lines, comments and code fence."""
    lead_in = _LEAD_IN.match(head)
    return lead_in.end() if lead_in else 0


def _from_lines(lines: Iterable[bytes], encoding: str, gaps: Gaps) -> Iterator[Record]:
    is_overlong = False
    for line in lines:
        is_whole = line.endswith(b"\n")
        if is_overlong or len(line) >= LONGEST_RECORD:  # An image or a dump, read in pieces.
            is_overlong = not is_whole
            continue
        try:
            record: Any = orjson.loads(line)
        except orjson.JSONDecodeError:
            text = line.decode(encoding, errors="replace")
            records = _parse_leniently(text)
            yield from records
            # The last line may still be being written, and then has no line break yet.
            if not records and is_whole and '{"' in text and not text.startswith("//"):
                gaps.add_damaged_line()
        else:
            if isinstance(record, dict) and record:
                yield record


def _parse_leniently(text: str) -> list[Record]:
    """Half an emoji, a comment or a missing line break should not cost a whole turn."""
    records = []
    text = loose_json.strip_jsonc(text).strip()
    with log.ignoring(ValueError, RecursionError, because="the caller sees what is missing"):
        while text.startswith("{"):
            record, end = loose_json.DECODER.raw_decode(text)
            records.append(record)
            text = text[end:].lstrip()
    return records


def _items(stream: IO[bytes], encoding: str, skip: int) -> Iterator[Record]:
    text = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
    text.read(skip)
    for item in loose_json.stream_items(text, LONGEST_RECORD):
        if isinstance(item, dict):
            yield item
