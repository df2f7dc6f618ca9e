"""A file that memories were imported from, while some of its lines are changed."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from curator.base import user_files
from curator.base.decoding import exact_encoding
from curator.base.errors import InputError
from curator.base.home import abbreviate
from curator.base.user_files import UserFile
from curator.formats import managed_block
from curator.formats.importer import MAX_FILE_BYTES
from curator.formats.rules import document
from curator.formats.rules.finder import RuleFinder
from curator.formats.rules.rule import Rule
from curator.memory.model import Lines

_BYTE_ORDER_MARK = "\ufeff"
_LINE = re.compile(r"([^\r\n]*)(\r{1,2}\n|\r|\n|\Z)")
_HEADING = re.compile(r" {0,3}(#{1,6})(?:\s|$)")
_DIVIDER = re.compile(r" {0,3}([-*_])(?: *\1){2,} *")


class Line(NamedTuple):
    text: str
    end: str = ""
    """Empty for a new line, which ends as the file's first line does."""
    owner: str | None = None
    """The id of the memory that it was written for."""


class FileEdit(NamedTuple):
    file: UserFile
    content: bytes | None
    """None if the file is to go."""
    lines: Sequence[Line]


class SourceFile:
    """Line numbers are always those of the file as it was read. Other lines keep their bytes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = user_files.read(path, MAX_FILE_BYTES)
        content = self.file.content or b""
        encoding = exact_encoding(content)
        if encoding is None:
            raise InputError(f"{abbreviate(path)} is not text that can be written back exactly.")
        self._encoding = encoding
        text = content.decode(encoding)
        self._mark = _BYTE_ORDER_MARK if text.startswith(_BYTE_ORDER_MARK) else ""
        self.text = text.removeprefix(self._mark)
        self.lines = [Line(words, end) for words, end in _LINE.findall(self.text) if words or end]
        self._replacements: dict[int, Sequence[Line]] = {}
        self._removed: list[Rule] = []
        self._protected: set[int] = set()
        self.is_deleted = False

    @cached_property
    def finder(self) -> RuleFinder:
        try:
            return _finder_of(self.text)
        except InputError as error:
            raise InputError(f"{abbreviate(self.path)} {error}.") from None

    def at(self, lines: Lines) -> list[Line]:
        return self.lines[lines.first - 1 : lines.last]

    def can_hold(self, text: str) -> bool:
        """Whether its encoding has every character."""
        return text.encode(self._encoding, "ignore").decode(self._encoding) == text

    def protect(self, lines: Lines) -> None:
        """These lines stay, even if they introduce only rules that are removed."""
        self._protected.update(lines.numbers)

    def replace(self, lines: Lines, new: Sequence[Line]) -> None:
        self._replacements |= dict.fromkeys(lines.numbers, ())
        *others, last = new
        self._replacements[lines.first] = [*others, last._replace(end=self.at(lines)[-1].end)]

    def replace_rule(self, rule: Rule, new: Sequence[Line]) -> None:
        if new:
            self.replace(rule.lines, new)
        else:
            self.remove(rule)

    def remove(self, rule: Rule) -> None:
        """Take a rule out. Its lead and its headings go too, once nothing is left under them."""
        self._removed.append(rule)

    def is_blank(self, number: int) -> bool:
        return not self.lines[number - 1].text.strip()

    def has_rules_left(self) -> bool:
        gone = self._gone()
        return not all(self._is_gone(rule.lines.numbers, gone) for rule in self.finder.rules)

    def brings_in_more(self) -> bool:
        """Whether it has an `@import` or an export of ours, neither of which is a rule."""
        has_export = managed_block.blanked(self.text) != self.text
        return has_export or bool(document.Document(document.body_of(self.text)).imports())

    def result(self) -> list[Line]:
        gone = self._gone()
        lines: list[Line] = []
        for number, line in enumerate(self.lines, 1):
            if number not in gone:
                lines += self._replacements.get(number, [line])
        newline = next((line.end for line in self.lines if line.end), "\n")
        return [line._replace(end=line.end or newline) for line in lines[:-1]] + lines[-1:]

    def content(self, rewrite: Callable[[str], str] = str) -> bytes | None:
        """What the file is to hold, after `rewrite` has been given its text."""
        if self.is_deleted:
            return None
        return (self._mark + rewrite(text_of(self.result()))).encode(self._encoding)

    def _gone(self) -> set[int]:
        """The numbers of the lines that leave."""
        gone = {number for rule in self._removed for number in rule.lines.numbers}
        gone -= self._generated
        for lead in {lead for rule in self._removed for lead in rule.lead_lines}:
            if self._introduces_nothing(lead, gone):
                gone.update(lead.numbers)
        headings = {heading for rule in self._removed for heading in rule.heading_lines}
        for heading in sorted(headings, reverse=True):
            gone.update(self._empty_section(heading, gone))
        return gone | self._spare_blank_lines(gone)

    @cached_property
    def _generated(self) -> set[int]:
        """The lines of an export of ours, which may lie between a rule and its code."""
        body = document.body_of(self.text).split("\n")
        numbers = range(1, len(self.lines) + 1)
        blanked = [n for n in numbers if not body[n - 1].strip() and not self.is_blank(n)]
        return set(blanked)

    def _is_gone(self, numbers: Iterable[int], gone: set[int]) -> bool:
        return all(number in gone or self.is_blank(number) for number in numbers)

    def _introduces_nothing(self, lead: Lines, gone: set[int]) -> bool:
        if self._protected.intersection(lead.numbers):
            return False
        for rule in self.finder.rules:
            if lead in rule.lead_lines or lead.first in rule.lines.numbers:
                below = (number for number in rule.lines.numbers if number > lead.last)
                if not self._is_gone(below, gone):
                    return False
        return True

    def _empty_section(self, heading: Lines, gone: set[int]) -> range:
        """The lines of a section that has nothing left in it. The file's title always stays."""
        level = _level(self.at(heading))
        is_title = level == 1 and self._is_gone(range(1, heading.first), self._generated)
        if is_title or self._protected.intersection(heading.numbers):
            return range(0)
        end = heading.last
        for number in range(heading.last + 1, len(self.lines) + 1):
            text = self.lines[number - 1].text
            if number in gone or self.is_blank(number):
                continue
            following = _HEADING.match(text)
            if following and len(following[1]) <= level:
                break
            if not _DIVIDER.fullmatch(text):
                return range(0)
            end = number
        return range(heading.first, end + 1)

    def _spare_blank_lines(self, gone: set[int]) -> set[int]:
        """Where removed text had blank lines on both sides, one side's are enough."""
        spare: set[int] = set()
        numbers = range(1, len(self.lines) + 1)
        for is_gap, run in groupby(numbers, lambda n: n in gone or self.is_blank(n)):
            gap = list(run)
            if not is_gap or gone.isdisjoint(gap):
                continue
            parts = groupby(gap, gone.__contains__)
            stretches = [list(blanks) for is_removed, blanks in parts if not is_removed]
            if gap[-1] == len(self.lines):
                kept = [stretch for stretch in stretches if gap[-1] in stretch]
            elif gap[0] == 1:
                kept = [stretch for stretch in stretches if gap[0] in stretch]
            else:
                kept = stretches[:1]
            spare.update(n for stretch in stretches if stretch not in kept for n in stretch)
        return spare


def text_of(lines: Iterable[Line]) -> str:
    return "".join(line.text + line.end for line in lines)


@lru_cache(maxsize=32)
def _finder_of(text: str) -> RuleFinder:
    """The pane looks at the same files after every verdict."""
    return RuleFinder(text)


def _level(heading: Sequence[Line]) -> int:
    if signs := _HEADING.match(heading[0].text):
        return len(signs[1])
    return 1 if "=" in heading[-1].text else 2  # It is underlined.
