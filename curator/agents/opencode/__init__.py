"""OpenCode. It has no command hooks, so `plugin.js` sends us events in the common shape."""

from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import events
from curator.agents.agent import Agent
from curator.agents.events import Event, Payload
from curator.agents.loading import Loader
from curator.agents.opencode import paths
from curator.agents.tool_arguments import with_common_names

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.transcripts.transcript import TranscriptSource


class OpenCode(Agent):
    name = "opencode"
    title = "OpenCode"
    provider_variables = ("OPENCODE_CONFIG", "OPENCODE_CONFIG_DIR", "OPENCODE_CONFIG_CONTENT")

    def folder(self) -> Path:
        return paths.folder()

    def data_folder(self) -> Path:
        return paths.database().parent

    def parse_event(self, payload: Payload) -> Event | None:
        arguments = with_common_names(payload.get("tool_input"))
        event = events.parse({**payload, "tool_input": arguments})
        if event is None or event.session_id is None:
            return event
        return event._replace(transcript=paths.database() / event.session_id)

    def personal_instructions(self) -> list[Path]:
        return [self.folder() / "AGENTS.md"]

    def load_instructions(self, loader: Loader) -> None:
        """It reads Claude Code's file wherever it finds none of its own, and follows no imports."""
        personal = self.folder() / "AGENTS.md"
        loader.load(personal if loader.exists(personal) else Path.home() / ".claude/CLAUDE.md")
        if not any(loader.exists(folder / "AGENTS.md") for folder in loader.folders):
            loader.load_named(["CLAUDE.md"])
        loader.load_named(["AGENTS.md"], in_subfolders=True)

    def installer(self) -> "Installer":
        from curator.agents.opencode.installer import OpenCodeInstaller

        return OpenCodeInstaller()

    def transcript_source(self) -> "TranscriptSource":
        from curator.agents.opencode.transcripts import OpenCodeTranscripts

        return OpenCodeTranscripts()

    def one_shot(self) -> "OneShot":
        from curator.agents.opencode.one_shot import OpenCodeOneShot

        return OpenCodeOneShot()


AGENT = OpenCode()
