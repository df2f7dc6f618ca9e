"""Claude Code."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.agents.agent import Agent, Obstacle
from curator.agents.entries import Hook, Launcher
from curator.agents.json_editor import JsonEditor
from curator.sessions import claude


class Claude(Agent):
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
        return claude.folder()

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
