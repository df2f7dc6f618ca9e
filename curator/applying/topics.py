"""An agent's own memory: a file for each topic, and an index with a line for each file."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from curator.applying.source_file import Line, SourceFile
from curator.formats import front_matter, memory_index
from curator.formats.fields import Fields
from curator.formats.importer import FileToImport
from curator.formats.rules.rule import Rule
from curator.importing import imports
from curator.memory.model import Lines

_DESCRIPTION = re.compile(r"""["']?description["']?\s*:""")
_LINK = re.compile(r".*?\]\([^)]*\)")


def is_topic(source: SourceFile) -> bool:
    file = FileToImport(source.path, content=source.file.content)
    importer = imports.importer_of(file)
    return importer is not None and importer.is_topic(file)


def description(source: SourceFile) -> str:
    fields, _ = front_matter.blanked(source.text.replace("\r\n", "\n"))
    return Fields(fields).word("description") or ""


def index_of(topic: Path) -> Path | None:
    """The index is beside the topic, or in the folder above."""
    for folder in topic.parents[:2]:
        if (folder / memory_index.NAME).is_file():
            return folder / memory_index.NAME
    return None


def unlist(index: SourceFile, topic: Path) -> None:
    for lines in _pointers(index, topic):
        rules = (rule for rule in index.finder.rules if lines.first in rule.lines.numbers)
        index.remove(next(rules, Rule((), "", ""))._replace(lines=lines))


def describe(source: SourceFile, title: str) -> None:
    """Replace the description in a topic's front matter, which may go on in indented lines."""
    for number, line in enumerate(source.lines, 1):
        if name := _DESCRIPTION.match(line.text):
            last = number
            while last < len(source.lines) and source.lines[last].text.startswith((" ", "\t")):
                last += 1
            value = json.dumps(title, ensure_ascii=False)
            source.replace(Lines(number, last), [Line(f"{name[0]} {value}")])
            return


def relist(index: SourceFile, topic: Path, title: str) -> None:
    """Replace what the index says after its link to a topic, as that is what the agent loads."""
    for lines in _pointers(index, topic):
        (line,) = index.at(lines)
        link = _LINK.match(line.text)
        if link and index.can_hold(title):
            dash = "—" if index.can_hold("—") else "-"
            index.replace(lines, [Line(f"{link[0]} {dash} {title}")])


def _pointers(index: SourceFile, topic: Path) -> Iterator[Lines]:
    for number, line in enumerate(index.lines, 1):
        if memory_index.topic_of(line.text, index.path.parent) == topic:
            yield Lines(number, number)
