"""One rule of an instruction file: its words, what it needs to stand alone, and its lines."""

import re
from typing import NamedTuple

from curator.memory.model import Lines, Memory
from curator.memory.text import HEADING_SEPARATOR, heading_splits

_STARTS_A_BLOCK = re.compile(r"```|~~~|\||\d+[.)] |[-*+] |>| {4}")


class Rule(NamedTuple):
    headings: tuple[str, ...]
    """The headings that it stands under, outermost first."""
    lead: str
    """The sentences that introduce it and its neighbours, such as "Never do these:"."""
    words: str
    """Its own text, without its bullet."""
    lines: Lines = Lines(0, 0)
    """Where its own text is. No two rules of a file share a line."""
    lead_lines: tuple[Lines, ...] = ()
    heading_lines: tuple[Lines, ...] = ()
    """Where every heading above it is, the file's title included."""

    @property
    def text(self) -> str:
        """The rule as a memory says it, clear without the rest of the file."""
        body = "\n".join(filter(None, (self.lead, self.words)))
        if not self.headings:
            return body
        separator = "\n" if _STARTS_A_BLOCK.match(body) else " "
        return f"{HEADING_SEPARATOR.join(self.headings)}:{separator}{body}"


def rule_of(memory: Memory) -> Rule:
    """A memory's present text, taken apart into headings, lead and its own words.

    Headings or a lead that an edit has changed count as its own words. No file is read, so `lines`
    are those at the last import.
    """
    original = memory.original
    if original is None:
        return Rule((), "", memory.text)
    headings = original.headings
    if original.lines is None:
        headings = _guess_headings(memory.text, original.words)
    words = memory.text
    prefix = f"{HEADING_SEPARATOR.join(headings)}:"
    if headings and words.startswith((f"{prefix} ", f"{prefix}\n")):
        words = words[len(prefix) + 1 :]
    else:
        headings = ()
    lead = original.lead if words.startswith(f"{original.lead}\n") else ""
    if lead:
        words = words[len(lead) + 1 :]
    return Rule(headings, lead, words, original.lines or Lines(0, 0))


def _guess_headings(text: str, longest_line: str) -> tuple[str, ...]:
    """The first release stored a rule's headings only in its text, before a colon."""
    first_line, _, _ = text.partition("\n")
    splits = heading_splits(first_line)
    if longest_line and first_line.endswith(longest_line):
        splits = (split for split in splits if split[1] == longest_line)
    headings, _ = next(splits, ([], ""))
    return tuple(headings) if any(headings) else ()
