"""Codex."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents.agent import Agent, read_instructions
from curator.agents.codex import paths

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.formats.export_target import ExportTarget
    from curator.formats.importer import Importer
    from curator.transcripts.transcript import TranscriptSource


class Codex(Agent):
    name = "codex"
    title = "Codex"
    instruction_files = ("AGENTS.md", "AGENTS.override.md")

    def folder(self) -> Path:
        return paths.folder()

    def mcp_session_id(self, request_meta: Mapping[str, object]) -> str | None:
        turn = request_meta.get("x-codex-turn-metadata")
        session_id = turn.get("session_id") if isinstance(turn, dict) else None
        return str(session_id) if session_id else None

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "AGENTS.md"]

    def loaded_at_start(self, root: Path) -> bytes:
        override = read_instructions(root / "AGENTS.override.md")
        return (override or read_instructions(root / "AGENTS.md"))[: paths.MAX_INSTRUCTION_BYTES]

    def installer(self) -> "Installer":
        from curator.agents.codex.installer import CodexInstaller

        return CodexInstaller()

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.codex.transcripts import CodexTranscripts

        return CodexTranscripts()

    def memory_importer(self) -> "Importer":
        from curator.agents.codex.memory import CodexMemory

        return CodexMemory()

    def export_targets(self) -> "Sequence[ExportTarget]":
        from curator.agents.codex.exports import TARGETS

        return TARGETS


AGENT = Codex()
