"""What the clients send to a hook, and the answer that all of them understand."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, Literal, NamedTuple

from curator.base.errors import InputError

Occasion = Literal["start", "subagent", "prompt", "file", "turn_end", "end"]

OCCASIONS: dict[str, Occasion] = {
    "SessionStart": "start",
    "SubagentStart": "subagent",
    "UserPromptSubmit": "prompt",
    "BeforeAgent": "prompt",
    "PreToolUse": "file",
    "PostToolUse": "file",
    "AfterTool": "file",
    "Stop": "turn_end",
    "AfterAgent": "turn_end",
    "PreCompact": "end",
    "PreCompress": "end",
    "SessionEnd": "end",
}
_PATH_FIELDS = ("file_path", "absolute_path", "notebook_path", "path")
_PATCHED = r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$"
_SHELL_WORD = r""""([^"$`\n]+)"|'([^'\n]+)'|([^\s"'`;|&<>()=]+)"""
_LONGEST_COMMAND = 4000
_MOST_PATHS = 50


class Event(NamedTuple):
    name: str
    occasion: Occasion
    folder: Path
    fields: dict[str, Any]

    def text(self, field: str) -> str:
        value = self.fields.get(field)
        return value if isinstance(value, str) else ""

    @property
    def context(self) -> str | None:
        """Names the context window: a subagent has its own."""
        session = self.text("session_id") or self.text("transcript_path")
        return f"{session} {self.text('agent_id')}" if session else None

    @property
    def prompt(self) -> str:
        """Without a terminal, Gemini CLI puts what hooks said earlier in front of it."""
        text = self.text("prompt")
        return text.rpartition("</hook_context>")[2] if text.startswith("<hook_context>") else text

    def paths(self) -> list[str]:
        """The files that a tool call reads or edits."""
        given = self.fields.get("tool_input")
        if not isinstance(given, dict):
            return []
        paths = [given.get(field) for field in _PATH_FIELDS]
        command = given.get("command") or given.get("cmd") or ""
        command = " ".join(map(str, command)) if isinstance(command, list) else str(command)
        if "*** Begin Patch" in command:
            paths += re.findall(_PATCHED, command)
        elif command:
            start = given.get("workdir") or given.get("dir_path")
            folder = self.folder / start if isinstance(start, str) else self.folder
            paths += islice(_files_named(command[:_LONGEST_COMMAND], folder), _MOST_PATHS)
        return [path.strip() for path in paths if isinstance(path, str)][:_MOST_PATHS]


def parse(payload: bytes) -> Event | None:
    """None for an event that means nothing to us."""
    try:
        fields = json.loads(payload.decode("utf-8-sig", errors="replace"))
    except (ValueError, RecursionError):
        raise InputError("The event on standard input is not JSON.") from None
    if not (isinstance(fields, dict) and isinstance(name := fields.get("hook_event_name"), str)):
        raise InputError("The event on standard input has no hook_event_name.")
    if (occasion := OCCASIONS.get(name)) is None:
        return None
    if name == "PreCompress" and fields.get("trigger") != "manual":
        occasion = "turn_end"  # Gemini CLI sends this before every model call, compressing or not.
    cwd = fields.get("cwd")
    return Event(name, occasion, Path(cwd) if cwd and isinstance(cwd, str) else Path.cwd(), fields)


def answer(event: Event, context: str) -> bytes:
    output = {"hookEventName": event.name, "additionalContext": context}
    return json.dumps({"hookSpecificOutput": output}).encode()


def _files_named(command: str, folder: Path) -> Iterator[str]:
    """Agents read files through the shell too, and Codex in no other way."""
    previous = ""
    for word in map("".join, re.findall(_SHELL_WORD, command)):
        try:
            if previous == "cd":
                folder /= word
            elif (folder / word).is_file():
                yield str(folder / word)
            elif previous in ("-c", "-lc") and " " in word:
                yield from _files_named(word, folder)
            elif "*" in word.rpartition("/")[2] and "**" not in word and "." in word:
                yield from map(str, (folder / word).parent.glob(word.rpartition("/")[2]))
        except (OSError, ValueError):
            pass
        previous = word
