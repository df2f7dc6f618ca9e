"""Takes typed values out of an object whose keys may be spelled in any style."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from curator.base.errors import InputError
from curator.memory.text import distinct, keyword, normalise, split_list

T = TypeVar("T")

_BULLET = re.compile(r"^(?:[-*•]|\d{1,3}[.)]) +", re.MULTILINE)


class Fields:
    """Each field can be taken once. `rest` gives the others, so that none is dropped."""

    def __init__(self, record: Mapping[str, Any]) -> None:
        self._untaken = dict(record)
        self._spellings: dict[str, list[str]] = {}
        for name in record:
            self._spellings.setdefault(keyword(name), []).append(name)

    def has(self, *names: str) -> bool:
        return any(keyword(name) in self._spellings for name in names)

    def text(self, *names: str) -> str | None:
        return self._take(names, _text) or None

    def word(self, *names: str) -> str | None:
        """Text on one line."""
        return self._take(names, lambda value: " ".join(_text(value).split())) or None

    def parsed(self, parse: Callable[[str], T], *names: str) -> T | None:
        return self._take(names, lambda value: parse(_text(value)) if _text(value) else None)

    def words(self, *names: str) -> tuple[str, ...]:
        """A list of short items, which one string may give with commas."""
        return self._take(names, lambda value: distinct(_items(value, split_list))) or ()

    def sentences(self, *names: str) -> list[str]:
        """A list of longer items, which one string may give as a bulleted list."""
        return self._take(names, lambda value: _items(value, _split_bullets)) or []

    def values(self, *names: str) -> list[Any]:
        """A list whose items may be objects."""
        return self._take(names, _as_list) or []

    def nested(self, name: str) -> "Fields":
        """The fields of an object under `name`. Anything else there is left alone."""
        for spelling in self._spellings.get(keyword(name), ()):
            if isinstance(self._untaken.get(spelling), dict):
                return Fields(self._untaken.pop(spelling))
        return Fields({})

    def rest(self) -> dict[str, Any]:
        return {normalise(name): _normalised(value) for name, value in self._untaken.items()}

    def _take(self, names: tuple[str, ...], convert: Callable[[Any], T]) -> T | None:
        """The first of the named fields that is not empty, converted."""
        for name in names:
            for spelling in self._spellings.get(keyword(name), ()):
                value = self._untaken.pop(spelling, None)
                if value in (None, "", []):
                    continue
                try:
                    return convert(value)
                except InputError as error:
                    raise InputError(f"{spelling}: {error}") from None
        return None


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(_text(item) for item in value if item is not None)
    if isinstance(value, dict | bool):
        raise InputError(f"should be text, not {'an object' if isinstance(value, dict) else value}")
    return normalise(str(value))


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, str):
        return list(_split_bullets(normalise(value)))
    if isinstance(value, list):
        return [item for item in value if item is not None]
    return [value]


def _items(value: Any, split: Callable[[str], tuple[str, ...]]) -> list[str]:
    if not isinstance(value, list):
        return list(split(_text(value)))
    texts = [_item_text(item) for item in value if item is not None]
    return [text for text in texts if text]


def _item_text(value: Any) -> str:
    if isinstance(value, dict):  # Models like to give `{"step": …, "why": …}` for a list of text.
        parts = [_item_text(part) for part in value.values() if part is not None]
        return "; ".join(filter(None, parts))
    return _text(value)


def _split_bullets(text: str) -> tuple[str, ...]:
    return distinct(_BULLET.split(text) if _BULLET.match(text) else [text])


def _normalised(value: Any) -> Any:
    if isinstance(value, dict):
        return {normalise(name): _normalised(item) for name, item in value.items()}
    if isinstance(value, list):
        return [_normalised(item) for item in value]
    return normalise(value) if isinstance(value, str) else value
