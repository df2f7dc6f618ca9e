"""The installer for agents that keep `hooks` and `mcpServers` in JSON, in the common shape."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from curator.agents.events import ToolCall
from curator.agents.installer import PROGRAM_NAME, STOP_RULES, Edited, Hook, Installer, Launcher
from curator.formats.json_editor import JsonEditor

_WORD = r"""(?:[^\s'";&|]|'[^']*'|"[^"]*")"""
_HOME_OPTION = rf"(?: --home[ =]{_WORD}+)?"
_PROGRAM = rf"{_WORD}+(?:(?<=memcurator)|(?<=memcurator['\"])|(?: -P)? -m curator)"
# A command that does anything else as well is the user's own.
OUR_COMMAND = re.compile(rf"{_PROGRAM}{_HOME_OPTION} hook \w+{_HOME_OPTION}(?: \|\| true)?")
_SERVER = ("mcpServers", PROGRAM_NAME)


class HookEntry(NamedTuple):
    """One of our hooks, at `hooks[event][group].hooks[position]`."""

    event: str
    group: int
    position: int
    handler: Mapping[str, Any]


class JsonInstaller(Installer):
    keeps_positions: ClassVar[bool] = False
    """Whether an emptied group must stay, so that the user's later hooks keep their positions."""

    def hook_entry(self, hook: Hook, command: str) -> dict[str, Any]:
        return {"type": "command", "command": command, "timeout": hook.seconds}

    def server_entry(self, launcher: Launcher) -> dict[str, Any]:
        return self.server_command(launcher)

    def trial_call(self, text: str) -> ToolCall:
        """With `can_gate`: the call by which the agent would remember `text`."""
        raise NotImplementedError

    def trial_write(self, folder: Path, text: str) -> Mapping[str, Any]:
        call = self.trial_call(text)
        return {
            "hook_event_name": next(
                each.event for each in self.hooks if each.feature == STOP_RULES
            ),
            "cwd": str(folder),
            "tool_name": call.name,
            "tool_input": call.arguments,
        }

    def with_hooks(self, text: str, launcher: Launcher | None) -> Edited:
        settings = JsonEditor(text)
        changes = []
        if launcher is None:
            changes = _remove_hooks(settings, find_hooks(settings), self.keeps_positions)
        else:
            for hook in self.hooks:
                entry = self.hook_entry(hook, launcher.hook(self.agent_name))
                changes += _add_hook(settings, hook, entry)
        return Edited(settings.text, changes)

    def with_server(self, text: str, launcher: Launcher | None) -> Edited:
        settings = JsonEditor(text)
        if launcher is None:
            changes = _remove_server(settings)
        else:
            changes = _add_server(settings, self.server_entry(launcher))
        return Edited(settings.text, changes)

    def installed_hooks(self, text: str) -> list[tuple[str, str]]:
        entries = find_hooks(JsonEditor(text))
        return [(entry.event, str(entry.handler["command"])) for entry in entries]

    def installed_server(self, text: str) -> Any:
        return JsonEditor(text).get(*_SERVER)


def find_hooks(settings: JsonEditor) -> list[HookEntry]:
    events = settings.get("hooks")
    if not isinstance(events, dict):
        return []
    return [
        HookEntry(event, group_index, position, handler)
        for event, groups in events.items()
        for group_index, group in objects_in(groups)
        for position, handler in objects_in(group.get("hooks"))
        if OUR_COMMAND.fullmatch(str(handler.get("command")))
    ]


def label(hook: Hook) -> str:
    """How a hook is named in the list of changes."""
    tools = f" ({hook.matcher.replace('|', ', ')})" if hook.matcher else ""
    return f"hooks.{hook.event}{tools}"


def _add_hook(settings: JsonEditor, hook: Hook, handler: Mapping[str, Any]) -> list[str]:
    """A hook that is there already keeps its place and the user's changes to it."""
    group = {"matcher": hook.matcher} if hook.matcher else {}
    existing = next((entry for entry in find_hooks(settings) if entry.event == hook.event), None)
    if existing is None:
        groups = settings.get("hooks", hook.event)
        # It goes last, as an agent may know the user's other hooks by their position.
        end = len(groups) if isinstance(groups, list) else 0
        settings.put(("hooks", hook.event, end), {**group, "hooks": [handler]})
        return [f"+ {label(hook)}"]
    if existing.handler["command"] == handler["command"]:
        return []
    keys = ("hooks", hook.event, existing.group, "hooks", existing.position, "command")
    settings.put(keys, handler["command"])
    return [f"~ {label(hook)}"]


def _remove_hooks(
    settings: JsonEditor, entries: list[HookEntry], keeps_positions: bool
) -> list[str]:
    for entry in reversed(entries):
        event = ("hooks", entry.event)
        settings.remove((*event, entry.group, "hooks", entry.position))
        is_empty = not settings.get(*event, entry.group, "hooks")
        is_last = entry.group == len(settings.get(*event)) - 1
        if is_empty and (is_last or not keeps_positions):
            settings.remove((*event, entry.group))
            remove_if_empty(settings, *event)
            remove_if_empty(settings, "hooks")
    return [f"- hooks.{entry.event}" for entry in entries]


def _add_server(settings: JsonEditor, server: Mapping[str, Any]) -> list[str]:
    existing = settings.get(*_SERVER)
    merged = {**existing, **server} if isinstance(existing, dict) else dict(server)
    if merged == existing:
        return []
    settings.put(_SERVER, merged)
    return [f"{'~' if existing else '+'} mcpServers.{PROGRAM_NAME}"]


def _remove_server(settings: JsonEditor) -> list[str]:
    if settings.get(*_SERVER) is None:
        return []
    settings.remove(_SERVER)
    remove_if_empty(settings, "mcpServers")
    return [f"- mcpServers.{PROGRAM_NAME}"]


def remove_if_empty(settings: JsonEditor, *keys: str) -> None:
    if settings.get(*keys) in ({}, []) and not settings.has_comments(keys):
        settings.remove(keys)


def objects_in(value: object) -> list[tuple[int, dict[str, Any]]]:
    """The objects in a list, with their indexes."""
    if not isinstance(value, list):
        return []
    return [(index, item) for index, item in enumerate(value) if isinstance(item, dict)]
