"""Splits Markdown into its front matter and its body."""

import re
from typing import Any

import yaml

from curator.base.errors import InputError
from curator.formats import loose_json
from curator.memory.model import MAX_MEMORY_BYTES
from curator.memory.text import split_list

_OPENING = re.compile(r"\s*--- *\n(?=\s*(?:#.*\n\s*)*(?:[\"']?\w[\w .-]*[\"']?[:：]|---|\Z))")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_FIELD = re.compile(r"(?P<name>\w[\w .-]*)[:：]\s*(?P<value>.*)")
_UNQUOTED_NUMBER_SIGN = re.compile(r"^\w+: [^\"'\n|>][^\n]* #\w", re.MULTILINE)
_TRAILING_COMMENT = re.compile(r"\s+#\s.*")
_CALL_FOR_ATTENTION = re.compile(
    r"[A-Z][A-Z ]+|(?i:important|note|warning|caution|critical|attention|reminder|rule(?: \d+)?"
    r"|(?:never|always|do not)\b.*)"
)
_MAX_BLOCKS = 2
"""A note-taking tool may put its own front matter above an agent's."""
_NULLS = ("~", "null")


class _Loader(yaml.BaseLoader):
    """Reads every value as text, so that `no` and `1.10` stay what was typed.

    Aliases are refused, because a small file can use them to expand without limit.
    """

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):  # Usually a glob such as *.py.
            raise yaml.YAMLError("alias")
        return super().compose_node(parent, index)


def split(text: str, is_strict: bool = True) -> tuple[dict[str, Any], str]:
    """The fields and the body. If not strict, malformed front matter is skipped, not refused."""
    opening = _OPENING.match(text)
    if not opening:
        return {}, text
    closing = _CLOSING.search(text, opening.end())
    if not closing and not is_strict:
        return {}, text[opening.end() :]
    if not closing:
        last_line = text.rstrip().count("\n") + 1
        raise InputError(f"ends at line {last_line}, before its front matter is closed with ---")
    matter = text[opening.end() : closing.start()].replace("\u00a0", " ")
    if len(matter) > 2 * MAX_MEMORY_BYTES:
        raise InputError(f"its front matter is past the limit of {MAX_MEMORY_BYTES // 1024} KB")
    first_line = text.count("\n", 0, opening.end()) + 1
    # To YAML, the end of `title: Fix #12 first` is a comment.
    fields = None if _UNQUOTED_NUMBER_SIGN.search(matter) else yaml_mapping(matter)
    if not fields:
        fields = _line_by_line(matter, first_line, is_strict)
    given = {name: value for name, value in fields.items() if value not in _NULLS}
    return given, text[closing.end() :]


def blanked(text: str) -> tuple[dict[str, Any], str]:
    """The fields, read loosely, and the text with empty lines in their place."""
    fields: dict[str, Any] = {}
    body = text
    for _ in range(_MAX_BLOCKS):
        more, rest = split(body, is_strict=False)
        if _is_banner(more):
            break
        fields |= more
        body = rest
    return fields, "\n" * (text.count("\n") - body.count("\n")) + body


def _is_banner(fields: dict[str, Any]) -> bool:
    """`IMPORTANT: never deploy on Fridays` between two rules of dashes is meant to be read."""
    return bool(fields) and all(map(_CALL_FOR_ATTENTION.fullmatch, fields))


def yaml_mapping(matter: str) -> dict[str, Any] | None:
    """None if it is not valid YAML, or not a mapping."""
    try:
        fields = yaml.load(matter, _Loader)
    except yaml.YAMLError:
        return None
    except RecursionError:
        raise InputError(loose_json.TOO_DEEP) from None
    loose_json.check_nesting(fields)
    return fields if isinstance(fields, dict) else None


def _line_by_line(matter: str, first_line: int, is_strict: bool) -> dict[str, Any]:
    """Front matter that only looks like YAML, such as `title: Fix: the cache` or `files: *.py`."""
    fields: dict[str, Any] = {}
    name = None
    for number, line in enumerate(matter.split("\n"), first_line):
        content = line.strip()
        if not content or content.startswith("#"):
            continue
        # Other tools nest fields. But an indented line after a description continues it.
        in_description = name == "description" and fields["description"] != ""
        may_be_nested = not is_strict and name is not None and not in_description
        if field := _FIELD.fullmatch(content if may_be_nested else line.rstrip()):
            name = field["name"]
            fields[name] = _loose_value(field["value"])
        elif name and content.startswith("- "):
            earlier = fields[name] if isinstance(fields[name], list) else [fields[name]]
            fields[name] = [
                *filter(None, earlier),
                _unquoted(_TRAILING_COMMENT.sub("", content[2:])),
            ]
        elif name and line[0].isspace() and isinstance(fields[name], str):
            fields[name] = f"{fields[name]}\n{content}".lstrip("|>-\n")
        elif is_strict:
            raise InputError(f'line {number} of the front matter should read "name: value"')
    return fields


def _loose_value(value: str) -> str | list[str]:
    if value.startswith("[") and value.endswith("]"):
        return [_unquoted(item) for item in split_list(value[1:-1])]
    return _unquoted(value)


def _unquoted(value: str) -> str:
    value = value.strip()
    is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
    return value[1:-1] if is_quoted else value
