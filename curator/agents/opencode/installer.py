"""Our plugin for OpenCode. It is the only file that we write, and also starts the MCP server."""

import re
from collections.abc import Callable, Iterator
from importlib import resources
from pathlib import Path
from typing import Any

from curator.agents.installer import (
    PROGRAM_NAME,
    Edited,
    Hook,
    Launcher,
    Obstacle,
    before_tool_hook,
)
from curator.agents.json_installer import JsonInstaller
from curator.agents.opencode import paths, transcripts
from curator.base.errors import InputError

_SETTINGS = re.compile(r"(?<=^const settings = )\{.*?\}(?=;\r?$)", re.DOTALL | re.MULTILINE)


class OpenCodeInstaller(JsonInstaller):
    """The plugin holds a JSON object in the common shape, which is edited like a settings file."""

    agent_name = "opencode"
    hooks = (
        Hook("SessionStart"),
        Hook("SubagentStart"),
        Hook("UserPromptSubmit"),
        before_tool_hook("PreToolUse", "edit|write|apply_patch|bash"),
        Hook("PostToolUse", "read|edit|write|apply_patch|bash"),
        Hook("Stop"),
        Hook("PreCompact"),
        Hook("SessionEnd"),
    )

    def hook_file(self) -> Path:
        return paths.folder() / "plugins" / f"{PROGRAM_NAME}.js"

    def with_hooks(self, text: str, launcher: Launcher | None) -> Edited:
        edited = _edit(super().with_hooks, text, launcher)
        if launcher and _is_outdated(text):
            edited.changes.append("~ the plugin's code")
        return edited

    def with_server(self, text: str, launcher: Launcher | None) -> Edited:
        return _edit(super().with_server, text, launcher)

    def installed_hooks(self, text: str) -> list[tuple[str, str]]:
        return super().installed_hooks(_settings(text))

    def installed_server(self, text: str) -> Any:
        return super().installed_server(_settings(text))

    def holds_nothing(self, text: str) -> bool:
        return super().holds_nothing(_settings(text))

    def obstacles(self, text: str, root: Path | None) -> Iterator[Obstacle]:
        if _is_outdated(text):
            fix = f"memcurator install {self.agent_name}"
            yield Obstacle(
                "Its plugin is from another version, or was edited.", fix, is_fatal=False
            )
        if problem := transcripts.database_problem():
            fix = "If OpenCode has changed its format, upgrade memcurator."
            detail = f"Its sessions in {paths.database()} cannot be read: {problem}."
            yield Obstacle(detail, fix, is_fatal=False)


def _edit(
    step: Callable[[str, Launcher | None], Edited], text: str, launcher: Launcher | None
) -> Edited:
    settings, changes = step(_settings(text), launcher)
    return Edited(_plugin(settings), changes)


def _settings(plugin: str) -> str:
    if not plugin.strip():
        return ""
    if found := _SETTINGS.search(plugin):
        return found[0]
    raise InputError("it is not the plugin that memcurator writes, so move it away")


def _plugin(settings: str) -> str:
    template = resources.files(__package__).joinpath("plugin.js").read_text("utf-8")
    return _SETTINGS.sub(lambda _: settings.strip(), template, count=1)


def _is_outdated(plugin: str) -> bool:
    return bool(plugin.strip()) and plugin.splitlines() != _plugin(_settings(plugin)).splitlines()
