"""Exports to `CLAUDE.md`, and to a file for each topic under `.claude/rules/`."""

import json
import re
from collections import defaultdict
from pathlib import Path

from curator.agents.claude import paths
from curator.base import globs
from curator.base.hashing import digest
from curator.base.user_files import UserFile
from curator.base.words import plural
from curator.formats import managed_block
from curator.formats.export_target import (
    ExportedFile,
    ExportRequest,
    ExportTarget,
    block_body,
    inline_or_linked,
)
from curator.guard.hidden import visible
from curator.memory.model import Memory

_MAX_NAME_LENGTH = 40


def claude_rules(request: ExportRequest) -> list[ExportedFile]:
    """A file for each topic. One that is about some paths is loaded when they are touched."""
    root = Path(request.export.root)
    topics: dict[tuple[str, tuple[str, ...]], list[Memory]] = defaultdict(list)
    for memory in request.lasting:
        patterns = tuple(sorted({p for file in memory.files for p in _patterns(root, file)}))
        topics[_file_name(memory, patterns), patterns].append(memory)
    exported = {}
    for (name, patterns), memories in topics.items():
        file = request.file(f"{paths.EXPORTED_RULES}/{name}.md")
        exported[name] = ExportedFile(file, block_body(memories), _front_matter(patterns))
    for path in (root / paths.EXPORTED_RULES).glob("*.md"):
        if path.stem not in exported:  # Its topic has no memories any more.
            file = request.file(f"{paths.EXPORTED_RULES}/{path.name}")
            exported[path.stem] = ExportedFile(file, body="", front_matter="")
    return list(exported.values())


def _file_name(memory: Memory, patterns: tuple[str, ...]) -> str:
    topic = next(iter(patterns or memory.tags), plural(memory.kind))
    words = re.findall(r"[^\W_]+", topic.lower())
    name = "-".join(words)[-_MAX_NAME_LENGTH:].strip("-") or "notes"
    return f"{name}-{digest(patterns)[:6]}" if patterns else name


def _patterns(root: Path, file: str) -> list[str]:
    path = visible(globs.bare(file)).replace("\n", " ")
    if not path or path.startswith(("/", "~", "../")):
        return []
    if globs.is_glob(path):
        return [path if "/" in path else f"**/{path}"]
    is_folder = file.endswith("/") or (len(path) < 250 and (root / path).is_dir())
    return [re.sub(r"[\[\]]", r"\\\g<0>", path) + "/**" * is_folder]


def _front_matter(patterns: tuple[str, ...]) -> str:
    if not patterns:
        return ""
    # Claude Code ends front matter at the first `---`, even inside a string.
    quoted = (json.dumps(p, ensure_ascii=False).replace("---", r"\x2d--") for p in patterns)
    return "\n".join(("---", "paths:", *(f"  - {item}" for item in quoted), "---", ""))


def claude_md(request: ExportRequest) -> list[ExportedFile]:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one imports it."""
    file = request.file("CLAUDE.md")
    if not _hides_agents_md(request, file):
        return inline_or_linked(request, file, paths.LINKED_EXPORT)
    if request.is_removal:
        own, linked = inline_or_linked(request, file, paths.LINKED_EXPORT)
        warning = (
            "CLAUDE.md stays for your own text, and hides AGENTS.md unless you add @AGENTS.md."
        )
        return [own._replace(warning=warning), linked]
    if "agents-md" in request.others:  # The import brings the memories.
        request = request._replace(memories=())
    return inline_or_linked(request, file, paths.LINKED_EXPORT, imports=["AGENTS.md"])


def _hides_agents_md(request: ExportRequest, file: UserFile) -> bool:
    """Whether it is only because we made CLAUDE.md that AGENTS.md is no longer read."""
    other_files = (request.file(name) for name in paths.INSTRUCTION_FILES if name != "CLAUDE.md")
    if not request.export.made_file or any(other.exists for other in other_files):
        return False
    has_content = bool(managed_block.without(file.text).strip() or request.lasting)
    return has_content and request.file("AGENTS.md").exists


TARGETS = (
    ExportTarget("claude-md", "CLAUDE.md", claude_md, is_linkable=True),
    ExportTarget("claude-rules", ".claude/rules/", claude_rules),
)
