"""What a project's instruction files already tell its agents."""

import re
from collections.abc import Iterator
from pathlib import Path

from curator.base import log
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.instructions import locations
from curator.memory.terms import says_the_same

_MAX_FILE_BYTES = 1024 * 1024
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")
_BLOCK_START = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*+#]|\d+[.)]) )")
_SENTENCE_END = re.compile(r"(?<=[.!。])\s+|; ")


class KnownRules:
    def __init__(self, cwd: Path | None, root: Path | None) -> None:
        paths = locations.personal_files()
        if cwd and root:
            folders = [folder for folder in (cwd, *cwd.parents) if folder.is_relative_to(root)]
            paths += (folder / name for folder in folders for name in locations.project_files())
            paths += locations.rule_files(root)
        self._statements: set[str] = set()
        """Each paragraph or list item, and each of its sentences."""
        for text in _texts(paths):
            for block in _BLOCK_START.split(text):
                line = " ".join(block.split())
                self._statements.update([line, *_SENTENCE_END.split(line)])

    def already_say(self, text: str) -> bool:
        """Whether they hold the text's first sentence, which the rest only explains."""
        first_line, _, _ = text.partition("\n")
        without_reason, _, _ = first_line.partition(" because ")
        claim = _SENTENCE_END.split(without_reason)[0]
        # A long paragraph has nearly any handful of words somewhere in it.
        short = (known for known in self._statements if len(known) <= 4 * len(claim) + 80)
        return any(says_the_same(known, claim) for known in short)


def _texts(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        text = _read(path)
        yield text
        for imported in _IMPORT.findall(text):
            yield _read(path.parent / imported)


def _read(path: Path) -> str:
    with log.ignoring(OSError, InputError, because="an agent cannot read that file either"):
        if path.is_file() and path.stat().st_size <= _MAX_FILE_BYTES:
            return decode(path.read_bytes())
    return ""
