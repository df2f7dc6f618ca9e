"""The fields that belong to each kind of memory, such as a procedure's steps.

They are stored only in the memory's text, as labelled sections, and are parsed on demand. So there
is a single copy to review, edit, mask and redact.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import dropwhile
from typing import NamedTuple

from curator.base.errors import InputError
from curator.base.words import either
from curator.memory.model import Kind
from curator.memory.text import keyword

Details = dict[str, str | list[str]]


class Section(NamedTuple):
    """One of a kind's own fields."""

    name: str
    is_list: bool = False
    aliases: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def keywords(self) -> tuple[str, ...]:
        return tuple(keyword(name) for name in (self.name, *self.aliases))


_STEPS = Section("steps", is_list=True)
SECTIONS: Mapping[Kind, Sequence[Section]] = {
    Kind.DIRECTIVE: (),
    Kind.FACT: (),
    Kind.DECISION: (Section("decision"), Section("reason", aliases=("why", "rationale"))),
    Kind.PROCEDURE: (
        _STEPS,
        Section("checks", is_list=True),
        Section("dead_ends", is_list=True, aliases=("dead_end",)),
    ),
    Kind.REFERENCE: (Section("location", aliases=("url", "link")),),
    Kind.SUMMARY: (
        Section("problem", aliases=("problem_background", "background")),
        Section("solution"),
        Section("open_issues", is_list=True, aliases=("open_issue",)),
    ),
    Kind.PROGRESS: (
        Section("objective", aliases=("goal",)),
        Section("completed", is_list=True, aliases=("done",)),
        Section("in_progress", is_list=True),
        Section("pending", is_list=True, aliases=("todo",)),
        Section("decisions", is_list=True),
        Section("known_bugs", is_list=True),
        Section("next_step", aliases=("next_steps", "next")),
    ),
}
SHORT_NAMES = {
    Kind.DIRECTIVE: "rule",
    Kind.FACT: "fact",
    Kind.DECISION: "why",
    Kind.PROCEDURE: "step",
    Kind.REFERENCE: "ref",
    Kind.SUMMARY: "fix",
    Kind.PROGRESS: "wip",
}
_KIND_NAMES = {
    **{kind.value: kind for kind in Kind},
    **{name: kind for kind, name in SHORT_NAMES.items()},
    "preference": Kind.DIRECTIVE,
    "note": Kind.FACT,
    "howto": Kind.PROCEDURE,
    "sessionsummary": Kind.SUMMARY,
}
_LABEL = re.compile(r"(?:#+ +)?\**(?P<label>[A-Za-z][A-Za-z _-]{1,24}?)\**(?::\**|$) *(?P<rest>.*)")
_DECORATED_HEADING = re.compile(r"#+ +[\W\d]*+(?P<label>[A-Za-z ]{2,25})(?:\(.*\))?\W*$")
"""Such as `## 🎯 Next steps (phase 2)`."""
_HEADING_OF_NEXT_STEP = re.compile(
    r"(?i)#+ +[\W\d]*+(?:(?:[\w'’]+ ){0,3}next\b(?![.-]?js)|下一步|次のステップ|다음 (?:단계|작업))"
)
_LIST_ITEM = re.compile(r" ?(?:[-*+•]|(?P<number>\d{1,3})[.)]) +(?P<rest>.*)")
_SECTIONS_BY_LABEL = {
    kind: {word: section for section in sections for word in section.keywords}
    for kind, sections in SECTIONS.items()
}


def kind_named(name: str) -> Kind:
    word = keyword(name)
    if kind := _KIND_NAMES.get(word) or _KIND_NAMES.get(word.removesuffix("s")):
        return kind
    raise InputError(f'"{name}" is not a kind; use {either(Kind)}')


def compose(kind: Kind, lead: str, details: Mapping[str, str | list[str]]) -> str:
    """A memory's text: the lead, then a labelled section for each field that is given."""
    lines = [lead] if lead else []
    for section in SECTIONS[kind]:
        value = details.get(section.name)
        if not value:
            continue
        if isinstance(value, str):
            lines.append(f"{section.label}: {value}")
        else:
            lines.append(f"{section.label}:")
            for number, item in enumerate(value, 1):
                bullet = f"{number}. " if section is _STEPS else "- "
                lines.append(bullet + item.replace("\n", "\n" + " " * len(bullet)))
    return "\n".join(lines)


def details_of(kind: Kind, text: str) -> Details:
    """The kind's own fields, as far as the text gives them."""
    if not SECTIONS[kind]:
        return {}
    sections = _sections(kind, text)
    if kind is Kind.PROCEDURE and _STEPS not in sections:
        sections[_STEPS] = _from_first_item(sections[None])
    details: Details = {}
    for section in SECTIONS[kind]:
        lines = sections.get(section, [])
        details[section.name] = _list_items(lines) if section.is_list else "\n".join(lines).strip()
    return details


def guess_kind(text: str) -> Kind:
    """The kind that a text's own sections show it to be; otherwise a fact."""
    for kind in (Kind.SUMMARY, Kind.DECISION, Kind.PROGRESS):
        filled = [value for value in details_of(kind, text).values() if value]
        if len(filled) >= 2:
            return kind
    items = [_LIST_ITEM.match(line) for line in text.split("\n")]
    numbered = [item for item in items if item and item["number"]]
    return Kind.PROCEDURE if len(numbered) >= 2 else Kind.FACT


def label_length(kind: Kind, line: str) -> int:
    """How much of the line's start is a section's label. Zero if it opens no section."""
    opening = _section_start(kind, line)
    return len(line) - len(opening[1]) if opening else 0


def _section_start(kind: Kind, line: str) -> tuple[Section, str] | None:
    """The section that a line opens, and the rest of the line."""
    sections = _SECTIONS_BY_LABEL[kind]
    match = _LABEL.match(line)
    if match and (section := sections.get(keyword(match["label"]))):
        return section, match["rest"]
    heading = _DECORATED_HEADING.match(line)
    if heading and (section := sections.get(keyword(heading["label"]))):
        return section, ""
    if kind is Kind.PROGRESS and _HEADING_OF_NEXT_STEP.match(line):
        return sections["next"], ""
    return None


def _sections(kind: Kind, text: str) -> dict[Section | None, list[str]]:
    """The lines of each section. Those outside any are under None."""
    sections: dict[Section | None, list[str]] = {None: []}
    lines = sections[None]
    in_code = False
    for line in text.split("\n"):
        if line.lstrip().startswith("```"):
            in_code = not in_code
        if in_code:
            lines.append(line)
        elif start := _section_start(kind, line):
            section, rest = start
            lines = sections.setdefault(section, [])
            lines.append(rest)
        elif re.match(r"#+ ", line):
            lines = sections[None]
        else:
            lines.append(line)
    return sections


def _from_first_item(lines: list[str]) -> list[str]:
    return list(dropwhile(lambda line: not _LIST_ITEM.match(line), lines))


def _list_items(lines: list[str]) -> list[str]:
    items: list[str] = []
    for line in filter(str.strip, lines):
        if item := _LIST_ITEM.match(line):
            items.append(item["rest"])
        elif items:
            items[-1] += f"\n{line.strip()}"
        else:
            items.append(line.strip())
    return items
