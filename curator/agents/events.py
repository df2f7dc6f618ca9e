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
Occasion = Literal["start", "subagent", "prompt", "before_tool", "after_tool", "turn_end", "end"]
"""`after_tool` follows a call, failed or not. `end` is a session's end, or its compaction."""

COMMON_OCCASIONS: Mapping[str, Occasion] = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "PreToolUse": "before_tool",
    "PostToolUse": "after_tool",
    "PostToolUseFailure": "after_tool",
    "Stop": "turn_end",
    "PreCompact": "end",
    "SessionEnd": "end",
}

_PATH_FIELDS = ("file_path", "absolute_path", "notebook_path", "path")
_RESULT_FIELDS = ("tool_response", "tool_result", "error")
PATCH_START = "*** Begin Patch"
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
    """Whether the context is lost, and a new briefing has to wait for a prompt or a tool call."""
    session_id: str | None = None
    call: ToolCall | None = None
    """The tool call that is about to be made, or that has just been made."""
    command: str = ""
    """The shell command line of that call, if it is one."""
    output: str = ""
    """What that command printed, with the client's own account of a failure."""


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
    call = ToolCall(text("tool_name"), arguments) if isinstance(arguments, dict) else None
    command = shell_command(arguments)
    results = [payload.get(field) for field in _RESULT_FIELDS]
    return Event(
        name=name,
        occasion=occasions[name],
        folder=folder,
        context=f"{session} {text('agent_id')}" if session else None,
        transcript=folder / transcript if transcript else None,
        prompt=text("prompt"),
        paths=tool_paths(arguments, folder) if occasions[name] == "after_tool" else (),
        is_resumed=text("source") == "resume",
        session_id=text("session_id") or None,
        call=call,
        command=command,
        output="\n".join(texts_in(results)) if command else "",
    )


def render_answer(event: Event, context: str, receipt: str = "") -> bytes:
    output = {"hookEventName": event.name, "additionalContext": context}
    answer: dict[str, object] = {"hookSpecificOutput": output}
    if receipt:
        answer["systemMessage"] = receipt
    return json.dumps(answer).encode()


def render_refusal(event: Event, reason: str) -> bytes:
    output = {
        "hookEventName": event.name,
        "permissionDecision": "deny",
        "permissionDecisionReason": reason,
    }
    return json.dumps({"hookSpecificOutput": output}).encode()


def shell_command(tool_input: object) -> str:
    """The command line in a tool call's arguments. A patch comes in the same field, and is none."""
    command = _command_field(tool_input)
    return "" if command.lstrip().startswith(PATCH_START) else command


def texts_in(result: object) -> Iterator[str]:
    """Every string in a tool's result, whose shape differs from one agent to the next."""
    if isinstance(result, str):
        yield result
    elif isinstance(result, dict | list):
        for part in result.values() if isinstance(result, dict) else result:
            yield from texts_in(part)


def tool_paths(tool_input: object, folder: Path) -> list[str]:
    """The files that a tool call's arguments name: directly, in a patch or in a shell command."""
    if not isinstance(tool_input, dict):
        return []
    paths = [tool_input.get(field) for field in _PATH_FIELDS]
    command = _command_field(tool_input)
    if PATCH_START in command:
        paths += re.findall(_PATCHED_FILE, command)
    elif command:
        working_folder = tool_input.get("workdir") or tool_input.get("dir_path")
        if isinstance(working_folder, str):
            folder /= working_folder
        paths += islice(_files_in_command(command[:_MAX_COMMAND_CHARACTERS], folder), _MAX_PATHS)
    return [path.strip() for path in paths if isinstance(path, str)][:_MAX_PATHS]


def _command_field(tool_input: object) -> str:
    if not isinstance(tool_input, dict):
        return ""
    command = tool_input.get("command") or tool_input.get("cmd") or ""
    if isinstance(command, list):
        import shlex

        return shlex.join(map(str, command))
    return str(command)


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
