"""Codex, which keeps its servers in TOML and runs only hooks that the user has reviewed."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from curator.agents import hook_entries
from curator.agents.codex import paths
from curator.agents.hook_entries import NAME, Hook, Launcher
from curator.agents.installer import Installer, Obstacle
from curator.base import files
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.base.words import count
from curator.formats.json_editor import JsonEditor

_SERVERS = "mcp_servers"
_REVIEW = 'Start codex and trust them under "Hooks need review", or with /hooks.'


class CodexInstaller(Installer):
    name = "codex"
    # Any change to an entry costs the user another review, so these stay the same in every release.
    hooks = (
        Hook("SessionStart"),
        Hook("SubagentStart"),
        Hook("UserPromptSubmit"),
        Hook("PostToolUse", "Bash|apply_patch"),
        Hook("Stop"),
        Hook("PreCompact"),
        Hook("SessionEnd"),
    )
    advice = f"Codex skips new hooks until you have reviewed them. {_REVIEW}"
    keeps_positions = True

    def folder(self) -> Path:
        return paths.folder()

    def hook_file(self) -> Path:
        return self.folder() / "hooks.json"

    def server_file(self) -> Path:
        return self.folder() / "config.toml"

    def handler(self, hook: Hook, command: str) -> dict[str, Any]:
        handler = super().handler(hook, command)
        return {**handler, "timeout": 3} if hook.event == "SessionEnd" else handler  # Its limit.

    def with_server(self, text: str, launcher: Launcher | None) -> tuple[str, list[str]]:
        document = _parse(text)
        if not isinstance(servers := document.get(_SERVERS, {}), dict):
            raise InputError(f"{_SERVERS} should be a table")
        known = servers.get(NAME)
        if launcher is None:
            return (
                (_without_server(text), [f"- {_SERVERS}.{NAME}"])
                if known is not None
                else (text, [])
            )
        wanted = launcher.server()
        if not isinstance(known, dict):
            return _with_new_server(text, wanted), [f"+ {_SERVERS}.{NAME}"]
        if all(known.get(key) == value for key, value in wanted.items()):
            return text, []
        known.update(wanted)
        return tomlkit.dumps(document), [f"~ {_SERVERS}.{NAME}"]

    def server_in(self, text: str) -> Any:
        return _table(_parse(text).unwrap(), _SERVERS).get(NAME)

    def obstacles(self, settings: JsonEditor) -> Iterator[Obstacle]:
        config = _parse(decode(files.read_if_present(self.server_file()) or b"")).unwrap()
        if _table(config, "features").get("hooks") is False:
            yield Obstacle(
                "All hooks are turned off.", f"Remove features.hooks from {self.server_file()}."
            )
        waiting = off = 0
        for found in hook_entries.find_hooks(settings):
            event = re.sub(r"(?<=.)(?=[A-Z])", "_", found.event).lower()
            names = (self.hook_file(), self.folder().resolve() / self.hook_file().name)
            keys = (f"{name}:{event}:{found.group}:{found.position}" for name in names)
            state = next(filter(None, (_table(config, "hooks", "state", key) for key in keys)), {})
            matcher = settings.get("hooks", found.event, found.group, "matcher")
            waiting += state.get("trusted_hash") != _trust_hash(event, matcher, found.handler)
            off += state.get("enabled") is False
        if waiting:
            yield Obstacle(
                f"It skips {count(waiting, 'hook')} that you have not reviewed.", _REVIEW
            )
        if off:
            yield Obstacle(
                f"You have turned off {count(off, 'hook')}.", "Turn them on with /hooks."
            )


def _trust_hash(event: str, matcher: str | None, handler: Mapping[str, Any]) -> str:
    """What Codex records for a hook that the user has reviewed."""
    identity = {"event_name": event, "hooks": [{"async": False, **handler}]}
    identity |= {"matcher": matcher} if matcher else {}
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _with_new_server(text: str, server: Mapping[str, Any]) -> str:
    """At the end, where it disturbs nothing, unless the servers are one inline table."""
    newline = "\r\n" if "\r\n" in text else "\n"
    table = f"[{_SERVERS}.{NAME}]\n{tomlkit.dumps(server)}".replace("\n", newline)
    document = _parse(text)
    if not isinstance(servers := document.get(_SERVERS), tomlkit.items.InlineTable):
        return f"{text}{newline}{table}" if text else table
    servers[NAME] = server
    return tomlkit.dumps(document)


def _without_server(text: str) -> str:
    """Our table's own lines go. tomlkit would also take the comment above the next table."""
    document = _parse(text)
    del document[_SERVERS][NAME]
    header = rf"\[{_SERVERS}\.{NAME}(?:\.[\w-]+)?\].*\n"
    last_setting = r"(?:(?![ \t]*\[[\w\"'\[]).*\n)*(?![ \t]*(?:[#\[]|\r?$)).*\n"
    cut = re.sub(rf"(?m)(?:\r?\n|\A){header}(?:{last_setting})?", "", text)
    try:
        is_same = {_SERVERS: {}} | _parse(cut).unwrap() == document.unwrap()
    except InputError:
        is_same = False
    return cut if is_same else tomlkit.dumps(document)


def _parse(text: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(text)
    except TOMLKitError as error:
        raise InputError(f"it is not valid TOML ({error})") from None


def _table(config: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        config = config.get(key) if isinstance(config, dict) else None
    return config if isinstance(config, dict) else {}
