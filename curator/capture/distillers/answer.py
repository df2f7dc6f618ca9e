"""The shape of a model's answer, and how it is read."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from pydantic import ValidationError

from curator.base.errors import InputError
from curator.base.words import shorten
from curator.capture.distillers.distiller import DistillError, Finding
from curator.memory import kinds
from curator.memory.base import Model
from curator.memory.model import MAX_MEMORY_BYTES, Kind, Memory

_TEXT, _TEXTS = {"type": "string"}, {"type": "array", "items": {"type": "string"}}
_FIELDS = {
    "kind": {"type": "string", "enum": [kind.value for kind in Kind]},
    "text": _TEXT,
    "quote": _TEXT,
    "turn": {"type": "integer"},
    "files": _TEXTS,
    "recall_when": _TEXTS,
    "replaces": _TEXT,
}


def _object(fields: dict[str, Any]) -> dict[str, Any]:
    strict = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **strict}


def schema(fields: dict[str, Any]) -> dict[str, Any]:
    """An answer that lists objects with these fields."""
    return _object({"memories": {"type": "array", "items": _object(fields)}})


SCHEMA = schema(_FIELDS)


class _Answered(Model):
    kind: str = "fact"
    text: str
    quote: str | None = None
    turn: int | None = None
    files: list[str] | None = None
    recall_when: list[str] | None = None
    replaces: str | None = None


def listed(answer: str) -> list[Any]:
    """An answer's list, which may be wrapped in prose, a code fence or an agent CLI's own JSON."""
    if (items := _memories_in(answer)) is None:
        raise DistillError('the answer was not JSON with a "memories" list')
    return items


def findings(answer: str, known: Sequence[Memory]) -> list[Finding]:
    items, ids = listed(answer), {memory.id for memory in known}
    found = [finding for item in items if (finding := _finding(item, ids))]
    if items and not found:
        raise DistillError("none of the memories in the answer had a known kind and a text")
    return found


def _finding(item: object, known_ids: set[str]) -> Finding | None:
    try:
        answered = _Answered.model_validate(item)
        kind = kinds.kind_named(answered.kind)
    except (ValidationError, InputError):
        return None
    if not answered.text.strip() or len(answered.text) > MAX_MEMORY_BYTES // 4:
        return None
    return Finding(
        kind=kind,
        text=answered.text,
        quote=(answered.quote or "")[: MAX_MEMORY_BYTES // 16],
        turn=answered.turn,
        files=[path for path in answered.files or () if len(path) < 300][:10],
        recall_when=[shorten(phrase, 100) for phrase in (answered.recall_when or ())[:5]],
        replaces=answered.replaces if answered.replaces in known_ids else None,
        weight=float(kind in (Kind.DIRECTIVE, Kind.DECISION)),
    )


def _memories_in(value: Any, depth: int = 0) -> list[Any] | None:
    if isinstance(value, str) and depth < 4:
        for opening in islice(re.finditer(r"[\[{]", value), 50):
            with suppress(ValueError, RecursionError):
                parsed = json.JSONDecoder(strict=False).raw_decode(value, opening.start())[0]
                # A bare list counts only as the whole answer, not as a piece of a broken one.
                is_whole = isinstance(parsed, dict) or "{" not in value[: opening.start()]
                if is_whole and (items := _memories_in(parsed, depth + 1)) is not None:
                    return items
    if isinstance(value, dict):
        inner = (value.get(key) for key in ("memories", "structured_output", "result", "response"))
        return next((found for v in inner if (found := _memories_in(v, depth)) is not None), None)
    return value if isinstance(value, list) and all(isinstance(v, dict) for v in value) else None
