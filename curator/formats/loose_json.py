"""Reads JSON as people and models write it: with comments, trailing commas, or a value a line.

This builds on the standard parser. A JSON5 parser would read "C:\\dev" as "C:dev" without a word,
and would refuse JSON Lines and line breaks inside strings.
"""

import json
import math
import re
from collections.abc import Iterator
from typing import IO, Any

from curator.base import log
from curator.base.errors import InputError
from curator.base.words import shorten

MAX_NESTING = 64
TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"
COMMENT = r"//[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"
DECODER = json.JSONDecoder(strict=False)
"""Allows line breaks and tabs inside strings."""

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+(?:"|\\?\Z)'
_TRAILING_COMMA = rf",(?=(?:\s|{COMMENT})*+[\]}}])"
_ODD_BLANK = r"[\u00a0\u3000\ufeff\x1a\x1e]"
_STRING_OR_EXTRA = re.compile(rf"({_STRING})|{COMMENT}|{_TRAILING_COMMA}|{_ODD_BLANK}", re.DOTALL)
_UNFINISHED_WORD = re.compile(r"(?:\\?u?[\w.+-]{0,8})\s*")
_NEXT_VALUE = re.compile(r"[^\s,]|\Z")
_FENCE = re.compile(
    r"^ {0,3}(?P<mark>```+|~~~+) *(?:json\w*|ndjson)? *\n(?P<body>.*?)(?:^ {0,3}(?P=mark) *$|\Z)",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_OPENING = re.compile(rf"(?:\s|{COMMENT})*+(?:\{{\s*(?:[\"'}}/“]|\w+:|\Z)|\[\s*(?:[{{\[\"\]/]|\Z))")
_CHUNK_CHARACTERS = 1024 * 1024
_MAX_INTEGER_DIGITS = 18


def looks_like(text: str) -> bool:
    """Whether the text starts as a JSON object or list does."""
    return bool(_OPENING.match(text))


def unfenced(text: str) -> tuple[str, str] | None:
    """The JSON in a chat answer's code fences, on its original lines, and the prose around it."""
    code = ""
    position = 0
    for fence in _FENCE.finditer(text):
        if looks_like(fence["body"]):
            code += "\n" * text.count("\n", position, fence.start("body")) + fence["body"]
            position = fence.end("body")
    return (code, _FENCE.sub("", text).strip()) if code else None


def strip_jsonc(text: str) -> str:
    """Put spaces in place of comments, trailing commas and odd blanks. Positions are kept."""
    return _STRING_OR_EXTRA.sub(lambda match: match[1] or re.sub(".", " ", match[0]), text)


def parse(text: str) -> list[Any]:
    """Every top-level value in the text. Raises InputError with the line and the cause."""
    try:
        try:
            return _values(text)
        except json.JSONDecodeError:
            return _values(strip_jsonc(text))
    except json.JSONDecodeError as error:
        raise InputError(_explain(error)) from None
    except RecursionError:
        raise InputError(TOO_DEEP) from None


def stream_items(stream: IO[str], max_characters: int) -> Iterator[Any]:
    """Values one after another, up to the end of their list or to where the file is cut off."""
    buffer = ""
    position = 0
    while True:
        position = _next_value(buffer, position)
        if buffer.startswith(("]", "```"), position):
            return
        try:
            item, position = DECODER.raw_decode(buffer, position)
        except json.JSONDecodeError as error:
            buffer = _next_attempt(buffer[position:], error, stream, max_characters)
            position = 0
            if not buffer:
                return
        except (ValueError, RecursionError):
            raise InputError("has JSON that is nested too deeply, or too long a number") from None
        else:
            yield item


def repaired_object(text: str) -> dict[str, Any] | None:
    """A model's JSON object with its slips mended, such as unescaped quotes. None if it is cut off.

    Repairing is guessing, so it is not for people's files.
    """
    import json_repair

    # The library also closes whatever is left open. A field added before the last brace lands at
    # the top level only if that brace really ends the object.
    try:
        value = json_repair.loads(f'{text.removesuffix("}")}, "is_whole": true}}')
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) and value.pop("is_whole", None) is True else None


def last_object(output: str) -> dict[str, Any]:
    """The last JSON object that starts a line of a program's output. Empty if there is none."""
    for start in reversed(list(re.finditer(r"(?m)^\{", output))):
        with log.ignoring(ValueError, RecursionError, because="that line is not JSON"):
            return dict(DECODER.raw_decode(output, start.start())[0])
    return {}


def table(document: object, *keys: str) -> dict[str, Any]:
    """The mapping under these keys. It is empty if anything else is there."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = []
        for container in containers:
            level.extend(container.values() if isinstance(container, dict) else container)
    raise InputError(TOO_DEEP)


def _values(text: str) -> list[Any]:
    # Numbers that the store could not hold stay text.
    decoder = json.JSONDecoder(
        strict=False,
        object_pairs_hook=_object,
        parse_int=lambda digits: int(digits) if len(digits) <= _MAX_INTEGER_DIGITS else digits,
        parse_float=lambda digits: float(digits) if math.isfinite(float(digits)) else digits,
        parse_constant=lambda _: None,
    )
    values = []
    position = _next_value(text, 0)
    while position < len(text):
        value, end = decoder.raw_decode(text, position)
        check_nesting(value)
        values.append(value)
        position = _next_value(text, end)
    return values


def _next_value(text: str, position: int) -> int:
    match = _NEXT_VALUE.search(text, position)
    return match.start() if match else position


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise InputError(f'gives "{shorten(name, 40)}" twice, with different values')
    return fields


def _next_attempt(rest: str, error: json.JSONDecodeError, stream: IO[str], limit: int) -> str:
    """Text that did not parse, without its comments or with more read. Empty at the file's end."""
    if not _is_cut_off(error):
        stripped = strip_jsonc(rest)
        if stripped == rest:
            raise InputError(f"is not valid JSON ({error.msg.lower()})")
        return stripped
    if len(rest) > limit:
        raise InputError(f"has a message of more than {limit // 1024**2} MB")
    more = stream.read(max(_CHUNK_CHARACTERS, len(rest)))
    return rest + more if more else ""


def _is_cut_off(error: json.JSONDecodeError) -> bool:
    """Whether the text only ends too soon, rather than being wrong."""
    if error.msg.startswith("Unterminated"):
        return True
    return bool(_UNFINISHED_WORD.fullmatch(error.doc, error.pos))


def _explain(error: json.JSONDecodeError) -> str:
    if _is_cut_off(error):
        last_line = error.doc.rstrip().count("\n") + 1
        return f"ends at line {last_line}, before the JSON is complete"
    where = f"line {error.lineno}, column {error.colno}"
    if error.doc.startswith(("'", "“", "”", "‘"), error.pos):
        return f'{where}: JSON needs plain double quotes (")'
    if "escape" in error.msg:
        return rf"{where}: a backslash in JSON must be written as \\"
    return f"{where} is not valid JSON ({error.msg[0].lower()}{error.msg[1:]})"
