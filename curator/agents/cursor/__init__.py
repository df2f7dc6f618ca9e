"""Cursor, both the editor and its command-line client.

It can also run the hooks in Claude Code's settings. It sends those its own event names, which the
Claude Code agent does not know, so each memory is delivered once.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import events
from curator.agents.agent import Agent
from curator.agents.cursor import paths
from curator.agents.events import Event, Payload
from curator.agents.loading import FrontMatter, Loader, Patterns
from curator.agents.tool_arguments import with_common_names
from curator.base import log

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.writes import Write
    from curator.formats.export_target import ExportTarget
    from curator.formats.rule_folders import RuleFormat
    from curator.transcripts.transcript import TranscriptSource

_OCCASIONS: dict[str, events.Occasion] = {
    "sessionStart": "start",
    "beforeSubmitPrompt": "prompt",
    "preToolUse": "before_tool",
    "postToolUse": "after_tool",
    "postToolUseFailure": "after_tool",
    "stop": "turn_end",
    "preCompact": "end",
    "sessionEnd": "end",
}


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    instruction_files = (".cursorrules",)
    drops_context = True

    def folder(self) -> Path:
        return paths.folder()

    def parse_event(self, payload: Payload) -> Event | None:
        event = events.parse(_in_common_shape(payload), _OCCASIONS)
        if event and event.name == "preCompact":
            return event._replace(defers_briefing=True)  # No start event follows.
        return event

    def render_answer(self, event: Event, context: str, receipt: str = "") -> bytes:
        answer: dict[str, object] = {"additional_context": context}
        if event.occasion == "prompt":
            answer["continue"] = True
        return json.dumps(answer).encode()

    def render_refusal(self, event: Event, reason: str) -> bytes:
        answer = {"permission": "deny", "user_message": reason, "agent_message": reason}
        return json.dumps(answer).encode()

    def writes(self, event: Event) -> "Sequence[Write]":
        from curator.agents.writes import Write

        match event.call:
            case ("Delete", {"file_path": str(path)}):
                return [Write(event.folder / path, "unknown")]
        return super().writes(event)

    def load_instructions(self, loader: Loader) -> None:
        loader.load(loader.root / ".cursorrules")
        loader.load_named(["AGENTS.md"], in_subfolders=True)
        loader.load_rules(loader.root / paths.RULES, "*.mdc", _by_globs)

    def installer(self) -> "Installer":
        from curator.agents.cursor.installer import CursorInstaller

        return CursorInstaller()

    def export_targets(self) -> "Sequence[ExportTarget]":
        from curator.agents.cursor.exports import TARGETS

        return TARGETS

    def rule_format(self) -> "RuleFormat":
        from curator.agents.cursor.exports import RULES

        return RULES

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.cursor.transcripts import CursorTranscripts

        return CursorTranscripts()


def _by_globs(fields: FrontMatter) -> Patterns | None:
    """A rule with neither field is loaded only if the model or the user asks for it."""
    if "true" in map(str.lower, fields.get("alwaysApply", ())):
        return ()
    patterns = fields.get("globs")
    return tuple(patterns) if patterns else None


def _in_common_shape(payload: Payload) -> Payload:
    common = {
        **payload,
        "session_id": payload.get("conversation_id") or payload.get("session_id"),
        "tool_input": with_common_names(payload.get("tool_input")),
        "error": payload.get("error_message"),
    }
    match payload:
        # The user's hooks run in Cursor's own folder, and `cwd` is often empty.
        case {"workspace_roots": [str(root), *_]} if not payload.get("cwd"):
            common["cwd"] = root
    if isinstance(output := payload.get("tool_output"), str):
        with log.ignoring(ValueError, because="a command's output is always JSON"):
            common["tool_response"] = json.loads(output)
    return common


AGENT = Cursor()
