"""Our entries in Cursor's settings."""

from pathlib import Path
from typing import Any

from curator.agents.cursor import paths
from curator.agents.flat_installer import FlatJsonInstaller
from curator.agents.installer import FAILURES, Hook, Launcher, before_tool_hook


class CursorInstaller(FlatJsonInstaller):
    """Its command-line client ignores the whole file if it does not know one of the events."""

    agent_name = "cursor"
    hooks = (
        Hook("sessionStart"),
        Hook("beforeSubmitPrompt"),
        before_tool_hook("preToolUse", "Write|Delete|Shell"),
        Hook("postToolUse", "Read|Write|Shell"),
        Hook("postToolUseFailure", "Shell", feature=FAILURES),
        Hook("stop"),
        Hook("preCompact"),
        Hook("sessionEnd"),
    )

    def hook_file(self) -> Path:
        return paths.folder() / "hooks.json"

    def server_file(self) -> Path:
        return paths.folder() / "mcp.json"

    def server_command(self, launcher: Launcher) -> dict[str, Any]:
        """The editor starts the user's servers in the home folder, and fills in this variable."""
        server = launcher.server()
        return {**server, "args": [*server["args"], "--folder", "${workspaceFolder}"]}
