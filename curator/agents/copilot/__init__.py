"""GitHub Copilot CLI."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import events
from curator.agents.agent import Agent
from curator.agents.arguments import with_common_names
from curator.agents.copilot import paths
from curator.agents.events import Event, Payload

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.transcripts.transcript import TranscriptSource


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    instruction_files = (".github/copilot-instructions.md",)
    drops_context = True
    provider_variables = ("COPILOT_PROVIDER_BASE_URL", "COPILOT_GH_HOST", "GH_HOST")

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

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "copilot-instructions.md"]

    def installer(self) -> "Installer":
        from curator.agents.copilot.installer import CopilotInstaller

        return CopilotInstaller()

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.copilot.transcripts import CopilotTranscripts

        return CopilotTranscripts()

    def one_shot(self) -> "OneShot":
        from curator.agents.copilot.one_shot import CopilotOneShot

        return CopilotOneShot()


def _in_common_shape(payload: Payload) -> Payload:
    common = {**payload, "tool_input": with_common_names(payload.get("tool_input"))}
    if "parent_agent_id" in payload:
        common["session_id"] = payload["parent_agent_id"]
        common.setdefault("hook_event_name", "SubagentStart")  # Only that event has no name.
    if isinstance(session_id := common.get("session_id"), str):
        common.setdefault("transcript_path", str(paths.transcript(session_id)))
    return common


AGENT = Copilot()
