"""A hook event as memcurator sees it, and the JSON shape in which most agents send one."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from curator.base import log
from curator.base.errors import InputError

Payload = Mapping[str, Any]
Occasion = Literal["start", "subagent", "prompt", "before_tool", "file", "turn_end", "end"]
"""`file` follows a tool call. `end` is the end of a session, or its compaction."""

COMMON_OCCASIONS: Mapping[str, Occasion] = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "file",
    "Stop": "turn_end",
    "PreCompact": "end",
    "SessionEnd": "end",
}

_PATH_FIELDS = ("file_path", "absolute_path", "notebook_path", "path")
_PATCHED_FILE = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"
_SHELL_WORD = r""""([^"$`\n]+)"|'([^'\n]+)'|([^\s"'`;|&<>()=]+)"""
_MAX_COMMAND_CHARACTERS = 4000
_MAX_PATHS = 50


class ToolCall(NamedTuple):
    name: str
    arguments: Payload


class Event(NamedTuple):
    name: str
    """The agent's own name for it."""
    occasion: Occasion
    folder: Path
    context: str | None = None
    """Names the context window. A session has one, and each of its subagents another."""
    transcript: Path | None = None
    prompt: str = ""
    paths: Sequence[str] = ()
    """The files that a tool call reads or edits."""
    is_resumed: bool = False
    """Whether a session that starts still has what was sent to it earlier."""
    defers_briefing: bool = False
    """Whether the context is lost, and the agent takes a new briefing only with the next prompt."""
    session_id: str | None = None
    call: ToolCall | None = None
    """The tool call that is about to be made, and can still be refused."""


def parse(payload: Payload, occasions: Mapping[str, Occasion] = COMMON_OCCASIONS) -> Event | None:
    """Read an event in the common shape. None if its name is not among `occasions`."""

    def text(field: str) -> str:
        value = payload.get(field)
        return value if isinstance(value, str) else ""

    name = text("hook_event_name")
    if not name:
        raise InputError("The event on standard input has no hook_event_name.")
    if name not in occasions:
        return None
    folder = Path(text("cwd") or Path.cwd())
    transcript = text("transcript_path")
    session = text("session_id") or transcript
    arguments = payload.get("tool_input")
    call = None
    if occasions[name] == "before_tool" and isinstance(arguments, dict):
        call = ToolCall(text("tool_name"), arguments)
    return Event(
        name=name,
        occasion=occasions[name],
        folder=folder,
        context=f"{session} {text('agent_id')}" if session else None,
        transcript=folder / transcript if transcript else None,
        prompt=text("prompt"),
        paths=() if call else tool_paths(arguments, folder),
        is_resumed=text("source") == "resume",
        session_id=text("session_id") or None,
        call=call,
    )


def render_answer(event: Event, context: str) -> bytes:
    output = {"hookEventName": event.name, "additionalContext": context}
    return json.dumps({"hookSpecificOutput": output}).encode()


def render_refusal(event: Event, reason: str) -> bytes:
    output = {
        "hookEventName": event.name,
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }
    return json.dumps({"hookSpecificOutput": output}).encode()


def tool_paths(tool_input: object, folder: Path) -> list[str]:
    """The files that a tool call's arguments name: directly, in a patch or in a shell command."""
    if not isinstance(tool_input, dict):
        return []
    paths = [tool_input.get(field) for field in _PATH_FIELDS]
    command = tool_input.get("command") or tool_input.get("cmd") or ""
    command = " ".join(map(str, command)) if isinstance(command, list) else str(command)
    if "*** Begin Patch" in command:
        paths += re.findall(_PATCHED_FILE, command)
    elif command:
        working_folder = tool_input.get("workdir") or tool_input.get("dir_path")
        if isinstance(working_folder, str):
            folder /= working_folder
        paths += islice(_files_in_command(command[:_MAX_COMMAND_CHARACTERS], folder), _MAX_PATHS)
    return [path.strip() for path in paths if isinstance(path, str)][:_MAX_PATHS]


def _files_in_command(command: str, folder: Path) -> Iterator[str]:
    """The words of a shell command that are existing files."""
    previous = ""
    for word in map("".join, re.findall(_SHELL_WORD, command)):
        last_part = word.rpartition("/")[2]
        with log.ignoring(OSError, ValueError, because="most words of a command are not paths"):
            if previous == "cd":
                folder /= word
            elif (folder / word).is_file():
                yield str(folder / word)
            elif previous in ("-c", "-lc") and " " in word:
                yield from _files_in_command(word, folder)
            elif "*" in last_part and "**" not in word and "." in word:
                yield from map(str, (folder / word).parent.glob(last_part))
        previous = word
