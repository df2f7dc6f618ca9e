"""Reads the instruction files that an audit looks at."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.audit.finding import Fault, Finding
from curator.base.errors import InputError
from curator.formats.importer import FileToImport
from curator.instructions import locations
from curator.instructions.importers import InstructionFiles
from curator.memory.model import Lines

_SILENCER = re.compile(r"<!--\s*memcurator:\s*ignore(?P<whole_file>-file)?\b(?P<causes>[^>]*)-->")
_SAMPLE_FOLDERS = {"fixtures", "__fixtures__", "testdata", "templates", "node_modules", "vendor"}


class AuditedRule(NamedTuple):
    text: str
    files: Sequence[str]
    """The paths that it is limited to, if any."""
    lines: Lines
    headings: Sequence[str]
    words: str
    """Its own text, without headings and lead."""


class AuditedFile:
    """Raises InputError if the file cannot be read."""

    def __init__(self, source: FileToImport) -> None:
        self.path = source.path
        self.source = source
        self.lines = self.source.text.split("\n")
        self.rules = [
            AuditedRule(
                proposal.text, proposal.files, original.lines, original.headings, original.words
            )
            for proposal in InstructionFiles().read(self.source)
            if (original := proposal.original) and original.lines
        ]

    def finding(self, line: int, cause: Fault, sentence: str, subject: str = "") -> Finding:
        return Finding(self.path, line, self._rule_lines(line).first, cause, sentence, subject)

    def line_with(self, text: str) -> int:
        return next((number for number, line in enumerate(self.lines, 1) if text in line), 1)

    def silences(self, finding: Finding) -> bool:
        """A comment silences the rule that it is in, or, on a line of its own, the one below."""
        rule = self._rule_lines(finding.line)
        for number, line in enumerate(self.lines, 1):
            comment = _SILENCER.search(line)
            if comment is None or f"`{comment[0]}`" in line:
                continue
            is_alone = line.strip() == comment[0]
            target = self._next_filled_line(number) if is_alone else number
            causes = set(re.findall(r"\w+", comment["causes"])).intersection(Fault)
            is_in_reach = comment["whole_file"] or rule.first <= target <= rule.last
            if is_in_reach and (not causes or finding.cause in causes):
                return True
        return False

    def _rule_lines(self, line: int) -> Lines:
        around = (rule.lines for rule in self.rules if rule.lines.first <= line <= rule.lines.last)
        return next(around, Lines(line, line))

    def _next_filled_line(self, number: int) -> int:
        below = enumerate(self.lines[number:], number + 1)
        return next((later for later, line in below if line.strip()), number)


def discover(root: Path, folder: Path) -> list[Path]:
    """A checkout's instruction files in a folder. Samples are about some other project."""
    return [
        path
        for path in locations.instruction_files(root)
        if path.is_relative_to(folder)
        and _SAMPLE_FOLDERS.isdisjoint(path.relative_to(folder).parts)
    ]


def read_all(root: Path, paths: Iterable[Path]) -> tuple[list[AuditedFile], list[Finding]]:
    """The files and those that they import, each once, and a finding for each unreadable one."""
    files = []
    unreadable = []
    seen = set()
    # Links come last, so that a file is reported under its own name.
    queue = [FileToImport(path) for path in sorted(paths, key=os.path.islink)]
    for source in queue:  # The list grows meanwhile.
        path = source.path
        if path.resolve() in seen:
            continue
        seen.add(path.resolve())
        try:
            file = AuditedFile(source)
            linked = InstructionFiles().linked(source)
            queue += (each for each in linked if each.path.is_relative_to(root))
        except InputError as error:
            unreadable.append(Finding(path, 1, 1, Fault.BROKEN, f"The file {error}."))
        else:
            files.append(file)
    return files, unreadable
