"""Reaches every piece of outside text in a memory, so that no field escapes the guard."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from curator.memory.model import Memory

TextRewriter = Callable[[str], str]

_TEXT_FIELDS = ("text", "files", "tags", "recall_when", "commands", "branch", "commit", "observed")
_NESTED_FIELDS = ("source", "other_sources", "concerns", "overruled", "original")
_NON_TEXT_KEYS = ("date", "cause")


def rewritten(memory: Memory, rewrite: TextRewriter) -> Memory:
    """The memory with all its text rewritten. The same object if nothing changes."""
    fields = memory.model_dump(mode="json")
    changed = rewritten_fields(fields, rewrite)
    return memory if changed == fields else Memory.model_validate(changed)


def rewritten_fields(fields: Mapping[str, Any], rewrite: TextRewriter) -> dict[str, Any]:
    """Rewrite the text in some of a memory's fields, in the JSON form that history keeps."""

    def rewrite_values(value: Any) -> Any:
        if isinstance(value, list):
            return [rewrite_values(item) for item in value]
        if isinstance(value, dict):
            return {
                key: item if key in _NON_TEXT_KEYS else rewrite_values(item)
                for key, item in value.items()
            }
        return rewrite(value) if isinstance(value, str) else value

    changed = dict(fields)
    for name in fields.keys() & {*_TEXT_FIELDS, *_NESTED_FIELDS}:
        changed[name] = rewrite_values(fields[name])
    if "extra" in fields:
        changed["extra"] = rewritten_json(fields["extra"], rewrite)
    return changed


def rewritten_json(value: Any, rewrite: TextRewriter) -> Any:
    """Rewrite the text in JSON of any shape, its keys and numbers included."""
    if isinstance(value, dict):
        return {rewrite(k): rewritten_json(item, rewrite) for k, item in value.items()}
    if isinstance(value, list):
        return [rewritten_json(item, rewrite) for item in value]
    if value is None or isinstance(value, bool):
        return value
    text = rewrite(str(value))
    return value if text == str(value) else text


def texts(memory: Memory) -> list[str]:
    """Everything that `rewritten` reaches."""
    pieces: list[object] = [memory.text, *memory.files, *memory.tags, *memory.recall_when]
    pieces += *memory.commands, memory.branch, memory.commit, memory.observed
    if memory.original:
        pieces += *vars(memory.original).values(), *memory.original.headings
    for concern in (*memory.concerns, *memory.overruled):
        pieces += concern.sentence, concern.subject, concern.commit, concern.moved_to
    for source in memory.sources:
        pieces += vars(source).values()
    return [*(piece for piece in pieces if isinstance(piece, str)), *_json_texts(memory.extra)]


def all_text(memory: Memory) -> str:
    """All of `texts` in one string, for searching."""
    return "\0".join(texts(memory))


def _json_texts(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _json_texts(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
