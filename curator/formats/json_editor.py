"""Edits a JSON document in place, so that its comments, order and layout stay as they were.

Removing what was added gives back the same text.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from curator.base.errors import InputError
from curator.formats.loose_json import COMMENT, DECODER, strip_jsonc
from curator.memory.text import newline_of

Keys = Sequence[str | int]

_BLANK = re.compile(r"[ \t\r\n]*")
_TO_COMMA = re.compile(rf"(?:\s|{COMMENT})*+,")
_REST_OF_LINE = re.compile(r"[ \t]*(?://[^\n]*?(?=\r?\n|\Z)|/\*[^\r\n]*?\*/(?=[ \t]*[\r\n]))")


class _Child(NamedTuple):
    """A field of an object or an item of a list, and its place in the text."""

    key: str | int
    start: int
    value_start: int
    end: int


class JsonEditor:
    def __init__(self, text: str) -> None:
        """Raises InputError unless the text is blank or one object."""
        self.text = text
        if not strip_jsonc(text).strip():  # It is empty, or has only comments.
            self.text = f"{text.rstrip()}\n{{}}\n".lstrip()
        try:
            root = DECODER.decode(strip_jsonc(self.text))
        except json.JSONDecodeError as error:
            raise InputError(f"line {error.lineno} is not valid JSON ({error.msg})") from None
        except RecursionError:
            raise InputError("it is nested too deeply") from None
        if not isinstance(root, dict):
            raise InputError("it is not a JSON object")
        self._newline = newline_of(text)
        indented = re.search(r'\n([ \t]+)"', text)
        self._indent_step = indented[1] if indented else "  "

    def get(self, *keys: str | int) -> Any:
        """The value under these keys, or None."""
        value = DECODER.decode(strip_jsonc(self.text))
        for key in keys:
            if isinstance(value, dict):
                value = value.get(key)
            elif isinstance(value, list) and key in range(len(value)):
                value = value[int(key)]
            else:
                return None
        return value

    def has_comments(self, keys: Keys) -> bool:
        """Whether an object or list that has no items holds comments."""
        opening, _, closing = self._container(keys)
        return bool(self.text[opening + 1 : closing].strip())

    def put(self, keys: Keys, value: object) -> None:
        """Set a value, making the objects above it. An index past a list's end appends."""
        *parent_keys, key = keys
        parent = self.get(*parent_keys)
        if parent is None:
            self.put(parent_keys, [value] if isinstance(key, int) else {key: value})
        elif not isinstance(parent, list if isinstance(key, int) else dict):
            shape = "a list" if isinstance(key, int) else "an object"
            raise InputError(f"{'.'.join(map(str, parent_keys))} should be {shape}")
        elif existing := self._child(keys):
            text = self._serialise(value, self._indent(existing.start))
            self._splice(existing.value_start, existing.end, text)
        else:
            self._append(parent_keys, key, value)

    def remove(self, keys: Keys) -> None:
        opening, children, _ = self._container(keys[:-1])
        child = self._child(keys)
        if child is None:
            return
        comma = _TO_COMMA.match(self.text, child.end)
        if comma:
            self._splice(comma.end() - 1, comma.end(), "")
        before = self.text[: child.start].rstrip()
        # What follows on the item's line must not end up inside a comment.
        is_followed = not self.text[child.end :].lstrip(" \t").startswith(("\r", "\n"))
        follows_comment = strip_jsonc(self.text)[len(before) - 1].isspace()
        keeps_break = is_followed and follows_comment and "//" in before.rpartition("\n")[2]
        self._splice(child.start if keeps_break else len(before), child.end, "")
        if not comma and len(children) > 1:  # It was the last, so the comma before it goes.
            comma = _TO_COMMA.match(self.text, children[-2].end)
            if comma:
                self._splice(comma.end() - 1, comma.end(), "")
        _, _, closing = self._container(keys[:-1])
        if not self.text[opening + 1 : closing].strip():
            self._splice(opening + 1, closing, "")

    def _append(self, parent_keys: Keys, key: str | int, value: object) -> None:
        opening, children, closing = self._container(parent_keys)
        outer = self._indent(opening)
        is_inline = bool(children) and "\n" not in self.text[opening : children[0].start]
        indent = self._indent(children[0].start) if children else outer + self._indent_step
        label = "" if isinstance(key, int) else f"{json.dumps(key)}: "
        if is_inline:
            item = f" {label}{json.dumps(value, ensure_ascii=False)}"
        else:
            item = f"{self._newline}{indent}{label}{self._serialise(value, indent)}"
        if not children:
            comments = self.text[opening + 1 : closing].rstrip()
            end = opening + 1 + len(comments)
            if comments:
                self._splice(end, end, item)
            else:
                self._splice(end, closing, item + self._newline + outer)
            return
        last = children[-1].end
        comma = _TO_COMMA.match(self.text, last)
        end = comma.end() if comma else last
        if not is_inline and (comment := _REST_OF_LINE.match(self.text, end)):
            end = comment.end()  # A comment stays with the line that it is about.
        if comma:  # The file uses trailing commas.
            self._splice(end, end, f"{item},")
        else:
            self._splice(end, end, item)
            self._splice(last, last, ",")

    def _child(self, keys: Keys) -> _Child | None:
        _, children, _ = self._container(keys[:-1])
        return next((child for child in reversed(children) if child.key == keys[-1]), None)

    def _container(self, keys: Keys) -> tuple[int, list[_Child], int]:
        """Where an object or a list opens, what it holds, and where it closes."""
        strict = strip_jsonc(self.text)
        own = self._child(keys) if keys else None
        opening = own.value_start if own else _skip_blanks(strict, 0)
        children: list[_Child] = []
        position = _skip_blanks(strict, opening + 1)
        while strict[position] not in "]}":
            start = position
            key = len(children)
            if strict[opening] == "{":
                key, position = DECODER.raw_decode(strict, position)
                position = _skip_blanks(strict, _skip_blanks(strict, position) + 1)
            _, end = DECODER.raw_decode(strict, position)
            children.append(_Child(key, start, position, end))
            position = _skip_blanks(strict, end)
            if strict[position] == ",":
                position = _skip_blanks(strict, position + 1)
        return opening, children, position

    def _indent(self, position: int) -> str:
        line = self.text[self.text.rfind("\n", 0, position) + 1 : position]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _serialise(self, value: object, indent: str) -> str:
        text = json.dumps(value, indent=self._indent_step, ensure_ascii=False)
        return text.replace("\n", self._newline + indent)

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]


def _skip_blanks(text: str, position: int) -> int:
    blank = _BLANK.match(text, position)
    return blank.end() if blank else position
