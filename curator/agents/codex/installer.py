"""Our entries in Codex's settings. It keeps servers in TOML, and runs only reviewed hooks."""

import hashlib
import json
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from curator.agents.codex import paths
from curator.agents.events import ToolCall
from curator.agents.installer import (
    PROGRAM_NAME,
    Edited,
    Hook,
    Launcher,
    Obstacle,
    before_tool_hook,
)
from curator.agents.json_installer import JsonInstaller, find_hooks
from curator.base import files
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.base.words import count
from curator.formats.json_editor import JsonEditor
from curator.formats.loose_json import table
from curator.memory.text import newline_of

_SERVERS = "mcp_servers"
_REVIEW = 'Start codex and trust them under "Hooks need review", or with /hooks.'


class CodexInstaller(JsonInstaller):
    agent_name = "codex"
    # Any change to an entry costs the user another review, so these stay the same in every release.
    hooks = (
        Hook("SessionStart"),
        Hook("SubagentStart"),
        Hook("UserPromptSubmit"),
        before_tool_hook("PreToolUse", "Bash|apply_patch|memoriesadd_ad_hoc_note"),
        Hook("PostToolUse", "Bash|apply_patch"),
        Hook("Stop"),
        Hook("PreCompact"),
        Hook("SessionEnd", seconds=3),  # The most that Codex allows here.
    )
    can_gate = True
    advice = f"Codex skips new hooks until you have reviewed them. {_REVIEW}"
    keeps_positions = True

    def hook_file(self) -> Path:
        return paths.folder() / "hooks.json"

    def server_file(self) -> Path:
        return paths.folder() / "config.toml"

    def with_server(self, text: str, launcher: Launcher | None) -> Edited:
        document = _parse(text)
        servers = document.get(_SERVERS, {})
        if not isinstance(servers, dict):
            raise InputError(f"{_SERVERS} should be a table")
        existing = servers.get(PROGRAM_NAME)
        label = f"{_SERVERS}.{PROGRAM_NAME}"
        if launcher is None:
            if existing is None:
                return Edited(text, [])
            return Edited(_without_server(text), [f"- {label}"])
        wanted = launcher.server()
        if not isinstance(existing, dict):
            return Edited(_with_new_server(text, wanted), [f"+ {label}"])
        if all(existing.get(key) == value for key, value in wanted.items()):
            return Edited(text, [])
        existing.update(wanted)
        return Edited(tomlkit.dumps(document), [f"~ {label}"])

    def installed_server(self, text: str) -> Any:
        return table(_parse(text).unwrap(), _SERVERS).get(PROGRAM_NAME)

    def obstacles(self, text: str, root: Path | None) -> Iterator[Obstacle]:
        settings = JsonEditor(text)
        config = self._config()
        if table(config, "features").get("hooks") is False:
            fix = f"Remove features.hooks from {self.server_file()}."
            yield Obstacle("All hooks are turned off.", fix)
        unreviewed = disabled = 0
        for entry in find_hooks(settings):
            event = re.sub(r"(?<=.)(?=[A-Z])", "_", entry.event).lower()
            state = self._review_state(config, f"{event}:{entry.group}:{entry.position}")
            matcher = settings.get("hooks", entry.event, entry.group, "matcher")
            if state.get("trusted_hash") != _trust_hash(event, matcher, entry.handler):
                unreviewed += 1
            if state.get("enabled") is False:
                disabled += 1
        if unreviewed:
            problem = f"It skips {count(unreviewed, 'hook')} that you have not reviewed."
            yield Obstacle(problem, _REVIEW)
        if disabled:
            problem = f"You have turned off {count(disabled, 'hook')}."
            yield Obstacle(problem, "Turn them on with /hooks.")

    def trial_call(self, text: str) -> ToolCall:
        return ToolCall("memoriesadd_ad_hoc_note", {"filename": "trial.md", "note": text})

    def gate_gaps(self) -> Iterator[Obstacle]:
        config = self._config()
        has_memories = table(config, "features").get("memories") is True
        if has_memories and table(config, "memories").get("use_memories") is not False:
            yield Obstacle(
                "It also makes memories in the background, and loads those without review.",
                f"Set memories.use_memories to false in {self.server_file()}.",
                is_fatal=False,
            )

    def _config(self) -> dict[str, Any]:
        return _parse(decode(files.read_if_present(self.server_file()) or b"")).unwrap()

    def _review_state(self, config: Any, position: str) -> dict[str, Any]:
        """What Codex has recorded of the hook at a position, under either spelling of the path."""
        for folder in (paths.folder(), paths.folder().resolve()):
            if state := table(config, "hooks", "state", f"{folder / 'hooks.json'}:{position}"):
                return state
        return {}


def _trust_hash(event: str, matcher: str | None, handler: Mapping[str, Any]) -> str:
    """What Codex records for a hook that the user has reviewed."""
    identity: dict[str, object] = {"event_name": event, "hooks": [{"async": False, **handler}]}
    if matcher:
        identity["matcher"] = matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"


def _with_new_server(text: str, server: Mapping[str, Any]) -> str:
    """At the end, where it disturbs nothing, unless the servers are one inline table."""
    newline = newline_of(text)
    ours = f"[{_SERVERS}.{PROGRAM_NAME}]\n{tomlkit.dumps(server)}".replace("\n", newline)
    document = _parse(text)
    if not isinstance(servers := document.get(_SERVERS), tomlkit.items.InlineTable):
        return f"{text}{newline}{ours}" if text else ours
    servers[PROGRAM_NAME] = server
    return tomlkit.dumps(document)


def _without_server(text: str) -> str:
    """Our table's own lines go. tomlkit would also take the comment above the next table."""
    document = _parse(text)
    del document[_SERVERS][PROGRAM_NAME]
    header = rf"\[{_SERVERS}\.{PROGRAM_NAME}(?:\.[\w-]+)?\].*\n"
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
