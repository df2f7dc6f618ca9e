"""Gemini CLI."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import events
from curator.agents.agent import Agent, parts_below
from curator.agents.events import Event, Occasion, Payload
from curator.agents.gemini import paths
from curator.agents.loading import Loader

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.formats.export_target import ExportTarget
    from curator.formats.importer import Importer
    from curator.transcripts.transcript import TranscriptSource

_IMPORT_DEPTH = 5
_OCCASIONS: dict[str, Occasion] = {
    **events.COMMON_OCCASIONS,
    "BeforeAgent": "prompt",
    "BeforeTool": "before_tool",
    "AfterTool": "after_tool",
    "AfterAgent": "turn_end",
    "PreCompress": "end",
}


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    instruction_files = ("GEMINI.md",)
    drops_context = True
    provider_variables = (
        "GOOGLE_GEMINI_BASE_URL",
        "GOOGLE_VERTEX_BASE_URL",
        "GOOGLE_GENAI_USE_VERTEXAI",
    )

    def folder(self) -> Path:
        return paths.folder()

    def parse_event(self, payload: Payload) -> Event | None:
        event = events.parse(payload, _OCCASIONS)
        if event is None:
            return None
        if event.name == "PreCompress":
            if payload.get("trigger") != "manual":  # Sent before every model call.
                return event._replace(occasion="turn_end")
            return event._replace(defers_briefing=True)  # No start event follows.
        if event.occasion == "start":
            # Resuming drops what hooks said earlier, and the answer to a clear is never used.
            is_cleared = payload.get("source") == "clear"
            return event._replace(is_resumed=False, defers_briefing=is_cleared)
        if event.prompt.startswith("<hook_context>"):
            # Without a terminal, what hooks said earlier is put in front of the prompt.
            return event._replace(prompt=event.prompt.rpartition("</hook_context>")[2])
        return event

    def render_refusal(self, event: Event, reason: str) -> bytes:
        return json.dumps({"decision": "deny", "reason": reason}).encode()

    def is_memory_file(self, path: Path, event: Event) -> bool:
        """A project's own GEMINI.md is not: it belongs to the repository."""
        for folder in (paths.folder(), paths.sandbox_folder()):
            match parts_below(path, folder):
                case ("tmp", _, "memory", "skills" | ".inbox", *_):
                    return False
                case ("GEMINI.md",) | ("tmp", _, "memory", *_):
                    return path.suffix == ".md"
        return False

    def shows_compaction(self, transcript_tail: bytes) -> bool:
        return b'"removeIds":["' in transcript_tail

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "GEMINI.md"]

    def load_instructions(self, loader: Loader) -> None:
        loader.load(self.folder() / "GEMINI.md", _IMPORT_DEPTH)
        loader.load_named(self.instruction_files, _IMPORT_DEPTH, in_subfolders=True)
        for index in self.folder().glob("tmp/*/memory/MEMORY.md"):
            if paths.project_root(index.parents[1]) == str(loader.root):
                loader.load(index)

    def installer(self) -> "Installer":
        from curator.agents.gemini.installer import GeminiInstaller

        return GeminiInstaller()

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.gemini.transcripts import GeminiTranscripts

        return GeminiTranscripts()

    def one_shot(self) -> "OneShot":
        from curator.agents.gemini.one_shot import GeminiOneShot

        return GeminiOneShot()

    def memory_importer(self) -> "Importer":
        from curator.agents.gemini.memory import GeminiMemory

        return GeminiMemory()

    def export_targets(self) -> "Sequence[ExportTarget]":
        from curator.agents.gemini.exports import TARGETS

        return TARGETS


AGENT = Gemini()
