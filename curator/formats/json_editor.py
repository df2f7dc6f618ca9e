"""Edits a JSON document in place, so that its comments, order and layout stay as they were.

Removing what was added gives back the same text.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from curator.base.errors import InputError
from curator.formats.loose_json import COMMENT, DECODER, strip_jsonc

Keys = Sequence[str | int]

_BLANK = re.compile(r"[ \t\r\n]*")
_TO_COMMA = re.compile(rf"(?:\s|{COMMENT})*+,")
_REST_OF_LINE = re.compile(r"[ \t]*(?://[^\n]*?(?=\r?\n|\Z)|/\*[^\r\n]*?\*/(?=[ \t]*[\r\n]))")


class _Child(NamedTuple):
    key: str | int
    start: int
    value: int
    end: int


class JsonEditor:
    def __init__(self, text: str) -> None:
        """Raises InputError unless the text is blank or one object."""
        self.text = text if strip_jsonc(text).strip() else f"{text.rstrip()}\n{{}}\n".lstrip()
        try:
            root = DECODER.decode(strip_jsonc(self.text))
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
        except RecursionError:
            raise InputError("it is nested too deeply") from None
        if not isinstance(root, dict):
            raise InputError("it is not a JSON object")
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'\n([ \t]+)"', text)
        self._step = indented[1] if indented else "  "

    def get(self, *keys: str | int) -> Any:
        """The value at some keys, or None."""
        value = DECODER.decode(strip_jsonc(self.text))
        for key in keys:
            is_there = (
                key in value
                if isinstance(value, dict)
                else isinstance(value, list) and key in range(len(value))
            )
            value = value[key] if is_there else None
        return value

    def has_comments(self, keys: Keys) -> bool:
        """Whether an empty object or list is not quite empty."""
        opening, _, closing = self._container(keys)
        return bool(self.text[opening + 1 : closing].strip())

    def put(self, keys: Keys, value: object) -> None:
        """Set a value, making the objects above it. An index past a list's end appends."""
        *above, key = keys
        holder = self.get(*above)
        if holder is None:
            self.put(above, [value] if isinstance(key, int) else {key: value})
        elif not isinstance(holder, list if isinstance(key, int) else dict):
            shape = "a list" if isinstance(key, int) else "an object"
            raise InputError(f"{'.'.join(map(str, above))} should be {shape}")
        elif known := self._child(keys):
            self._splice(known.value, known.end, self._written(value, self._indent(known.start)))
        else:
            self._append(above, key, value)

    def remove(self, keys: Keys) -> None:
        opening, children, _ = self._container(keys[:-1])
        if (gone := self._child(keys)) is None:
            return
        comma = _TO_COMMA.match(self.text, gone.end)
        if comma:
            self._splice(comma.end() - 1, comma.end(), "")
        before = self.text[: gone.start].rstrip()
        # What follows on the item's line must not end up inside a comment.
        is_followed = not self.text[gone.end :].lstrip(" \t").startswith(("\r", "\n"))
        follows_comment = strip_jsonc(self.text)[len(before) - 1].isspace()
        keeps_break = is_followed and follows_comment and "//" in before.rpartition("\n")[2]
        self._splice(gone.start if keeps_break else len(before), gone.end, "")
        at = children.index(gone)
        if not comma and at and (own := _TO_COMMA.match(self.text, children[at - 1].end)):
            self._splice(own.end() - 1, own.end(), "")
        _, children, closing = self._container(keys[:-1])
        if not self.text[opening + 1 : closing].strip():
            self._splice(opening + 1, closing, "")

    def _append(self, above: Keys, key: str | int, value: object) -> None:
        opening, children, closing = self._container(above)
        outer = self._indent(opening)
        is_inline = bool(children) and "\n" not in self.text[opening : children[0].start]
        indent = self._indent(children[0].start) if children else outer + self._step
        label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
        if is_inline:
            item = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            item = f"{self._newline}{indent}{label}{self._written(value, indent)}"
        if not children:
            is_bare = not self.text[opening + 1 : closing].strip()
            end = opening + 1 + len(self.text[opening + 1 : closing].rstrip())
            self._splice(
                end, closing if is_bare else end, item + (self._newline + outer if is_bare else "")
            )
            return
        last = children[-1].end
        comma = _TO_COMMA.match(self.text, last)
        end = comma.end() if comma else last
        if not is_inline and (remark := _REST_OF_LINE.match(self.text, end)):
            end = remark.end()  # A comment stays with the line that it is about.
        self._splice(end, end, item + ("," if comma else ""))
        self._splice(last, last, "" if comma else ",")

    def _child(self, keys: Keys) -> _Child | None:
        _, children, _ = self._container(keys[:-1])
        return next((child for child in reversed(children) if child.key == keys[-1]), None)

    def _container(self, keys: Keys) -> tuple[int, list[_Child], int]:
        """Where an object or a list opens, what it holds, and where it closes."""
        strict = strip_jsonc(self.text)
        own = self._child(keys) if keys else None
        opening = own.value if own else _skip(strict, 0)
        children: list[_Child] = []
        at = _skip(strict, opening + 1)
        while strict[at] not in "]}":
            start, key = at, len(children)
            if strict[opening] == "{":
                key, at = DECODER.raw_decode(strict, at)
                at = _skip(strict, _skip(strict, at) + 1)
            _, end = DECODER.raw_decode(strict, at)
            children.append(_Child(key, start, at, end))
            at = _skip(strict, end)
            at = _skip(strict, at + 1) if strict[at] == "," else at
        return opening, children, at

    def _indent(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _written(self, value: object, indent: str) -> str:
        text = json.dumps(value, indent=self._step, ensure_ascii=False)
        return text.replace("\n", self._newline + indent)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _skip(text: str, at: int) -> int:
    blank = _BLANK.match(text, at)
    return blank.end() if blank else at
