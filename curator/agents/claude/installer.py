"""Claude Code."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.agents.claude import paths
from curator.agents.hook_entries import Hook, Launcher
from curator.agents.installer import Installer, Obstacle
from curator.formats.json_editor import JsonEditor


class ClaudeInstaller(Installer):
    name = "claude"
    hooks = (
        Hook("SessionStart"),
        Hook("SubagentStart"),
        Hook("UserPromptSubmit"),
        Hook("PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash"),
        Hook("Stop"),
        Hook("PreCompact"),
        Hook("SessionEnd"),
    )

    def folder(self) -> Path:
        return paths.folder()

    def server_file(self) -> Path:
        is_moved = os.environ.get("CLAUDE_CONFIG_DIR")
        return (self.folder() if is_moved else Path.home()) / ".claude.json"

    def server(self, launcher: Launcher) -> dict[str, Any]:
        return {"type": "stdio", **launcher.server()}

    def obstacles(self, settings: JsonEditor) -> Iterator[Obstacle]:
        if settings.get("disableAllHooks"):
            yield Obstacle(
                "All hooks are turned off.", f"Remove disableAllHooks from {self.hook_file()}."
            )
