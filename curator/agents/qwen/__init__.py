"""Qwen Code."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import events, loading
from curator.agents.agent import Agent
from curator.agents.events import Event, Payload
from curator.agents.loading import Loader
from curator.agents.qwen import paths
from curator.agents.tool_arguments import with_common_names

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.formats.importer import Importer
    from curator.formats.rule_folders import RuleFormat
    from curator.transcripts.transcript import TranscriptSource

_IMPORT_DEPTH = 5


class Qwen(Agent):
    name = "qwen"
    title = "Qwen Code"
    instruction_files = ("QWEN.md", ".qwen/QWEN.local.md")
    rules_folder = ".qwen/rules"
    provider_variables = ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL")

    def folder(self) -> Path:
        return paths.folder()

    def data_folder(self) -> Path:
        return paths.runtime_folder()

    def parse_event(self, payload: Payload) -> Event | None:
        event = events.parse(_in_common_shape(payload))
        if event is None or (event.occasion == "prompt" and not event.prompt):
            return None  # An empty prompt follows each tool result.
        # Resuming makes the system prompt anew, and so drops the earlier briefing.
        return event._replace(is_resumed=False)

    def is_memory_file(self, path: Path, event: Event) -> bool:
        return paths.is_memory_file(path)

    def mcp_session_id(self, request_meta: Mapping[str, object]) -> str | None:
        return os.environ.get("QWEN_CODE_SESSION_ID")

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "QWEN.md", *self.folder().glob("rules/**/*.md")]

    def load_instructions(self, loader: Loader) -> None:
        loader.load(self.folder() / "QWEN.md", _IMPORT_DEPTH)
        loader.load_named([*self.instruction_files, "AGENTS.md"], _IMPORT_DEPTH)
        for folder in (self.folder() / "rules", loader.root / self.rules_folder):
            loader.load_rules(folder, "*.md", loading.by_paths_field)

    def installer(self) -> "Installer":
        from curator.agents.qwen.installer import QwenInstaller

        return QwenInstaller()

    def rule_format(self) -> "RuleFormat":
        from curator.formats.rule_folders import RuleFormat, paths_front_matter

        return RuleFormat(self.rules_folder, ".md", paths_front_matter)

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.qwen.transcripts import QwenTranscripts

        return QwenTranscripts()

    def one_shot(self) -> "OneShot":
        from curator.agents.qwen.one_shot import QwenOneShot

        return QwenOneShot()

    def memory_importer(self) -> "Importer":
        from curator.agents.qwen.memory import QwenMemory

        return QwenMemory()


def _in_common_shape(payload: Payload) -> Payload:
    return {
        **payload,
        # `prompt` also holds the content of each file that the user mentioned.
        "prompt": payload.get("submitted_prompt") or payload.get("prompt"),
        "tool_input": with_common_names(payload.get("tool_input")),
    }


AGENT = Qwen()
