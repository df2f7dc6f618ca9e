"""Reads JSON as people and models write it: with comments, trailing commas, or a line each."""

import json
import math
import re
from typing import Any

from curator.base.errors import InputError
from curator.base.words import shorten
from curator.formats.loose_json import COMMENT, is_cut_off, strip_jsonc

MAX_NESTING = 64
TOO_DEEP = f"is nested more than {MAX_NESTING} levels deep"

_BETWEEN_VALUES = re.compile(r"[\s,]*")
_FENCE = re.compile(
    r"^ {0,3}(?P<mark>```+|~~~+) *(?:json\w*|ndjson)? *\n(?P<body>.*?)(?:^ {0,3}(?P=mark) *$|\Z)",
    re.MULTILINE | re.DOTALL | re.IGNORECASE,
)
_OPENING = re.compile(rf"(?:\s|{COMMENT})*+(?:\{{\s*(?:[\"'}}/“]|\w+:|\Z)|\[\s*(?:[{{\[\"\]/]|\Z))")


def looks_like(text: str) -> bool:
    return bool(_OPENING.match(text))


def unfenced(text: str) -> tuple[str, str] | None:
    """The JSON in a chat answer's code fences, on its original lines, and the prose around it."""
    fences = [found for found in _FENCE.finditer(text) if looks_like(found["body"])]
    if not fences:
        return None
    code: list[str] = []
    done = 0
    for fence in fences:
        code += "\n" * text.count("\n", done, fence.start("body")), fence["body"]
        done = fence.end("body")
    return "".join(code), _FENCE.sub("", text).strip()


def parse(text: str) -> list[Any]:
    """Every top-level value in the text."""
    try:
        return _values(text)
    except json.JSONDecodeError:
        pass
    text = strip_jsonc(text)
    try:
        return _values(text)
    except json.JSONDecodeError as error:
        raise InputError(_explain(error)) from None


def _values(text: str) -> list[Any]:
    decoder = json.JSONDecoder(
        strict=False,
        object_pairs_hook=_object,
        parse_int=lambda digits: int(digits) if len(digits) < 19 else digits,
        parse_float=lambda digits: float(digits) if math.isfinite(float(digits)) else digits,
        parse_constant=lambda _: None,
    )
    values, position = [], 0
    while (gap := _BETWEEN_VALUES.match(text, position)) and gap.end() < len(text):
        try:
            value, position = decoder.raw_decode(text, gap.end())
        except RecursionError:
            raise InputError(TOO_DEEP) from None
        check_nesting(value)
        values.append(value)
    return values


def check_nesting(value: object) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = [
            x for item in containers for x in (item.values() if isinstance(item, dict) else item)
        ]
    raise InputError(TOO_DEEP)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for name, value in pairs:
        if fields.setdefault(name, value) != value:
            raise InputError(f'gives "{shorten(name, 40)}" twice, with different values')
    return fields


def _explain(error: json.JSONDecodeError) -> str:
    text, rest = error.doc, error.doc[error.pos :]
    if is_cut_off(error):
        last_line = text.rstrip().count("\n") + 1
        return f"ends at line {last_line}, before the JSON is complete"
    where = f"line {error.lineno}, column {error.colno}"
    if rest.startswith(("'", "“", "”", "‘")):
        return f'{where}: JSON needs plain double quotes (")'
    if "escape" in error.msg:
        return rf"{where}: a backslash in JSON must be written as \\"
    return f"{where} is not valid JSON ({error.msg[0].lower()}{error.msg[1:]})"
