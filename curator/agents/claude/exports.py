"""Exports to `CLAUDE.md`, and to a file for each topic under `.claude/rules/`."""

import json
import re
from collections import defaultdict
from pathlib import Path

from curator.agents.loaded import CLAUDE_FILES, RULES
from curator.base import globs
from curator.base.hashing import digest
from curator.base.words import plural
from curator.formats import managed_block
from curator.formats.export_target import ExportedFile, ExportRequest, block_body, inline_or_linked
from curator.guard.hidden import visible
from curator.memory.model import Memory

_LONGEST_NAME = 40


def claude_rules(request: ExportRequest) -> list[ExportedFile]:
    root = Path(request.export.root)
    topics: dict[tuple[str, tuple[str, ...]], list[Memory]] = defaultdict(list)
    for memory in request.lasting:
        paths = tuple(sorted({p for file in memory.files for p in _patterns(root, file)}))
        topics[_name(memory, paths), paths].append(memory)
    parts = {
        name: ExportedFile(
            request.file(f"{RULES}/{name}.md"), block_body(memories), _front_matter(paths)
        )
        for (name, paths), memories in topics.items()
    }
    outdated = (path for path in (root / RULES).glob("*.md") if path.stem not in parts)
    return [
        *parts.values(),
        *(ExportedFile(request.file(f"{RULES}/{p.name}"), "", "") for p in outdated),
    ]


def _name(memory: Memory, paths: tuple[str, ...]) -> str:
    topic = paths[0] if paths else memory.tags[0] if memory.tags else plural(memory.kind)
    name = "-".join(re.findall(r"[^\W_]+", topic.lower()))[-_LONGEST_NAME:].strip("-") or "notes"
    return f"{name}-{digest(paths)[:6]}" if paths else name


def _patterns(root: Path, file: str) -> list[str]:
    path = visible(globs.bare(file)).replace("\n", " ")
    if not path or path.startswith(("/", "~", "../")):
        return []
    if globs.is_glob(path):
        return [path if "/" in path else f"**/{path}"]
    is_folder = file.endswith("/") or (len(path) < 250 and (root / path).is_dir())
    return [re.sub(r"[\[\]]", r"\\\g<0>", path) + "/**" * is_folder]


def _front_matter(paths: tuple[str, ...]) -> str:
    # Claude Code ends front matter at the first `---`, even inside a string.
    items = (json.dumps(path, ensure_ascii=False).replace("---", r"\x2d--") for path in paths)
    return (
        "---\npaths:\n{}---\n".format("".join(f"  - {item}\n" for item in items)) if paths else ""
    )


def claude_md(request: ExportRequest) -> list[ExportedFile]:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one imports it."""
    file = request.file("CLAUDE.md")
    was_first = request.export.made_file and not any(
        request.file(name).exists for name in CLAUDE_FILES[1:]
    )
    is_theirs = bool(managed_block.without(file.text).strip())
    hides = was_first and request.file("AGENTS.md").exists and (is_theirs or bool(request.lasting))
    if hides and request.is_removal:
        warning = (
            "CLAUDE.md stays for your own text, and hides AGENTS.md unless you add @AGENTS.md."
        )
        return [
            part._replace(warning=warning) if part.file is file else part
            for part in inline_or_linked(request, file, "claude", [])
        ]
    if hides and "agents-md" in request.others:
        return inline_or_linked(request._replace(memories=()), file, "claude", ["AGENTS.md"])
    return inline_or_linked(request, file, "claude", ["AGENTS.md"] * hides)
