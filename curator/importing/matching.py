"""Matches the memories that were imported from a file with the proposals that it gives now."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from curator.formats.importer import FileToImport
from curator.formats.rules import cues
from curator.formats.rules.blocks import LIST_MARKER
from curator.formats.rules.finder import RuleFinder, says
from curator.formats.rules.rule import rule_of
from curator.memory.model import Lines, Memory, Original
from curator.memory.proposal import Proposal
from curator.memory.text import repeat_key, wording

_MAX_TITLE_CHARACTERS = 120
"""A "never" somewhere in a longer lead need not be about the items below it."""


@dataclass(eq=False)
class Item:
    """One of a file's proposals, and what the comparison has found out about it."""

    proposal: Proposal
    key: str
    """What the ledger knows it by."""
    is_known: bool

    @property
    def original(self) -> Original:
        return self.proposal.original or Original(path="")


@dataclass
class Reading:
    """A file as it is now. One that was deleted has no items."""

    file: FileToImport
    items: list[Item] = field(default_factory=list)
    is_topic: bool = False


class FileMatcher:
    """Finds memories among the items of one file."""

    def __init__(self, reading: Reading, memories: Sequence[Memory]) -> None:
        self._from_first_release = [each for each in memories if original_of(each).lines is None]
        self._text = reading.file.text
        self._is_topic = reading.is_topic
        self._lines = self._text.split("\n")
        self._finder = RuleFinder(self._text)
        self._found: dict[str, Lines | None] = {}
        self._by_line = {
            number: each
            for each in reading.items
            if each.original.lines
            for number in each.original.lines.numbers
        }
        self._by_words = defaultdict(list)
        for each in reading.items:
            self._by_words[wording(each.original.words)].append(each)

    def items_holding(self, memory: Memory) -> list[Item]:
        """The items that have the memory's words, and under a heading that means the same."""
        lines = self._find(memory)
        if lines is None:
            items = self._by_words.get(wording(original_of(memory).words), [])
        else:
            on_its_lines = (self._by_line[n] for n in lines.numbers if n in self._by_line)
            items = list(dict.fromkeys(on_its_lines))
        return [each for each in items if not self._has_other_context(each, memory)]

    def has_without_an_item(self, memory: Memory) -> bool:
        """Whether the file has words that are not imported, or that are a part of its topic."""
        if lines := self._find(memory):
            return not any(number in self._by_line for number in lines.numbers)
        return self._is_topic and wording(rule_of(memory).words) in wording(self._text)

    def is_exactly(self, item: Item, memory: Memory) -> bool:
        original = original_of(memory)
        if original.lines is None and repeat_key(memory.text) != repeat_key(item.proposal.text):
            return False
        return self._find(memory) == item.original.lines

    def is_covered(self, item: Item, memories: Sequence[Memory]) -> bool:
        """Whether the memories have every line of the item between them."""
        found = [lines for lines in map(self._find, memories) if lines]
        if item.original.lines is None or not found:
            return True
        covered = {number for lines in found for number in lines.numbers}
        missing = [n for n in item.original.lines.numbers if n not in covered]
        if not missing:
            return True
        # A line that the file repeats was imported once.
        said = wording(" ".join(each.text for each in (*memories, *self._from_first_release)))
        for number in missing:
            line = wording(LIST_MARKER.sub("", self._lines[number - 1]))
            if line not in said and not line.startswith(("#", "---", "<")):
                return any(map(_is_edited_and_of_unknown_extent, memories))
        return True

    def _find(self, memory: Memory) -> Lines | None:
        if memory.id not in self._found:
            rule = self._finder.find(memory)
            self._found[memory.id] = rule.lines if rule else None
        return self._found[memory.id]

    def _has_other_context(self, item: Item, memory: Memory) -> bool:
        """A rule that moves from "Backend" to "Frontend", or from "Do" to "Don't", has changed."""
        old, new = original_of(memory), item.original
        if old.lines is None or self._find(memory) not in (None, new.lines):
            return False
        if _is_forbidden(old) != _is_forbidden(new):
            return True
        return memory.status.is_live and not says(_nearest_context(old), _nearest_context(new))


def original_of(memory: Memory) -> Original:
    assert memory.original is not None
    return memory.original


def _nearest_context(original: Original) -> str:
    return "\n".join((*original.headings[-1:], original.lead))


def _is_forbidden(original: Original) -> bool:
    titles = (*original.headings, *original.lead.split("\n"))
    return any(cues.forbids(each) for each in titles if len(each) <= _MAX_TITLE_CHARACTERS)


def _is_edited_and_of_unknown_extent(memory: Memory) -> bool:
    """The first release recorded one line, and after an edit the text no longer shows the rest."""
    original = original_of(memory)
    return original.lines is None and wording(original.words) not in wording(memory.text)


def has_lost_a_prohibition(memory: Memory, item: Item) -> bool:
    """The first release could make "Run migrations" of an item under "Never do these"."""
    if original_of(memory).lines is not None or _is_edited_and_of_unknown_extent(memory):
        return False
    return _is_forbidden(item.original) and not cues.forbids(memory.text)
