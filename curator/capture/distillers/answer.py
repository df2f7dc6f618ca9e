"""The shape of a model's answer, and how it is read."""

import re
from collections.abc import Container, Iterable, Iterator
from itertools import islice
from typing import Annotated, Any, TypeVar

from pydantic import Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue

from curator.base import log
from curator.base.errors import InputError
from curator.base.words import shorten
from curator.capture.distillers.distiller import DistillError, Finding
from curator.formats import loose_json
from curator.memory import kinds
from curator.memory.base import Model
from curator.memory.model import MAX_MEMORY_BYTES, Kind

Item = TypeVar("Item", bound=Model)

MAX_TEXT_CHARACTERS = MAX_MEMORY_BYTES // 4
_MAX_QUOTE_CHARACTERS = MAX_MEMORY_BYTES // 16
_MAX_PATH_CHARACTERS = 300
_MAX_FILES = 10
_MAX_PHRASES = 5
_MAX_PHRASE_CHARACTERS = 100
_MAX_BRACKETS_TRIED = 50
_MAX_WRAPPINGS = 4
# The first is ours. Agents' command-line clients put a model's answer under one of the others.
_ANSWER_KEYS = ("memories", "structured_output", "result", "response")
_ANSWER_START = re.compile(r"""\{\s*["']?memories["']?\s*:""")


class _ProposedMemory(Model):
    # Other names of kinds are read too, such as "rule".
    kind: Annotated[str, Field(json_schema_extra={"enum": [kind.value for kind in Kind]})] = "fact"
    text: str
    quote: str | None = None
    turn: int | None = None
    files: list[str] | None = None
    recall_when: list[str] | None = None
    replaces: str | None = None


class _StrictSchema(GenerateJsonSchema):
    """Asks for every field, although an answer that lacks some is still read."""

    def nullable_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def schema(item: type[Model]) -> dict[str, Any]:
    """The JSON Schema of an answer that lists such items, fit for structured output."""
    fields = item.model_json_schema(schema_generator=_StrictSchema)["properties"]
    return _closed_object({"memories": {"type": "array", "items": _closed_object(fields)}})


def _closed_object(fields: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": fields,
        "required": list(fields),
        "additionalProperties": False,
    }


SCHEMA = schema(_ProposedMemory)


def listed(answer: str) -> list[Any]:
    """An answer's list, which may be wrapped in prose, a code fence or an agent CLI's own JSON."""
    items = _list_in(answer)
    if items is None:
        raise DistillError('the answer was not JSON with a "memories" list')
    return items


def validated(items: list[Any], model: type[Item]) -> Iterator[Item]:
    """The items that fit the model."""
    for item in items:
        with log.ignoring(ValidationError, because="an item of a model's answer is malformed"):
            yield model.model_validate(item)


def findings(answer: str, known_ids: Container[str]) -> list[Finding]:
    items = listed(answer)
    usable = []
    for proposed in validated(items, _ProposedMemory):
        if proposed.text.strip() and len(proposed.text) <= MAX_TEXT_CHARACTERS:
            with log.ignoring(InputError, because="a model named an unknown kind"):
                usable.append(_finding(proposed, known_ids))
    if items and not usable:
        raise DistillError("none of the memories in the answer had a known kind and a text")
    return usable


def _finding(proposed: _ProposedMemory, known_ids: Container[str]) -> Finding:
    kind = kinds.kind_named(proposed.kind)
    files = [path for path in proposed.files or () if len(path) < _MAX_PATH_CHARACTERS]
    phrases = [shorten(phrase, _MAX_PHRASE_CHARACTERS) for phrase in proposed.recall_when or ()]
    return Finding(
        kind=kind,
        text=proposed.text,
        quote=(proposed.quote or "")[:_MAX_QUOTE_CHARACTERS],
        turn=proposed.turn,
        files=files[:_MAX_FILES],
        recall_when=phrases[:_MAX_PHRASES],
        replaces=proposed.replaces if proposed.replaces in known_ids else None,
        weight=float(kind in (Kind.DIRECTIVE, Kind.DECISION)),
    )


def _list_in(value: Any, depth: int = 0) -> list[Any] | None:
    """The list of objects in a value, looking inside wrappers and inside text."""
    if isinstance(value, list):
        return value if all(isinstance(item, dict) for item in value) else None
    candidates: Iterable[Any]
    if isinstance(value, dict):
        candidates = [value.get(key) for key in _ANSWER_KEYS]
    elif isinstance(value, str) and depth < _MAX_WRAPPINGS:
        candidates = _json_in(value)
        depth += 1
    else:
        return None
    for candidate in candidates:
        items = _list_in(candidate, depth)
        if items is not None:
            return items
    return None


def _json_in(text: str) -> Iterator[Any]:
    """The valid objects and lists in a text, and then what a faulty answer can be repaired to."""
    for bracket in islice(re.finditer(r"[\[{]", text), _MAX_BRACKETS_TRIED):
        # A list after an opening brace is a piece of a broken answer, not a whole one.
        if bracket[0] == "{" or "{" not in text[: bracket.start()]:
            with log.ignoring(ValueError, RecursionError, because="a bracket opens no valid JSON"):
                yield loose_json.DECODER.raw_decode(text, bracket.start())[0]
    if start := _ANSWER_START.search(text):
        yield loose_json.repaired_object(text[start.start() : text.rfind("}") + 1])
