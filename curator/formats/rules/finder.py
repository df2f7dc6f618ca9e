"""Finds where an imported memory stands in its file, as that file is now."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from curator.formats.rules.blocks import Block, Shape, without_marker
from curator.formats.rules.document import Document, body_of, own_words_of
from curator.formats.rules.rule import Rule, rule_of
from curator.guard.spans import MARKER
from curator.memory.model import Kind, Lines, Memory
from curator.memory.text import wording

MAX_LINE_CHARACTERS = 2000
"""A line is recorded whole or not at all, as the guard would not know half of a secret."""


class RuleFinder:
    """Reads a file's whole text once, to find any number of memories in it."""

    def __init__(self, text: str) -> None:
        body = body_of(text)
        self._lines = body.split("\n")
        blanked_at_top = len(body) - len(body.lstrip("\n"))
        self._front_matter = wording(" ".join(text.split("\n")[:blanked_at_top]))
        self._document = Document(body)
        self.rules = list(self._document.rules())

    def find(self, memory: Memory) -> Rule | None:
        """The rule that a memory was imported from. None if it has been changed or removed since.

        Edits of the memory make no difference, and nor do lines that were added around the rule.
        """
        original = memory.original
        if original is None or not can_be_found(memory):
            return None
        if original.lines is None or not original.words:
            return self._find_by_longest_line(memory)
        if rules := self._rules_saying(original.words):
            found = [rule for rule in rules if says(original.lead, rule.lead)]
        else:
            found = list(self._passages_saying(original.words))
        if rules or original.headings:
            found = [rule for rule in found if self._is_under(rule, original.headings)]
        first_line = original.lines.first

        def distance(rule: Rule) -> tuple[bool, int]:
            return rule.headings != original.headings, abs(rule.lines.first - first_line)

        return min(found, key=distance, default=None)

    def _is_under(self, rule: Rule, headings: Sequence[str]) -> bool:
        """The same words under another heading are another rule."""
        if not headings:
            return not rule.headings
        # An importer may head a memory with its topic's description, or the end of a title.
        if not rule.headings:
            return wording(headings[-1]) in self._front_matter
        titles = (self._lines[lines.first - 1] for lines in rule.heading_lines[:1])
        is_end_of_title = any(title.endswith(f": {headings[-1]}") for title in titles)
        return is_end_of_title or says(headings[-1], rule.headings[-1])

    def _rules_saying(self, words: str) -> list[Rule]:
        if MARKER.search(words):
            return [rule for rule in self.rules if says(words, rule.words)]
        return self._rules_by_wording.get(wording(words), [])

    def _passages_saying(self, words: str) -> Iterator[Rule]:
        """For a memory that is more or less than one rule, such as a whole topic."""
        wanted = [own_words_of(line) for line in words.split("\n") if line.strip()]
        filled = self._filled_lines
        for first in self._lines_saying(wanted[0]):
            start = bisect_left(filled, first)
            numbers = filled[start : start + len(wanted)]
            if len(numbers) == len(wanted) and all(map(self._line_says, numbers, wanted)):
                lines = Lines(numbers[0], numbers[-1])
                if self._is_whole_blocks(lines):
                    yield self._passage(lines)

    def _find_by_longest_line(self, memory: Memory) -> Rule | None:
        """The first release stored only a rule's longest line, and split files differently."""
        headings = rule_of(memory).headings
        longest_line = own_words_of(_recorded_words(memory))
        anchors = self._lines_saying(longest_line)
        found = [self._around(anchor, memory.text) for anchor in anchors]

        def likeness(rule: Rule) -> tuple[bool, bool, int]:
            is_under_its_heading = rule.headings[-1:] == headings[-1:]
            return (rule.text == memory.text, is_under_its_heading, len(rule.words))

        return max(found, key=likeness, default=None)

    def _around(self, anchor: int, text: str) -> Rule:
        """The block that holds a line, and the blocks next to it that the text has too."""
        blocks = self._blocks
        holding = [index for index, block in enumerate(blocks) if anchor in block.lines.numbers]
        if not holding:
            return self._passage(Lines(anchor, anchor))
        start = end = holding[0]
        while end + 1 < len(blocks) and (
            blocks[end + 1].shape is Shape.CODE or self._is_in(text, blocks[end + 1].lines)
        ):
            end += 1
        while start > 0 and blocks[start].shape is Shape.CODE:  # Code went with the rule above it.
            if blocks[start - 1].shape is Shape.HEADING:
                break
            start -= 1
        # A list item that lost its bullet stood alone, and shares the sentence above it.
        first = blocks[start]
        stood_alone = first.shape is Shape.ITEM and not self._has_bullet(text, first.lines)
        while start > 0 and not stood_alone and self._is_in(text, blocks[start - 1].lines):
            start -= 1
        return self._passage(Lines(blocks[start].lines.first, blocks[end].lines.last))

    def _passage(self, lines: Lines) -> Rule:
        words = "\n".join(self._lines[lines.first - 1 : lines.last])
        for rule in self.rules:
            if rule.lines == lines:
                return rule
            if rule.lines.last >= lines.first and rule.lines.first <= lines.last:
                is_one_item = any(b.shape is Shape.ITEM and b.lines == lines for b in self._blocks)
                leads = tuple(each for each in rule.lead_lines if each.last < lines.first)
                return rule._replace(
                    lead=rule.lead if leads else "",
                    words=without_marker(words) if is_one_item else words,
                    lines=lines,
                    lead_lines=leads,
                )
        return Rule((), "", words, lines)

    def _is_whole_blocks(self, lines: Lines) -> bool:
        """False if a paragraph or an item has grown past these lines."""
        return not any(
            block.lines.first < lines.first <= block.lines.last
            or block.lines.first <= lines.last < block.lines.last
            for each in self._document.blocks
            for block in each.items or [each]
        )

    def _lines_saying(self, stored: str) -> list[int]:
        if MARKER.search(stored):
            return [number for number in self._filled_lines if self._line_says(number, stored)]
        return self._lines_by_wording.get(wording(stored), [])

    def _line_says(self, number: int, stored: str) -> bool:
        return says(stored, self._own_words[number - 1])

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
    def _blocks(self) -> list[Block]:
        """The file's blocks, with the items of each bulleted list in its place."""
        return [
            each
            for block in self._document.blocks
            for each in (block.items if block.shape is Shape.BULLETS else [block])
        ]

    @cached_property
    def _own_words(self) -> list[str]:
        return [own_words_of(line) for line in self._lines]

    @cached_property
    def _lines_by_wording(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number in self._filled_lines:
            numbers[wording(self._own_words[number - 1])].append(number)
        return numbers

    @cached_property
    def _filled_lines(self) -> list[int]:
        return [number for number, line in enumerate(self._lines, 1) if line.strip()]

    @cached_property
    def _rules_by_wording(self) -> dict[str, list[Rule]]:
        rules = defaultdict(list)
        for rule in self.rules:
            rules[wording(rule.words)].append(rule)
        return rules


def can_be_found(memory: Memory) -> bool:
    """False if none of its words were kept, or all of them are masked."""
    return bool(MARKER.sub("", _recorded_words(memory)).strip())


def _recorded_words(memory: Memory) -> str:
    """A very long line was not recorded, but the memory's text may still have it."""
    if memory.original is None or memory.kind is Kind.PROGRESS:
        return ""
    if memory.original.words:
        return memory.original.words
    line = max(rule_of(memory).words.split("\n"), key=len)
    return line if len(line) >= MAX_LINE_CHARACTERS else ""


def says(stored: str, written: str) -> bool:
    """Whether stored words, of which some may be masked or redacted, are those that a file has."""
    first, *others = MARKER.split(wording(stored))
    rest = wording(written)
    if not others:
        return first == rest
    if not rest.startswith(first):
        return False
    rest = rest[len(first) :]
    *middle, last = others
    for part in middle:
        position = rest.find(part)
        if position < 0:
            return False
        rest = rest[position + len(part) :]
    return rest.endswith(last)
