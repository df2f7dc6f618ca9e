"""What there is to know about an agent in order to connect it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from curator.agents import hook_entries
from curator.agents.hook_entries import Hook, Launcher
from curator.agents.registry import TITLES
from curator.formats.json_editor import JsonEditor


class Obstacle(NamedTuple):
    """Why installed hooks would not run."""

    problem: str
    fix: str


class Installer:
    """By default, hooks and MCP servers are entries of JSON files, in one shape."""

    name: ClassVar[str]
    hooks: ClassVar[Sequence[Hook]]
    advice: ClassVar[str] = ""
    """What the user has to do after installing."""
    keeps_positions: ClassVar[bool] = False

    @property
    def title(self) -> str:
        return TITLES[self.name]

    def folder(self) -> Path:
        raise NotImplementedError

    def hook_file(self) -> Path:
        return self.folder() / "settings.json"

    def server_file(self) -> Path:
        return self.hook_file()

    def handler(self, hook: Hook, command: str) -> dict[str, Any]:
        return {"type": "command", "command": command, "timeout": 5}

    def with_hooks(self, text: str, launcher: Launcher | None) -> tuple[str, list[str]]:
        """A file's text with our hooks, or with no launcher without them, and what changed."""
        settings = JsonEditor(text)
        if launcher is None:
            changes = hook_entries.remove_hooks(settings, self.keeps_positions)
        else:
            handlers = ((hook, self.handler(hook, launcher.hook(self.name))) for hook in self.hooks)
            changes = [line for pair in handlers for line in hook_entries.add_hook(settings, *pair)]
        return settings.text, changes

    def with_server(self, text: str, launcher: Launcher | None) -> tuple[str, list[str]]:
        settings = JsonEditor(text)
        if launcher is None:
            changes = hook_entries.remove_server(settings)
        else:
            changes = hook_entries.add_server(settings, self.server(launcher))
        return settings.text, changes

    def server(self, launcher: Launcher) -> dict[str, Any]:
        return launcher.server()

    def server_in(self, text: str) -> Any:
        """Our server's entry in the text of the server file, or None."""
        return JsonEditor(text).get("mcpServers", hook_entries.NAME)

    def obstacles(self, settings: JsonEditor) -> Iterator[Obstacle]:
        """What else keeps the hooks in its hook file from running."""
        raise NotImplementedError
