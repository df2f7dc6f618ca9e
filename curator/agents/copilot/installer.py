"""Our entries in Copilot CLI's settings. The hooks have a file to themselves."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from curator.agents.copilot import paths
from curator.agents.flat_installer import FlatJsonInstaller
from curator.agents.installer import PROGRAM_NAME, Hook, Launcher, Obstacle, before_tool_hook
from curator.base import log, user_files
from curator.base.errors import InputError
from curator.formats.json_editor import JsonEditor


class CopilotInstaller(FlatJsonInstaller):
    """With events spelt as Claude Code spells them, it sends that agent's fields and tool names."""

    agent_name = "copilot"
    hooks = (
        Hook("SessionStart"),
        Hook("SubagentStart"),
        Hook("UserPromptSubmit"),
        # It denies the call if this fails. `Launcher.hook` never does, even with memcurator gone.
        before_tool_hook("PreToolUse", "Edit|Write|Bash"),
        Hook("PostToolUse", "Read|Edit|Write|Bash"),
        Hook("Stop"),
        Hook("PreCompact"),
        Hook("SessionEnd"),
    )

    def hook_file(self) -> Path:
        return paths.folder() / "hooks" / f"{PROGRAM_NAME}.json"

    def server_file(self) -> Path:
        return paths.server_file()

    def server_entry(self, launcher: Launcher) -> dict[str, Any]:
        return {"type": "local", **launcher.server(), "tools": ["*"]}

    def obstacles(self, text: str, root: Path | None) -> Iterator[Obstacle]:
        for file in (self.hook_file(), paths.folder() / "settings.json"):
            with log.ignoring(InputError, because="Copilot CLI reports its own broken settings"):
                if JsonEditor(user_files.read(file).text).get("disableAllHooks") is True:
                    fix = f"Remove disableAllHooks from {file}."
                    yield Obstacle("Our hooks are turned off.", fix)
