"""What a project's instruction files already tell its agents."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from curator.agents.sessions import personal_instructions
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.memory.terms import says_the_same

_NAMES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    ".claude/CLAUDE.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
)
_LARGEST_FILE = 1024 * 1024
_IMPORT = re.compile(r"(?<!\S)@([\w./-]+\.md)\b")
_BLOCK_START = re.compile(r"\n\s*\n|\n(?=\s*(?:[-*+#]|\d+[.)]) )")
_SENTENCE_END = re.compile(r"(?<=[.!。])\s+|; ")


class Instructions:
    def __init__(self, cwd: Path | None, root: Path | None) -> None:
        paths = list(personal_instructions())
        if cwd and root:
            folders = [folder for folder in (cwd, *cwd.parents) if folder.is_relative_to(root)]
            paths += (folder / name for folder in folders for name in _NAMES)
            paths += root.glob(".claude/rules/**/*.md")
        blocks = [" ".join(b.split()) for text in _texts(paths) for b in _BLOCK_START.split(text)]
        self._statements = {
            part for block in blocks for part in (block, *_SENTENCE_END.split(block))
        }

    def already_say(self, text: str) -> bool:
        """Whether they hold the text's first sentence, which the rest only explains."""
        claim = _SENTENCE_END.split(text.partition("\n")[0].partition(" because ")[0])[0]
        # A long paragraph has nearly any handful of words somewhere in it.
        short = (known for known in self._statements if len(known) <= 4 * len(claim) + 80)
        return any(says_the_same(known, claim) for known in short)


def _texts(paths: list[Path]) -> Iterator[str]:
    for path in paths:
        text = _read(path)
        yield text
        yield from (_read(path.parent / imported) for imported in _IMPORT.findall(text))


def _read(path: Path) -> str:
    with suppress(OSError, InputError):
        if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
            return decode(path.read_bytes())
    return ""
