"""Imports `PROGRESS.md` as one progress note."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.base.words import count
from curator.formats.importer import FileToImport, Importer, PassedOver
from curator.formats.rules.blocks import Markdown, Shape
from curator.instructions import locations
from curator.instructions.importers import place_fields
from curator.memory.model import MAX_MEMORY_BYTES, Kind
from curator.memory.proposal import Proposal
from curator.recall.notes import MAX_NOTE_BYTES

_SHORTENED_BYTES = 8 * 1024
_ABOUT_THE_PRESENT = re.compile(
    r"(?i)\b(?:now|current\w*|status|next|to ?do|pending|remaining|in (?:progress|flight)|block\w+"
    r"|open|known|goal|objective)\b"
)
_DATE = re.compile(r"\b\d{4}-\d\d-\d\d\b")
_NUMBER = re.compile(r"\d{1,9}")


class ProgressFile(Importer):
    name = "progress"
    title = "PROGRESS.md"
    recognises_broadly = True

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        for root in roots:
            named = (path for path in root.glob("*.md") if path.name.lower() == "progress.md")
            yield from (path for path in named if locations.is_inside(path, root))

    def recognises(self, file: FileToImport) -> bool:
        return file.path.name.lower() == "progress.md"

    def read(self, file: FileToImport) -> Iterator[Proposal]:
        text = file.body.strip()
        if _size(text) > MAX_MEMORY_BYTES:
            kept = _current_part(text)
            left_out = count(text.count("\n") - kept.count("\n"), "line")
            text = f"{kept}\n\n## Left out\n\n{left_out} of older work: see {file.path.name}."
            why = f"{left_out} of older work, as a note holds {MAX_MEMORY_BYTES // 1024} KB"
            file.passed_over.append(PassedOver(file.path, why, options=None, is_partly=True))
        elif _size(text) > MAX_NOTE_BYTES:
            text = "\n\n".join(_most_current_first(text))
        if text:
            yield file.proposal(text, None, kind=Kind.PROGRESS, **place_fields(file))


def _current_part(text: str) -> str:
    """The most current sections, as far as they fit."""
    room = _SHORTENED_BYTES
    kept: list[str] = []
    for section in _most_current_first(text):
        part = _whole_lines(section, min(room, _SHORTENED_BYTES // 2))
        is_only_its_title = "\n" not in part and "\n" in section
        if is_only_its_title and kept:
            break
        kept.append(part)
        room -= _size(part)
    return "\n\n".join(kept)


def _most_current_first(text: str) -> list[str]:
    """The title, the sections about the present, and then the rest from the newest on.

    A briefing has only the start of a long note.
    """
    sections = _sections(text)
    opening = []
    if sections[0].startswith("# ") and not _DATE.search(_title(sections[0])):
        opening.append(sections.pop(0))
    if _grows_downwards([_title(section) for section in sections]):
        sections.reverse()
    sections.sort(key=lambda section: not _is_about_the_present(_title(section)))
    return [*opening, *sections]


def _title(section: str) -> str:
    return section.partition("\n")[0]


def _sections(text: str) -> list[str]:
    """Each entry of a log is one section, with its subheadings."""
    headings = [block for block in Markdown(text).blocks if block.shape is Shape.HEADING]
    entry_level = min((each.level for each in headings[1:] if _NUMBER.search(each.text)), default=2)
    starts = [each.lines.first - 1 for each in headings if each.level <= max(2, entry_level)]
    lines = text.split("\n")
    bounds = zip([0, *starts], [*starts, len(lines)], strict=True)
    return [section for start, end in bounds if (section := "\n".join(lines[start:end]).strip())]


def _is_about_the_present(title: str) -> bool:
    return bool(_ABOUT_THE_PRESENT.search(title)) and not _DATE.search(title)


def _grows_downwards(titles: Sequence[str]) -> bool:
    """Whether new entries are added at the end, going by the dates or numbers in their titles."""
    dates = [date[0] for date in map(_DATE.search, titles) if date]
    if len(set(dates)) > 1:
        return dates[0] < dates[-1]
    numbers = [int(number[0]) for number in map(_NUMBER.search, titles) if number]
    return len(numbers) > 1 and numbers[0] < numbers[-1]


def _whole_lines(section: str, limit: int) -> str:
    """The start and the end of a section. No line is cut, as that could halve a secret."""
    if _size(section) <= limit:
        return section
    encoded = section.encode()
    start, _, _ = encoded[: limit // 2].rpartition(b"\n")
    _, _, end = encoded[len(encoded) - limit // 2 :].partition(b"\n")
    return (b"\n[...]\n".join((start, end)) if start and end else start or end).decode().strip()


def _size(text: str) -> int:
    return len(text.encode())
