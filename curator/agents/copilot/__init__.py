"""GitHub Copilot CLI."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import events, loading
from curator.agents.agent import Agent
from curator.agents.copilot import paths
from curator.agents.events import Event, Payload
from curator.agents.loading import FrontMatter, Loader, Patterns
from curator.agents.tool_arguments import with_common_names

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.formats.export_target import ExportTarget
    from curator.formats.rule_folders import RuleFormat
    from curator.transcripts.transcript import TranscriptSource

_IMPORT_DEPTH = 4


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    instruction_files = (".github/copilot-instructions.md",)
    drops_context = True
    provider_variables = ("COPILOT_GH_HOST", "GH_HOST")

    def folder(self) -> Path:
        return paths.folder()

    def parse_event(self, payload: Payload) -> Event | None:
        event = events.parse(_in_common_shape(payload))
        if event is None:
            return None
        if "parent_agent_id" in payload and event.occasion in ("prompt", "turn_end"):
            return None  # A subagent's prompt is not the user's, and starts with our briefing.
        # Resuming drops the earlier briefing, and no start event follows a compaction.
        return event._replace(is_resumed=False, defers_briefing=event.name == "PreCompact")

    def render_answer(self, event: Event, context: str, receipt: str = "") -> bytes:
        return json.dumps({"additionalContext": context}).encode()

    def mcp_session_id(self, request_meta: Mapping[str, object]) -> str | None:
        return os.environ.get("COPILOT_AGENT_SESSION_ID")

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "copilot-instructions.md"]

    def load_instructions(self, loader: Loader) -> None:
        """It reads the files of several other agents too, all of them together."""
        loader.load(self.folder() / "copilot-instructions.md")
        loader.load_named(["AGENTS.md"], _IMPORT_DEPTH, in_subfolders=True)
        loader.load_named([*self.instruction_files, "CLAUDE.md", "GEMINI.md"], _IMPORT_DEPTH)
        loader.load_rules(loader.root / ".claude/rules", "*.md", loading.by_paths_field)
        for folder in (self.folder() / "instructions", loader.root / paths.RULES):
            loader.load_rules(folder, f"*{paths.RULE_SUFFIX}", _by_apply_to)

    def installer(self) -> "Installer":
        from curator.agents.copilot.installer import CopilotInstaller

        return CopilotInstaller()

    def export_targets(self) -> "Sequence[ExportTarget]":
        from curator.agents.copilot.exports import TARGETS

        return TARGETS

    def rule_format(self) -> "RuleFormat":
        from curator.agents.copilot.exports import RULES

        return RULES

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.copilot.transcripts import CopilotTranscripts

        return CopilotTranscripts()

    def one_shot(self) -> "OneShot":
        from curator.agents.copilot.one_shot import CopilotOneShot

        return CopilotOneShot()


def _by_apply_to(fields: FrontMatter) -> Patterns | None:
    patterns = fields.get("applyTo")
    return loading.unless_everything(patterns) if patterns else None


def _in_common_shape(payload: Payload) -> Payload:
    common = {**payload, "tool_input": with_common_names(payload.get("tool_input"))}
    if "parent_agent_id" in payload:
        common["session_id"] = payload["parent_agent_id"]
        common.setdefault("hook_event_name", "SubagentStart")  # Only that event has no name.
    if isinstance(session_id := common.get("session_id"), str):
        common.setdefault("transcript_path", str(paths.transcript(session_id)))
    return common


AGENT = Copilot()
