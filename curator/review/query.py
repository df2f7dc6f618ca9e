"""Finds memories: by id, or by a filter."""

import re
from collections.abc import Callable
from datetime import datetime

from curator.base.errors import InputError, RefusedError
from curator.base.words import either, shorten
from curator.memory import dates, kinds, lifecycle
from curator.memory.model import Flag, Memory, Scope, Status, wording
from curator.store.snapshot import Snapshot

Test = Callable[[Memory], bool]

_TERM = re.compile(r'(?:(?P<name>kind|tag|file|is|older):)?(?:"(?P<quoted>[^"]*)"?|(?P<bare>\S*))')


def by_id(snapshot: Snapshot, prefix: str) -> Memory:
    if memory := snapshot.memories.get(prefix):
        return memory
    found = [key for key in snapshot.memories if prefix and key.startswith(prefix.lower())]
    if len(found) == 1:
        return snapshot.memories[found[0]]
    if not found:
        raise RefusedError(f'No memory has an id that starts with "{shorten(prefix, 20)}".')
    options = either([*found[:3], *(["more"] if len(found) > 3 else [])])
    raise RefusedError(f'"{prefix}" could be {options}. Give more of the id.')


def parse_filter(text: str, snapshot: Snapshot, now: datetime) -> Test:
    """Words, and `kind:` `tag:` `file:` `is:` `older:` terms, all of which must hold.

    A term that is still being typed matches whatever it could become.
    """
    terms = [(t["name"], wording(t["quoted"] or t["bare"] or "")) for t in _TERM.finditer(text)]
    words = [value for name, value in terms if value and not name]
    tests = [_term(name, value, now) for name, value in terms if value and name]

    def has_words(memory: Memory) -> bool:
        place = snapshot.place_name(memory.place)
        searched = " ".join((memory.text, *memory.files, *memory.tags, place)).casefold()
        return all(
            word in searched or (len(word) > 3 and memory.id.startswith(word)) for word in words
        )

    tests += [has_words] if words else []
    return lambda memory: all(test(memory) for test in tests)


def _term(name: str, value: str, now: datetime) -> Test:
    if name == "kind":
        names = kinds.SHORT_NAMES.items()
        wanted = {
            kind for kind, short in names if kind.startswith(value) or short.startswith(value)
        }
        wanted = wanted or {kinds.kind_named(value)}
        return lambda memory: memory.kind in wanted
    if name == "tag":
        return lambda memory: any(tag.casefold().startswith(value) for tag in memory.tags)
    if name == "file":
        return lambda memory: any(value in file.casefold() for file in memory.files)
    if name == "older":
        limit = now - dates.parse_span(value)
        return lambda memory: memory.as_of <= limit
    states = _states(now)
    if not (chosen := [test for state, test in states.items() if state.startswith(value)]):
        raise InputError(f"is: takes {either(states)}")
    return lambda memory: any(test(memory) for test in chosen)


def _states(now: datetime) -> dict[str, Test]:
    def has(field: str, value: object) -> Test:
        return lambda memory: getattr(memory, field) == value

    def carries(flag: Flag) -> Test:
        return lambda memory: flag in lifecycle.flags_of(memory, now)

    return {
        "flagged": lambda memory: bool(lifecycle.flags_of(memory, now)),
        "stale": lambda memory: bool(lifecycle.stale_reasons(memory, now)),
        "doubted": lambda memory: bool(memory.doubts),
        "pinned": has("pinned", True),
        **{scope.value: has("scope", scope) for scope in (Scope.GLOBAL, Scope.UNASSIGNED)},
        **{status.value: has("status", status) for status in (Status.REJECTED, Status.EXPIRED)},
        **{flag.value: carries(flag) for flag in (Flag.SECRET, Flag.OVERRIDE)},
    }
