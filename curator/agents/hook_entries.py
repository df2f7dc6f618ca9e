"""Our own entries in an agent's settings: how they are added, recognised and taken out."""

import re
import shlex
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from curator.base.home import Home
from curator.formats.json_editor import JsonEditor

NAME = "memcurator"
_WORD = r"""(?:[^\s'";&|]|'[^']*'|"[^"]*")"""
_HOME = rf"(?: --home[ =]{_WORD}+)?"
# A command that does anything else as well is the user's own.
_OUR_HOOK = re.compile(
    rf"(?:{_WORD}+(?:(?<=memcurator)|(?<=memcurator['\"])|(?: -P)? -m curator))"
    rf"{_HOME} hook \w+{_HOME}(?: \|\| true)?"
)


class Launcher(NamedTuple):
    """How an agent starts memcurator. Hooks get no reliable environment, so it needs none."""

    program: tuple[str, ...]
    options: tuple[str, ...]

    @classmethod
    def current(cls, home: Home) -> "Launcher":
        # The path as it was run, which for pipx and uv is a link that outlasts upgrades.
        scripts = (Path(sys.argv[0]).absolute(), Path(sysconfig.get_path("scripts"), NAME))
        script = next((path for path in scripts if path.name == NAME and path.is_file()), None)
        program = (str(script),) if script else (sys.executable, "-P", "-m", "curator")
        return cls(program, () if home.is_default else ("--home", str(home.root)))

    def hook(self, agent: str) -> str:
        """`|| true`, because Gemini CLI refuses every prompt once the program is gone."""
        return f"{shlex.join((*self.program, 'hook', agent, *self.options))} || true"

    def server(self) -> dict[str, Any]:
        return {"command": self.program[0], "args": [*self.program[1:], "mcp", *self.options]}


class Hook(NamedTuple):
    event: str
    matcher: str | None = None


class InstalledHook(NamedTuple):
    event: str
    group: int
    position: int
    handler: Mapping[str, Any]


def find_hooks(settings: JsonEditor) -> list[InstalledHook]:
    events = settings.get("hooks")
    return [
        InstalledHook(event, group_at, at, handler)
        for event, groups in (events.items() if isinstance(events, dict) else ())
        for group_at, group in _objects(groups)
        for at, handler in _objects(group.get("hooks"))
        if _OUR_HOOK.fullmatch(str(handler.get("command")))
    ]


def add_hook(settings: JsonEditor, hook: Hook, handler: Mapping[str, Any]) -> list[str]:
    """Returns what it changed. A hook that is there keeps its place and the user's changes."""
    label = f"hooks.{hook.event}" + (
        f" ({hook.matcher.replace('|', ', ')})" if hook.matcher else ""
    )
    known = next((each for each in find_hooks(settings) if each.event == hook.event), None)
    if known is None:
        group = {"matcher": hook.matcher} if hook.matcher else {}
        groups = settings.get("hooks", hook.event)
        # Last, as Codex knows the user's other hooks by their position.
        end = len(groups) if isinstance(groups, list) else 0
        settings.put(("hooks", hook.event, end), {**group, "hooks": [handler]})
        return [f"+ {label}"]
    if known.handler["command"] == handler["command"]:
        return []
    keys = ("hooks", hook.event, known.group, "hooks", known.position, "command")
    settings.put(keys, handler["command"])
    return [f"~ {label}"]


def remove_hooks(settings: JsonEditor, keeps_positions: bool) -> list[str]:
    """With `keeps_positions`, an emptied group stays if any other follows it."""
    found = find_hooks(settings)
    for each in reversed(found):
        event = ("hooks", each.event)
        settings.remove((*event, each.group, "hooks", each.position))
        is_last = each.group == len(settings.get(*event)) - 1
        if not settings.get(*event, each.group, "hooks") and (is_last or not keeps_positions):
            settings.remove((*event, each.group))
            _remove_if_empty(settings, *event)
            _remove_if_empty(settings, "hooks")
    return [f"- hooks.{each.event}" for each in found]


def add_server(settings: JsonEditor, server: Mapping[str, Any]) -> list[str]:
    known = settings.get("mcpServers", NAME)
    merged = {**(known if isinstance(known, dict) else {}), **server}
    if merged == known:
        return []
    settings.put(("mcpServers", NAME), merged)
    return [f"{'~' if known else '+'} mcpServers.{NAME}"]


def remove_server(settings: JsonEditor) -> list[str]:
    if settings.get("mcpServers", NAME) is None:
        return []
    settings.remove(("mcpServers", NAME))
    _remove_if_empty(settings, "mcpServers")
    return [f"- mcpServers.{NAME}"]


def _remove_if_empty(settings: JsonEditor, *keys: str) -> None:
    if settings.get(*keys) in ({}, []) and not settings.has_comments(keys):
        settings.remove(keys)


def _objects(value: object) -> list[tuple[int, dict[str, Any]]]:
    items = enumerate(value) if isinstance(value, list) else ()
    return [(at, item) for at, item in items if isinstance(item, dict)]
