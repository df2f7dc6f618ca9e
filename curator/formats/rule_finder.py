"""Finds where an imported memory stands in its file, as that file is now."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from curator.base.words import MASKED, REDACTED
from curator.formats import markdown_rules
from curator.formats.markdown_rules import Document
from curator.formats.rule import Rule, rule_of
from curator.memory.model import Lines, Memory, Original, wording

_HIDDEN = re.compile(rf"{re.escape(MASKED)}|{re.escape(REDACTED)}")
_BULLET = re.compile(r"^\s*[-*+]\s+")


class RuleFinder:
    """Reads a file's whole text once, to find any number of memories in it."""

    def __init__(self, text: str) -> None:
        body = markdown_rules.body_of(text)
        self._lines = body.split("\n")
        self._document = Document(body)
        self.rules = list(self._document.rules())

    def find(self, memory: Memory) -> Rule | None:
        """The rule that a memory was imported from. None if it has been changed or removed since.

        Edits of the memory make no difference, and nor do lines that were added around the rule.
        """
        original = memory.original
        if original is None or not original.words:
            return None
        if original.lines is None:
            return self._find_by_longest_line(memory, original)
        found = self._rules_saying(original.words) or list(self._passages_saying(original.words))
        first_line = original.lines.first

        def distance(rule: Rule) -> tuple[bool, bool, int]:
            return (
                rule.headings != original.headings,
                rule.lead != original.lead,
                abs(rule.lines.first - first_line),
            )

        return min(found, key=distance, default=None)

    def _rules_saying(self, words: str) -> list[Rule]:
        if _HIDDEN.search(words):
            return [rule for rule in self.rules if says(words, rule.words)]
        return self._rules_by_wording.get(wording(words), [])

    def _passages_saying(self, words: str) -> Iterator[Rule]:
        """For a memory that is more or less than one rule, such as a whole topic."""
        wanted = [line for line in words.split("\n") if line.strip()]
        filled = self._filled_lines
        for start in range(len(filled) - len(wanted) + 1):
            numbers = filled[start : start + len(wanted)]
            if all(map(self._line_says, numbers, wanted)):
                lines = Lines(numbers[0], numbers[-1])
                if self._is_whole_blocks(lines):
                    yield self._passage(lines)

    def _find_by_longest_line(self, memory: Memory, original: Original) -> Rule | None:
        """The first release stored only a rule's longest line, and split files differently."""
        headings = rule_of(memory).headings
        anchors = [n for n in self._filled_lines if self._line_says(n, original.words)]
        found = [self._around(anchor, memory.text) for anchor in anchors]

        def likeness(rule: Rule) -> tuple[bool, bool, int]:
            is_under_its_heading = rule.headings[-1:] == headings[-1:]
            return (rule.text == memory.text, is_under_its_heading, len(rule.words))

        return max(found, key=likeness, default=None)

    def _around(self, anchor: int, text: str) -> Rule:
        """The block that holds a line, and the blocks next to it that the text has too."""
        blocks = self._document.blocks
        start = end = next(
            (i for i, block in enumerate(blocks) if anchor in block.lines.numbers), -1
        )
        if start < 0:
            return self._passage(Lines(anchor, anchor))
        while end + 1 < len(blocks) and (
            blocks[end + 1].is_code or self._is_in(text, blocks[end + 1].lines)
        ):
            end += 1
        # A list item that lost its bullet stood alone, and shares the sentence above it.
        stood_alone = blocks[start].is_item and not self._has_bullet(text, blocks[start].lines)
        while start > 0 and not stood_alone and self._is_in(text, blocks[start - 1].lines):
            start -= 1
        return self._passage(Lines(blocks[start].lines.first, blocks[end].lines.last))

    def _passage(self, lines: Lines) -> Rule:
        words = "\n".join(self._lines[lines.first - 1 : lines.last])
        for rule in self.rules:
            if rule.lines == lines:
                return rule
            if lines.first in rule.lines.numbers and lines.last <= rule.lines.last:
                return rule._replace(words=markdown_rules.without_bullet(words), lines=lines)
        return Rule((), "", words, lines)

    def _is_whole_blocks(self, lines: Lines) -> bool:
        """False if a paragraph or an item has grown past these lines."""
        return not any(
            block.lines.first < lines.first <= block.lines.last
            or block.lines.first <= lines.last < block.lines.last
            for block in self._document.blocks
        )

    def _line_says(self, number: int, stored: str) -> bool:
        return says(_BULLET.sub("", stored), _BULLET.sub("", self._lines[number - 1]))

    def _is_in(self, text: str, lines: Lines) -> bool:
        """Whether each of the lines ends a line of the text, which may start with headings."""
        own = [wording(line) for line in text.split("\n")]
        wanted = filter(None, (wording(self._lines[number - 1]) for number in lines.numbers))
        return all(
            any(each.endswith(f": {line}") or says(each, line) for each in own) for line in wanted
        )

    def _has_bullet(self, text: str, lines: Lines) -> bool:
        return self._is_in(text, Lines(lines.first, lines.first))

    @cached_property
    def _filled_lines(self) -> list[int]:
        return [number for number, line in enumerate(self._lines, 1) if line.strip()]

    @cached_property
    def _rules_by_wording(self) -> dict[str, list[Rule]]:
        rules = defaultdict(list)
        for rule in self.rules:
            rules[wording(rule.words)].append(rule)
        return rules


def says(stored: str, written: str) -> bool:
    """Whether stored words, of which some may be masked or redacted, are those that a file has."""
    first, *others = _HIDDEN.split(wording(stored))
    rest = wording(written)
    if not others:
        return first == rest
    if not rest.startswith(first):
        return False
    rest = rest[len(first) :]
    *middle, last = others
    for part in middle:
        _, found, rest = rest.partition(part) if part else ("", "", rest)
        if found != part:
            return False
    return rest.endswith(last)
