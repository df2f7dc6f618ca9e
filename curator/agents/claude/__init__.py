"""Claude Code."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents.agent import Agent, parts_below
from curator.agents.claude import paths
from curator.agents.events import Event
from curator.agents.folder_names import dashed
from curator.agents.loading import Loader, by_paths_field, markdown_below, read_file
from curator.base.files import checkout_root

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.formats.export_target import ExportTarget
    from curator.formats.importer import Importer
    from curator.formats.rule_folders import RuleFormat
    from curator.transcripts.transcript import TranscriptSource

_IMPORT_DEPTH = 4
_MAX_INDEX_BYTES = 25_000
_MAX_INDEX_LINES = 200


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    instruction_files = paths.INSTRUCTION_FILES
    rules_folder = paths.RULES
    provider_variables = (
        "ANTHROPIC_BASE_URL",
        "CLAUDE_CODE_USE_BEDROCK",
        "CLAUDE_CODE_USE_FOUNDRY",
        "CLAUDE_CODE_USE_VERTEX",
    )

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
        texts = filter(None, map(read_file, paths.settings_files(root)))
        if not any(b"autoMemoryDirectory" in text for text in texts):
            return False  # Without importing the reader of settings, which takes a while.
        from curator.agents.claude import settings

        moved = settings.moved_memory_folder(root)
        return moved is not None and len(parts_below(path, moved)) == 1

    def mcp_session_id(self, request_meta: Mapping[str, object]) -> str | None:
        return os.environ.get("CLAUDE_CODE_SESSION_ID")

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "CLAUDE.md", *markdown_below(self.folder() / "rules")]

    def load_instructions(self, loader: Loader) -> None:
        """It reads AGENTS.md only if that is imported, or if it finds no file of its own."""
        loader.load(self.folder() / "CLAUDE.md", _IMPORT_DEPTH)
        own = (folder / name for folder in loader.folders for name in self.instruction_files)
        if not any(map(loader.exists, own)):
            loader.load_named(["AGENTS.md"], _IMPORT_DEPTH)
        loader.load_named(self.instruction_files, _IMPORT_DEPTH, in_subfolders=True)
        for folder in (self.folder() / "rules", loader.root / self.rules_folder):
            loader.load_rules(folder, "*.md", by_paths_field, _IMPORT_DEPTH)
        self._load_memory_index(loader)

    def _load_memory_index(self, loader: Loader) -> None:
        folder = self.folder() / "projects" / dashed(loader.root) / "memory"
        is_enabled = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") != "1"
        texts = filter(None, map(read_file, paths.settings_files(loader.root)))
        if any(b"autoMemory" in text for text in texts):  # The reader is slow to import.
            from curator.agents.claude import settings

            folder = settings.moved_memory_folder(loader.root) or folder
            is_enabled &= settings.lookup("autoMemoryEnabled", loader.root).value is not False
        if is_enabled and (index := read_file(folder / "MEMORY.md")):
            lines = index[:_MAX_INDEX_BYTES].splitlines(keepends=True)[:_MAX_INDEX_LINES]
            loader.load(folder / "MEMORY.md", limit=sum(map(len, lines)))

    def installer(self) -> "Installer":
        from curator.agents.claude.installer import ClaudeInstaller

        return ClaudeInstaller()

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.claude.transcripts import ClaudeTranscripts

        return ClaudeTranscripts()

    def one_shot(self) -> "OneShot":
        from curator.agents.claude.one_shot import ClaudeOneShot

        return ClaudeOneShot()

    def memory_importer(self) -> "Importer":
        from curator.agents.claude.memory import ClaudeMemory

        return ClaudeMemory()

    def export_targets(self) -> "Sequence[ExportTarget]":
        from curator.agents.claude.exports import TARGETS

        return TARGETS

    def rule_format(self) -> "RuleFormat":
        from curator.agents.claude.exports import RULES

        return RULES


AGENT = Claude()
