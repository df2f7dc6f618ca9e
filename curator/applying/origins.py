"""Which files a project's memories were imported from, and where in them each one stands."""

import os
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.applying.source_file import SourceFile
from curator.base.files import checkout_root
from curator.base.home import expanded
from curator.formats.importer import FileToImport
from curator.formats.instruction_lines import comparable
from curator.formats.rules.rule import Rule
from curator.guard.spans import MARKER
from curator.instructions import locations
from curator.memory.model import Kind, Lines, Memory, Place
from curator.memory.text import wording
from curator.store.snapshot import Snapshot


class Occurrence(NamedTuple):
    """A memory, and the rule that it was imported from."""

    memory: Memory
    rule: Rule


def memories_by_file(
    snapshot: Snapshot, place: Place, root: Path | None
) -> dict[Path, list[Memory]]:
    """The imported memories of a place, and any others that are from the same checkout or file."""
    project = snapshot.projects.get(place)
    former_roots = [Path(path) for path in project.paths] if project else []
    by_name: dict[str, list[Memory]] = defaultdict(list)
    for memory in snapshot.memories.values():
        if memory.kind is not Kind.PROGRESS and not memory.retires:
            for name in _names_of_files(memory):
                by_name[name].append(memory)
    paths: dict[Hashable, Path] = {}
    found: dict[Path, dict[str, Memory]] = defaultdict(dict)
    for name, memories in sorted(by_name.items()):
        path = _after_a_move(expanded(name), former_roots, root)
        is_wanted = any(memory.place == place for memory in memories) or _is_in(root, path)
        was_imported = locations.tool_that_loads(path) or any(_is_from(m, name) for m in memories)
        if is_wanted and was_imported and _is_markdown(path):
            status = path.stat()
            first_name = paths.setdefault((status.st_dev, status.st_ino), path)
            found[first_name].update((memory.id, memory) for memory in memories)
    return {path: list(memories.values()) for path, memories in found.items()}


def occurrences(source: SourceFile, memories: Sequence[Memory]) -> Iterator[Occurrence]:
    """Where the memories stand. One that the file has twice stands in both places."""
    file_wording = wording(source.text)
    copies: dict[str, list[Rule]] = defaultdict(list)
    for each in source.finder.rules:
        copies[each.text].append(each)
    for memory in memories:
        rule = source.finder.find(memory) if _may_be_in(file_wording, memory) else None
        if rule is None:
            continue
        if rule in copies[rule.text]:
            yield from (Occurrence(memory, copy) for copy in copies[rule.text])
        else:
            yield Occurrence(memory, _with_context(source, rule, memory))


def _names_of_files(memory: Memory) -> set[str]:
    """A rule that several files share is one memory, whose sources name all of them."""
    if memory.original is None:
        return set()
    origins = (source.origin or "" for source in memory.sources)
    others = (os.path.expanduser(name) for name in origins)  # noqa: PTH111 (it never raises)
    return {memory.original.path, *filter(os.path.isabs, others)}


def _is_from(memory: Memory, name: str) -> bool:
    return memory.original is not None and memory.original.path == name


def _is_in(root: Path | None, path: Path) -> bool:
    """A checkout inside another one is a project of its own."""
    return root is not None and path.is_relative_to(root) and checkout_root(path.parent) == root


def _after_a_move(path: Path, former_roots: Sequence[Path], root: Path | None) -> Path:
    for former in former_roots:
        if root and path.is_relative_to(former) and not former.exists():
            return root / path.relative_to(former)
    return path


def _is_markdown(path: Path) -> bool:
    return FileToImport(path).is_markdown and os.path.isfile(path)  # noqa: PTH113 (it never raises)


def _may_be_in(file_wording: str, memory: Memory) -> bool:
    """A quick test, which spares a search of the file for each rule that has left it."""
    words = memory.original.words if memory.original else ""
    first_line, _, _ = words.partition("\n")
    return all(wording(part) in file_wording for part in MARKER.split(first_line))


def _with_context(source: SourceFile, passage: Rule, memory: Memory) -> Rule:
    """For a memory that is not one rule as files are split today: its headings and its lead."""
    first = passage.lines.first
    around = next((rule for rule in source.finder.rules if rule.lines.last >= first), None)
    if around is None:
        return passage
    said = [comparable(line) for line in memory.text.split("\n")]
    own_leads = [
        Lines(number, number)
        for number in range(around.lines.first, first)
        if (line := comparable(source.lines[number - 1].text))
        and any(each == line or each.endswith(f": {line}") for each in said)
    ]
    return passage._replace(
        headings=around.headings,
        heading_lines=tuple(lines for lines in around.heading_lines if lines.last < first),
        lead_lines=tuple(lines for lines in (*around.lead_lines, *own_leads) if lines.last < first),
    )
