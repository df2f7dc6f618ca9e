"""Our entries in Gemini CLI's settings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.agents.events import ToolCall
from curator.agents.gemini import paths
from curator.agents.installer import PROGRAM_NAME, Hook, Obstacle, before_tool_hook
from curator.agents.json_installer import JsonInstaller
from curator.formats.json_editor import JsonEditor


class GeminiInstaller(JsonInstaller):
    agent_name = "gemini"
    hooks = (
        Hook("SessionStart"),
        Hook("BeforeAgent"),
        before_tool_hook("BeforeTool", "write_file|replace|run_shell_command"),
        Hook("AfterTool", "read_file|replace|write_file|run_shell_command"),
        Hook("AfterAgent"),
        Hook("PreCompress", "manual"),  # The automatic one comes before every model call.
        Hook("SessionEnd"),
    )
    can_gate = True

    def hook_file(self) -> Path:
        return paths.folder() / "settings.json"

    def hook_entry(self, hook: Hook, command: str) -> dict[str, Any]:
        """It counts in milliseconds, and shows the name instead of the command line."""
        entry = super().hook_entry(hook, command)
        return {"name": PROGRAM_NAME, **entry, "timeout": hook.seconds * 1000}

    def trial_call(self, text: str) -> ToolCall:
        file = paths.folder() / "tmp" / "trial" / "memory" / "trial.md"
        return ToolCall("write_file", {"file_path": str(file), "content": text})

    def obstacles(self, text: str, root: Path | None) -> Iterator[Obstacle]:
        settings = JsonEditor(text)
        disabled = settings.get("hooksConfig", "disabled")
        if settings.get("hooksConfig", "enabled") is False:
            fix = f"Set hooksConfig.enabled to true in {self.hook_file()}."
            yield Obstacle("All hooks are turned off.", fix)
        elif isinstance(disabled, list) and PROGRAM_NAME in disabled:
            fix = f"Take {PROGRAM_NAME} out of hooksConfig.disabled in {self.hook_file()}."
            yield Obstacle("Our hooks are turned off.", fix)
        if (paths.sandbox_folder() / "tmp").is_dir():
            yield Obstacle(
                "In its macOS sandbox, hooks serve memories but cannot queue sessions.",
                "Keep the pane open, or run `memcurator capture --all`: both find those sessions.",
                is_fatal=False,
            )
