"""Which memories an agent loads by itself, from the files that they were exported to.

The files are believed rather than our own record, as a checkout may hold an older export.
"""

import re
from pathlib import Path

CODEX_READS = 32 * 1024
CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
LINKED = {"claude": ".claude/memcurator.md", "gemini": ".gemini/memcurator.md"}
RULES = ".claude/rules/memcurator"

Checksums = dict[str, str]
"""The checksum of each memory's text as it was exported, by its id."""

_SEAL = rb"<!-- (\S+) (?:expires \S+|pinned) ([0-9a-f]{8}) -->"
_LARGEST = 4 * 1024 * 1024


def at_start(root: Path, agent: str) -> Checksums:
    if agent == "codex":
        return _checksums(
            (_read(root, "AGENTS.override.md") or _read(root, "AGENTS.md"))[:CODEX_READS]
        )
    text = b"\n".join(
        _read(root, n) for n in (CLAUDE_FILES if agent == "claude" else ["GEMINI.md"])
    )
    imports = [
        name
        for name in (LINKED[agent], "AGENTS.md")
        if re.search(rf"@(?:\./)?{name}".encode(), text)
    ]
    if agent == "claude" and not any((root / name).exists() for name in CLAUDE_FILES):
        imports = ["AGENTS.md"]
    rules = (rule for rule in _rules(root, agent) if not rule.startswith(b"---"))
    return _checksums(b"\n".join((text, *(_read(root, name) for name in imports), *rules)))


def with_files(root: Path, agent: str) -> Checksums:
    """Those that it loads when it touches their files."""
    return _checksums(b"\n".join(rule for rule in _rules(root, agent) if rule.startswith(b"---")))


def _rules(root: Path, agent: str) -> list[bytes]:
    rules = (root / RULES).glob("*.md") if agent == "claude" and (root / RULES).is_dir() else ()
    return [_read(rule.parent, rule.name) for rule in rules]


def _read(folder: Path, name: str) -> bytes:
    try:
        with (folder / name).open("rb") as file:
            return file.read(_LARGEST)
    except OSError:
        return b""


def _checksums(text: bytes) -> Checksums:
    found = re.findall(_SEAL, text) if b"<!-- " in text else ()
    return {key.decode(errors="replace"): checksum.decode() for key, checksum in found}
