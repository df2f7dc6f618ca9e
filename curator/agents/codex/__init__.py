"""Codex."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents.agent import Agent, parts_below
from curator.agents.codex import paths
from curator.agents.events import Event
from curator.agents.loading import Loader

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.agents.writes import Write
    from curator.formats.export_target import ExportTarget
    from curator.formats.importer import Importer
    from curator.transcripts.transcript import TranscriptSource


class Codex(Agent):
    name = "codex"
    title = "Codex"
    instruction_files = ("AGENTS.md", "AGENTS.override.md")
    instruction_limit = paths.MAX_INSTRUCTION_BYTES
    keeps_memory_by_project = False
    provider_variables = ("OPENAI_BASE_URL",)

    def folder(self) -> Path:
        return paths.folder()

    def writes(self, event: Event) -> "Sequence[Write]":
        from curator.agents.writes import Write

        if event.call and event.call.name.endswith("add_ad_hoc_note"):
            match event.call.arguments:
                case {"filename": str(name), "note": str(note)}:
                    return [Write(paths.memory_folder() / paths.NOTES / name, "create", note)]
        return super().writes(event)

    def is_memory_file(self, path: Path, event: Event) -> bool:
        """The background session that rebuilds its memory has no transcript, and is let through.

        If it were refused, it would write the same in other words every time that Codex starts.
        """
        folder = paths.memory_folder()
        if event.transcript is None:
            folder /= paths.NOTES
        return path.suffix == ".md" and bool(parts_below(path, folder))

    def mcp_session_id(self, request_meta: Mapping[str, object]) -> str | None:
        turn = request_meta.get("x-codex-turn-metadata")
        session_id = turn.get("session_id") if isinstance(turn, dict) else None
        return str(session_id) if session_id else None

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "AGENTS.md"]

    def load_instructions(self, loader: Loader) -> None:
        """One file from each folder, without imports. The project's files share one limit."""
        loader.load(_file_in(self.folder(), loader))
        room = paths.MAX_INSTRUCTION_BYTES
        for folder in loader.folders:
            room -= loader.load(_file_in(folder, loader), limit=room)

    def installer(self) -> "Installer":
        from curator.agents.codex.installer import CodexInstaller

        return CodexInstaller()

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.codex.transcripts import CodexTranscripts

        return CodexTranscripts()

    def one_shot(self) -> "OneShot":
        from curator.agents.codex.one_shot import CodexOneShot

        return CodexOneShot()

    def memory_importer(self) -> "Importer":
        from curator.agents.codex.memory import CodexMemory

        return CodexMemory()

    def watched_memory(self, roots: Sequence[Path]) -> Iterator[Path]:
        """Not its notes on each session, which are the raw material of the rest."""
        for path in super().watched_memory(roots):
            is_raw = path.name == "raw_memories.md" or path.parent.name == "rollout_summaries"
            if path.suffix == ".md" and not is_raw:
                yield path

    def export_targets(self) -> "Sequence[ExportTarget]":
        from curator.agents.codex.exports import TARGETS

        return TARGETS


def _file_in(folder: Path, loader: Loader) -> Path:
    override = folder / "AGENTS.override.md"
    return override if loader.exists(override) else folder / "AGENTS.md"


AGENT = Codex()
