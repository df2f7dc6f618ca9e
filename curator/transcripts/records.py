"""Streams the JSON records of a file, be they one a line or the items of one big list."""

import io
import json
import re
from collections.abc import Iterator
from typing import IO, Any

import orjson

from curator.base.errors import InputError
from curator.formats.loose_json import is_cut_off, strip_jsonc
from curator.transcripts.turn import Record

LONGEST_RECORD = 24 * 1024 * 1024
_CHUNK = 1024 * 1024
_LEAD_IN = re.compile(r"(?:\s+|(?:```|//)[^\n]*\n)*+")
_OPENING = re.compile(r'\[\s*(?:[{\]]|$)|\{\s*(?:["}]|$)')
_MESSAGES = re.compile(r'"(?:messages|chat_messages|contents|conversation)"\s*:\s*\[')
_GAP = re.compile(r"[\s,]*")
_LENIENT = json.JSONDecoder(strict=False)


def is_json(head: str) -> bool:
    return bool(_OPENING.match(head, _start(head)))


def read(stream: IO[bytes], head: str, encoding: str) -> Iterator[Record]:
    """`head` is the start of the stream, which has not been read from."""
    start = _start(head)
    listed = _MESSAGES.search(head, start, start + 4096)
    if listed and (header := _parse(f"{head[start : listed.end()]}]}}".encode())):
        yield header
        yield from _items(stream, encoding, skip=listed.end())
    elif head[start] == "[" or head[start + 1 :].lstrip(" \t").startswith(("\n", "\r")):
        yield from _items(stream, encoding, skip=start + (head[start] == "["))
    elif encoding == "utf-8" and ("\n" in head or "\r" not in head):
        yield from filter(None, map(_parse, _lines(stream)))
    else:
        text = io.TextIOWrapper(stream, encoding, errors="replace")
        lines = iter(lambda: text.readline(LONGEST_RECORD), "")
        yield from filter(None, (_parse(line.encode()) for line in lines))


def _start(head: str) -> int:
    lead_in = _LEAD_IN.match(head)
    return lead_in.end() if lead_in else 0


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """An overlong line, which is an image or a dump, comes in pieces that do not parse."""
    return iter(lambda: stream.readline(LONGEST_RECORD), b"")


def _parse(line: bytes) -> Record | None:
    try:
        record: Any = orjson.loads(line)
    except orjson.JSONDecodeError:
        if len(line) >= LONGEST_RECORD:
            return None
        try:  # Half an emoji or a stray byte should not cost a whole turn.
            record = _LENIENT.raw_decode(strip_jsonc(line.decode(errors="replace")).lstrip())[0]
        except (ValueError, RecursionError):
            return None
    return record if isinstance(record, dict) else None


def _items(stream: IO[bytes], encoding: str, skip: int) -> Iterator[Record]:
    """Values one after another, up to the end of their list or wherever the file is cut off."""
    text = io.TextIOWrapper(stream, encoding, errors="replace", newline="")
    text.read(skip)
    buffer, at = "", 0
    while True:
        at = gap.end() if (gap := _GAP.match(buffer, at)) else at
        if buffer.startswith(("]", "```"), at):
            return
        try:
            item, at = _LENIENT.raw_decode(buffer, at)
        except json.JSONDecodeError as error:
            buffer, at = _mended(buffer[at:], error, text), 0
            if not buffer:
                return
        except (ValueError, RecursionError):
            raise InputError("has JSON that is nested too deeply, or too long a number") from None
        else:
            if isinstance(item, dict):
                yield item


def _mended(rest: str, error: json.JSONDecodeError, text: IO[str]) -> str:
    """Text that did not parse, made longer or stricter. Empty if the file ends in it."""
    if not is_cut_off(error):
        if (stricter := strip_jsonc(rest)) == rest:
            raise InputError(f"is not valid JSON ({error.msg.lower()})")
        return stricter
    if len(rest) > LONGEST_RECORD:
        raise InputError(f"has a message of more than {LONGEST_RECORD // 1024**2} MB")
    more = text.read(max(_CHUNK, len(rest)))
    return rest + more if more else ""
