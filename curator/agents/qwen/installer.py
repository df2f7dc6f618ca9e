"""Our entries in Qwen Code's settings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.agents.events import ToolCall
from curator.agents.installer import FAILURES, PROGRAM_NAME, Hook, Obstacle, before_tool_hook
from curator.agents.json_installer import JsonInstaller
from curator.agents.qwen import paths
from curator.formats.json_editor import JsonEditor


class QwenInstaller(JsonInstaller):
    """There is no hook for a subagent's start, as its answer does not reach the subagent."""

    agent_name = "qwen"
    hooks = (
        Hook("SessionStart"),
        Hook("UserPromptSubmit"),
        before_tool_hook("PreToolUse", "edit|write_file|notebook_edit|run_shell_command"),
        Hook("PostToolUse", "read_file|edit|write_file|notebook_edit|run_shell_command"),
        Hook("PostToolUseFailure", "run_shell_command", feature=FAILURES),
        Hook("Stop"),
        Hook("PreCompact"),
        Hook("SessionEnd"),
    )
    can_gate = True

    def hook_file(self) -> Path:
        return paths.settings_file()

    def hook_entry(self, hook: Hook, command: str) -> dict[str, Any]:
        """It shows the name instead of the command line."""
        return {"name": PROGRAM_NAME, **super().hook_entry(hook, command)}

    def trial_call(self, text: str) -> ToolCall:
        file = paths.runtime_folder() / "projects" / "trial" / "memory" / "trial.md"
        return ToolCall("write_file", {"file_path": str(file), "content": text})

    def obstacles(self, text: str, root: Path | None) -> Iterator[Obstacle]:
        if JsonEditor(text).get("disableAllHooks") is True:
            fix = f"Remove disableAllHooks from {self.hook_file()}."
            yield Obstacle("All hooks are turned off.", fix)
