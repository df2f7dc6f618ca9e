"""Claude Code."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents.agent import Agent, imports_file, parts_below, read_instructions
from curator.agents.claude import paths
from curator.agents.events import Event
from curator.base.files import checkout_root

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.formats.export_target import ExportTarget
    from curator.formats.importer import Importer
    from curator.transcripts.transcript import TranscriptSource


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    instruction_files = paths.INSTRUCTION_FILES
    rules_folder = ".claude/rules"

    def folder(self) -> Path:
        return paths.folder()

    def is_memory_file(self, path: Path, event: Event) -> bool:
        if path.suffix != ".md":
            return False
        if parts_below(path, self.folder() / "projects")[1:2] == ("memory",):
            return True
        # The event's folder follows the shell, and so may have left the project.
        root = checkout_root(Path(os.environ.get("CLAUDE_PROJECT_DIR") or event.folder))
        for parent in (self.folder(), root / ".claude"):
            if any(parts_below(path, parent / name) for name in paths.SUBAGENT_MEMORY):
                return True
        texts = map(read_instructions, paths.settings_files(root))
        if not any(b"autoMemoryDirectory" in text for text in texts):
            return False  # Without importing the reader of settings, which takes a while.
        from curator.agents.claude import settings

        moved = settings.moved_memory_folder(root)
        return moved is not None and len(parts_below(path, moved)) == 1

    def mcp_session_id(self, request_meta: Mapping[str, object]) -> str | None:
        return os.environ.get("CLAUDE_CODE_SESSION_ID")

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "CLAUDE.md", *self.folder().glob("rules/**/*.md")]

    def loaded_at_start(self, root: Path) -> bytes:
        """It reads AGENTS.md only if that is imported, or if it finds no file of its own."""
        own = super().loaded_at_start(root)
        if any((root / name).exists() for name in self.instruction_files):
            others = [
                name for name in (paths.LINKED_EXPORT, "AGENTS.md") if imports_file(own, name)
            ]
        else:
            others = ["AGENTS.md"]
        texts = [read_instructions(root / name) for name in others]
        return b"\n".join((own, *texts, *_exported_rules(root, with_paths=False)))

    def loaded_with_files(self, root: Path) -> bytes:
        return b"\n".join(_exported_rules(root, with_paths=True))

    def installer(self) -> "Installer":
        from curator.agents.claude.installer import ClaudeInstaller

        return ClaudeInstaller()

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.claude.transcripts import ClaudeTranscripts

        return ClaudeTranscripts()

    def memory_importer(self) -> "Importer":
        from curator.agents.claude.memory import ClaudeMemory

        return ClaudeMemory()

    def export_targets(self) -> "Sequence[ExportTarget]":
        from curator.agents.claude.exports import TARGETS

        return TARGETS


def _exported_rules(root: Path, with_paths: bool) -> list[bytes]:
    """Our rule files that are limited to some paths by their front matter, or the others."""
    folder = root / paths.EXPORTED_RULES
    if not folder.is_dir():
        return []
    rules = map(read_instructions, folder.glob("*.md"))
    return [rule for rule in rules if rule.startswith(b"---") == with_paths]


AGENT = Claude()
