"""Finds memories: by id, or by a filter."""

import re
from collections.abc import Callable, Iterator
from datetime import datetime
from functools import partial

from curator.base.errors import InputError, RefusedError
from curator.base.words import either, shorten
from curator.memory import dates, kinds, lifecycle
from curator.memory.model import Flag, Kind, Memory, Scope, Status
from curator.memory.text import wording
from curator.store.snapshot import Snapshot

Predicate = Callable[[Memory], bool]

_TERM = re.compile(
    r'(?:(?P<name>kind|tag|file|from|is|older):)?(?:"(?P<quoted>[^"]*)"?|(?P<bare>\S*))'
)


def by_id(snapshot: Snapshot, prefix: str) -> Memory:
    if memory := snapshot.memories.get(prefix):
        return memory
    found = [key for key in snapshot.memories if prefix and key.startswith(prefix.lower())]
    if len(found) == 1:
        return snapshot.memories[found[0]]
    if not found:
        raise RefusedError(f'No memory has an id that starts with "{shorten(prefix, 20)}".')
    if len(found) > 3:
        found = [*found[:3], "more"]
    raise RefusedError(f'"{prefix}" could be {either(found)}. Give more of the id.')


def parse_filter(
    text: str, snapshot: Snapshot, now: datetime, has_conflict: Predicate
) -> Predicate:
    """Words, and `kind:` `tag:` `file:` `from:` `is:` `older:` terms, all of which must hold.

    A term that is still being typed matches whatever it could become.
    """
    words: list[str] = []
    predicates: list[Predicate] = []
    for name, value in _terms(text):
        if name:
            predicates.append(_parse_term(name, value, now, has_conflict))
        else:
            words.append(value)

    def has_words(memory: Memory) -> bool:
        place = snapshot.place_name(memory.place)
        searched = " ".join((memory.text, *memory.files, *memory.tags, place)).casefold()
        return all(
            word in searched or (len(word) > 3 and memory.id.startswith(word)) for word in words
        )

    if words:
        predicates.append(has_words)
    return lambda memory: all(predicate(memory) for predicate in predicates)


def asks_for_conflicts(text: str) -> bool:
    """Whether memories must be compared with their neighbours before this filter can be used."""
    return any(name == "is" and "conflict".startswith(value) for name, value in _terms(text))


def _terms(text: str) -> Iterator[tuple[str | None, str]]:
    """Each term's name, or None for plain words, and its value."""
    for term in _TERM.finditer(text):
        if value := wording(term["quoted"] or term["bare"] or ""):
            yield term["name"], value


def _parse_term(name: str, value: str, now: datetime, has_conflict: Predicate) -> Predicate:
    if name == "kind":
        wanted = _kinds_starting_with(value) or {kinds.kind_named(value)}
        return lambda memory: memory.kind in wanted
    if name == "tag":
        return lambda memory: any(tag.casefold().startswith(value) for tag in memory.tags)
    if name == "file":
        return lambda memory: any(value in file.casefold() for file in memory.files)
    if name == "from":
        return partial(_is_from, value.replace("\\", "/").removeprefix("./"))
    if name == "older":
        limit = now - dates.parse_span(value)
        return lambda memory: memory.as_of <= limit
    states = _state_predicates(now) | {"conflict": has_conflict}
    chosen = [predicate for state, predicate in states.items() if state.startswith(value)]
    if not chosen:
        raise InputError(f"is: takes {either(states)}")
    return lambda memory: any(predicate(memory) for predicate in chosen)


def _is_from(part_of_path: str, memory: Memory) -> bool:
    """Whether any file that has brought the memory in has this in its path."""
    paths = [source.origin for source in memory.sources if source.origin]
    if memory.original:
        paths.append(memory.original.path)
    return any(part_of_path in wording(path).replace("\\", "/") for path in paths)


def _kinds_starting_with(prefix: str) -> set[Kind]:
    return {
        kind
        for kind, short_name in kinds.SHORT_NAMES.items()
        if kind.startswith(prefix) or short_name.startswith(prefix)
    }


def _state_predicates(now: datetime) -> dict[str, Predicate]:
    """What may follow `is:`."""
    return {
        "flagged": lambda memory: bool(lifecycle.flags_of(memory, now)),
        "stale": lambda memory: bool(lifecycle.stale_reasons(memory, now)),
        "doubted": lambda memory: bool(memory.doubts or lifecycle.cautions(memory)),
        "pinned": lambda memory: memory.pinned,
        "global": lambda memory: memory.scope is Scope.GLOBAL,
        "unassigned": lambda memory: memory.scope is Scope.UNASSIGNED,
        "rejected": lambda memory: memory.status is Status.REJECTED,
        "expired": lambda memory: memory.status is Status.EXPIRED,
        "secret": lambda memory: Flag.SECRET in memory.flags,
        "override": lambda memory: Flag.OVERRIDE in memory.flags,
    }
