"""Reaches every piece of outside text in a memory, so that no field escapes the guard."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from curator.memory.model import Memory

Rewrite = Callable[[str], str]

_PLAIN = ("text", "files", "tags", "recall_when", "branch", "commit", "observed")
_NOT_TEXT = ("date", "cause")


def rewritten(memory: Memory, rewrite: Rewrite) -> Memory:
    """The memory with all its text rewritten. The same object if nothing changes."""
    fields = memory.model_dump(mode="json")
    changed = rewritten_fields(fields, rewrite)
    return memory if changed == fields else Memory.model_validate(changed)


def rewritten_fields(fields: Mapping[str, Any], rewrite: Rewrite) -> dict[str, Any]:
    """The same for some of a memory's fields in their JSON form, as history keeps them."""

    def plain(value: Any) -> Any:
        if isinstance(value, list):
            return [plain(item) for item in value]
        if isinstance(value, dict):
            return {key: item if key in _NOT_TEXT else plain(item) for key, item in value.items()}
        return rewrite(value) if isinstance(value, str) else value

    changed = dict(fields)
    for name in fields.keys() & {*_PLAIN, "source", "other_sources", "concerns", "original"}:
        changed[name] = plain(fields[name])
    if "extra" in fields:
        changed["extra"] = rewritten_json(fields["extra"], rewrite)
    return changed


def rewritten_json(value: Any, rewrite: Rewrite) -> Any:
    """The same for JSON of any shape, its keys and numbers included."""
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
    pieces += memory.branch, memory.commit, memory.observed
    pieces += vars(memory.original).values() if memory.original else ()
    for concern in memory.concerns:
        pieces += concern.sentence, concern.subject, concern.commit, concern.moved_to
    for source in (memory.source, *memory.other_sources):
        pieces += vars(source).values()
    return [*(piece for piece in pieces if isinstance(piece, str)), *_leaves(memory.extra)]


def all_text(memory: Memory) -> str:
    """The same in one string, for searching."""
    return "\0".join(texts(memory))


def _leaves(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _leaves(item)
    elif value is not None and not isinstance(value, bool):
        yield str(value)
