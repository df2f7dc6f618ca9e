"""Claude Code's auto memory: an index called `MEMORY.md`, and a file for each topic."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from curator.agents import folder_names
from curator.agents.claude import paths, settings
from curator.agents.claude.transcripts import ClaudeReader
from curator.agents.topic_memory import TopicMemory, project_root, session_of, working_folder
from curator.formats import memory_index
from curator.formats.importer import FileToImport, located
from curator.memory.model import Scope

_SESSION_ID = re.compile(r"[\w-]{1,64}")
_WORKTREES = "/.claude/worktrees"


class ClaudeMemory(TopicMemory):
    recognises_broadly = True
    name, title = "claude", "Claude Code's auto memory"

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        yield from paths.folder().glob("projects/*/memory/**/*.md")
        for parent in (paths.folder(), *(root / ".claude" for root in roots)):
            for name in paths.SUBAGENT_MEMORY:
                yield from parent.glob(f"{name}/*/*.md")
        for root in (None, *roots):
            if folder := settings.moved_memory_folder(root):
                yield from folder.glob("*.md")

    def recognises(self, file: FileToImport) -> bool:
        if not file.is_markdown:
            return False
        if _has_fields_of_a_topic(file) or file.path.name == memory_index.NAME:
            return True
        if file.is_under("memory", *paths.SUBAGENT_MEMORY):
            return True
        return any(_is_in_moved_folder(file, root) for root in (None, *file.roots))

    def loaded_by(self, root: Path | None) -> str | None:
        if os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") == "1":
            return None
        return None if settings.lookup("autoMemoryEnabled", root).value is False else "Claude Code"

    def place(self, file: FileToImport) -> dict[str, Any]:
        if not _is_in_moved_folder(file, None):
            owners = [root for root in file.roots if _is_in_moved_folder(file, root)]
            if len(owners) == 1:
                return located(str(owners[0]))
        for folder in file.path.parents:
            if folder.name in paths.SUBAGENT_MEMORY:
                if folder.parent == paths.folder():
                    return {"place": Scope.GLOBAL}
                return located(str(folder.parent.parent))
            if folder.name == "memory":
                return located(_working_folder(file, folder.parent))
        return {}


def _has_fields_of_a_topic(file: FileToImport) -> bool:
    fields = file.fields()
    return fields.has("originSessionId") or (fields.has("name") and fields.has("type", "metadata"))


def _is_in_moved_folder(file: FileToImport, root: Path | None) -> bool:
    """Whether a checkout's settings, or for None the user's, keep the memory where this file is."""
    return file.path.parent == settings.moved_memory_folder(root)


def _working_folder(file: FileToImport, project: Path) -> str | None:
    """Folders whose names differ only in punctuation, or in non-Latin letters, share `project`."""
    session_id = session_of(file) or ""
    if _SESSION_ID.fullmatch(session_id):
        own = working_folder(project / f"{session_id}.jsonl", ClaudeReader)
        if own and folder_names.dashed(Path(own)) == project.name:
            return own.partition(_WORKTREES)[0]
    # A worktree's memory is about its repository, and outlives it.
    repository, _, _ = project.name.partition(folder_names.dashed(Path(_WORKTREES)))
    found = project_root(project.parent / repository, tuple(file.roots), "*.jsonl", ClaudeReader)
    return found or project_root(project, tuple(file.roots), "*.jsonl", ClaudeReader)
