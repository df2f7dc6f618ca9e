"""Writes a memory's new words over a rule's lines, and leaves the lines that did not change."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NamedTuple

from curator.applying.source_file import Line, SourceFile
from curator.base.errors import RefusedError
from curator.base.words import MASKED
from curator.formats import memory_markdown
from curator.formats.instruction_lines import comparable
from curator.formats.rules.blocks import LIST_MARKER, without_marker
from curator.formats.rules.finder import says
from curator.formats.rules.rule import Rule, rule_of
from curator.guard.hidden import visible
from curator.memory.model import Memory
from curator.memory.text import heading_splits, normalise_lines

_COMMENT = re.compile(r"<!--.*?-->")
_FENCES = ("```", "~~~")


class _Words(NamedTuple):
    """One line of a memory's own words."""

    text: str
    follows_a_gap: bool


class _Written(NamedTuple):
    """A line of a rule's words, and what the file has around it."""

    words: _Words
    line: Line
    margin: str
    """The bullet or the indent before the words."""
    tail: str
    """What follows them on the line, such as a comment."""
    above: Sequence[Line]
    """The blank lines and comments between it and the line before."""


def own_words(memory: Memory, source: SourceFile, rule: Rule, title: str = "") -> str:
    """A memory's text without the headings and lead that the file has above the rule.

    `title` is a topic's description, which its front matter has.
    """
    above = {comparable(line.text) for line in source.lines[: rule.lines.first - 1]}
    above.add(comparable(title))
    above -= {comparable(line) for line in rule.words.split("\n")} | {""}
    original = memory.original
    text = rule_of(memory).words if original and original.lines else memory.text
    if text == memory.text:
        text = _without_headings(text, above)
    lines = text.split("\n")
    while len(lines) > 1 and comparable(lines[0]) in above and not lines[0].startswith(_FENCES):
        lines.pop(0)
    return "\n".join(lines).strip("\n")


def reworded(source: SourceFile, rule: Rule, words: str, stored: str) -> list[Line]:
    """The rule's lines with new words. `stored` are its old ones, in which secrets are masked.

    Raises RefusedError if that cannot be done without losing something.
    """
    old = list(_written(source.at(rule.lines), rule.words))
    new = _split(_as_text(_unmasked(words, stored, rule.words), rule.words))
    if not source.can_hold("".join(each.text for each in new)):
        raise RefusedError("the file's encoding lacks one of its characters")
    bullet = old[0].margin
    has_a_bullet = LIST_MARKER.fullmatch(bullet) and not LIST_MARKER.match(old[0].words.text)
    if has_a_bullet and LIST_MARKER.match(new[0].text):
        new[0] = new[0]._replace(text=without_marker(new[0].text))
    if len(old) > 1:
        indent = old[-1].margin
    else:
        indent = re.sub(r"\S", " ", bullet) if LIST_MARKER.fullmatch(bullet) else ""
    lines: list[Line] = []
    is_first = True
    for written, wanted in _aligned(old, new):
        if written:
            is_gap_kept = wanted and wanted.follows_a_gap == written.words.follows_a_gap
            keeps_blanks = is_gap_kept and not is_first
            lines += (line for line in written.above if keeps_blanks or line.text.strip())
        if wanted is None:
            continue
        if wanted.follows_a_gap and lines[-1].text.strip():
            lines.append(Line(""))
        margin = written.margin if written and written is not old[0] else indent
        lines.append(_line(written, wanted, bullet if is_first else margin))
        is_first = False
    return lines


def is_list_item(lines: Sequence[Line]) -> bool:
    return LIST_MARKER.match(lines[0].text) is not None


def _line(written: _Written | None, wanted: _Words, margin: str) -> Line:
    if written is None:
        return Line(margin + wanted.text)
    if (written.margin, written.words.text) == (margin, wanted.text):
        return written.line
    return written.line._replace(text=margin + wanted.text + written.tail)


def _without_headings(text: str, headings: set[str]) -> str:
    for named, rest in heading_splits(text):
        if headings.issuperset(map(comparable, named)) and rest.strip():
            return rest.removeprefix("\n")
    return text


def _split(words: str) -> list[_Words]:
    lines = words.strip("\n").split("\n")
    pairs = zip([None, *lines], lines, strict=False)
    return [_Words(line, follows_a_gap=previous == "") for previous, line in pairs if line]


def _written(lines: Sequence[Line], words: str) -> Iterator[_Written]:
    """Each line of a rule's words, as the file has it."""
    unread = iter(lines)
    for each in _split(words):
        content = each.text.strip()
        above: list[Line] = []
        for line in unread:
            plain = normalise_lines(line.text)
            if content not in plain:
                plain = _COMMENT.sub("", plain)
            start, is_found, tail = plain.rpartition(content)
            if is_found:
                own_indent = len(each.text) - len(each.text.lstrip())
                margin = start[: max(0, len(start) - own_indent)]
                yield _Written(each, line, margin, tail, above)
                break
            above.append(line)
        else:
            raise RefusedError("its lines could not be told apart")


def _aligned(
    old: Sequence[_Written], new: Sequence[_Words]
) -> Iterator[tuple[_Written | None, _Words | None]]:
    """Each old line with the new one that takes its place. Either may be missing."""
    matcher = SequenceMatcher(None, [each.words.text for each in old], [each.text for each in new])
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(old[start:end], new[new_start:new_end])


def _unmasked(words: str, stored: str, written: str) -> str:
    """The words with the file's own text in place of each mask."""
    if MASKED not in words:
        return words
    written_lines = written.split("\n")
    lines = words.split("\n")
    secrets: list[str] = []
    for stored_line in stored.split("\n"):
        real = next((line for line in written_lines if says(stored_line, line)), None)
        if MASKED not in stored_line or real is None:
            continue
        written_lines.remove(real)
        if stored_line in lines:
            lines[lines.index(stored_line)] = real
        elif found := re.fullmatch("(.+?)".join(map(re.escape, stored_line.split(MASKED))), real):
            secrets += found.groups()
    first, *others = "\n".join(lines).split(MASKED)
    if others and len(others) != len(secrets):
        raise RefusedError(f"it is not clear what {MASKED} stands for")
    return first + "".join(secret + rest for secret, rest in zip(secrets, others, strict=False))


def _as_text(words: str, written: str) -> str:
    """Escape what an agent would take for an import or a tag, unless the rule had such things."""
    has_markup = memory_markdown.escaped_lines(written) != written.split("\n")
    if has_markup:
        return words.replace("<!-- memcurator:", "<! -- memcurator:")
    known = set(written.split("\n"))
    lines = (line if line in known else visible(line) for line in words.split("\n"))
    return "\n".join(memory_markdown.escaped_lines("\n".join(lines)))
