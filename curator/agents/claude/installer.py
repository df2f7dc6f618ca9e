"""Our entries in Claude Code's settings."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.agents.claude import paths, settings
from curator.agents.events import ToolCall
from curator.agents.installer import FAILURES, Hook, Launcher, Obstacle, before_tool_hook
from curator.agents.json_installer import JsonInstaller


class ClaudeInstaller(JsonInstaller):
    agent_name = "claude"
    hooks = (
        Hook("SessionStart"),
        Hook("SubagentStart"),
        Hook("UserPromptSubmit"),
        before_tool_hook("PreToolUse", "Edit|MultiEdit|Write|NotebookEdit|Bash"),
        Hook("PostToolUse", "Read|Edit|MultiEdit|Write|NotebookEdit|Bash"),
        Hook("PostToolUseFailure", "Bash", feature=FAILURES),
        Hook("Stop"),
        Hook("PreCompact"),
        Hook("SessionEnd"),
    )
    can_gate = True

    def hook_file(self) -> Path:
        return paths.folder() / "settings.json"

    def server_file(self) -> Path:
        return paths.state_file()

    def server_entry(self, launcher: Launcher) -> dict[str, Any]:
        return {"type": "stdio", **launcher.server()}

    def trial_call(self, text: str) -> ToolCall:
        file = paths.folder() / "projects" / "trial" / "memory" / "trial.md"
        return ToolCall("Write", {"file_path": str(file), "content": text})

    def obstacles(self, text: str, root: Path | None) -> Iterator[Obstacle]:
        disabled = settings.lookup("disableAllHooks", root)
        if disabled.value:
            where = "" if disabled.file == self.hook_file() else " in this project"
            fix = f"Remove disableAllHooks from {disabled.file}."
            yield Obstacle(f"All hooks are turned off{where}.", fix)
