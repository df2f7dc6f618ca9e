"""Gemini CLI."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.agents.gemini import paths
from curator.agents.hook_entries import NAME, Hook
from curator.agents.installer import Installer, Obstacle
from curator.formats.json_editor import JsonEditor


class GeminiInstaller(Installer):
    name = "gemini"
    hooks = (
        Hook("SessionStart"),
        Hook("BeforeAgent"),
        Hook("AfterTool", "read_file|replace|write_file|run_shell_command"),
        Hook("AfterAgent"),
        Hook("PreCompress", "manual"),  # The automatic one comes before every model call.
        Hook("SessionEnd"),
    )

    def folder(self) -> Path:
        return paths.folder()

    def handler(self, hook: Hook, command: str) -> dict[str, Any]:
        """It counts in milliseconds, and shows the name instead of the command line."""
        return {"name": NAME, **super().handler(hook, command), "timeout": 5000}

    def obstacles(self, settings: JsonEditor) -> Iterator[Obstacle]:
        disabled = settings.get("hooksConfig", "disabled")
        if settings.get("hooksConfig", "enabled") is False:
            yield Obstacle(
                "All hooks are turned off.",
                f"Set hooksConfig.enabled to true in {self.hook_file()}.",
            )
        elif isinstance(disabled, list) and NAME in disabled:
            yield Obstacle(
                "Our hooks are turned off.",
                f"Take {NAME} out of hooksConfig.disabled in {self.hook_file()}.",
            )
