"""What memcurator needs to know about a coding agent."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from curator.agents import events, loading
from curator.agents.events import Event, Payload
from curator.agents.loading import LoadedFile, Loader

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.one_shot import OneShot
    from curator.agents.writes import Write
    from curator.formats.export_target import ExportTarget
    from curator.formats.importer import Importer
    from curator.formats.rule_folders import RuleFormat
    from curator.transcripts.transcript import TranscriptSource


class Agent(ABC):
    """Each agent's folder has a subclass of this in its `__init__.py`, and an instance, `AGENT`.

    Every hook imports that file, so it uses only the standard library. The methods that hooks do
    not call import what they need inside the method.
    """

    name: ClassVar[str]
    """The name of its folder here, of its program, and of the agent in commands and settings."""
    title: ClassVar[str]
    """What people call it."""
    instruction_files: ClassVar[Sequence[str]] = ()
    """The files that it loads from a project's folder."""
    rules_folder: ClassVar[str | None] = None
    """A folder in a project from which it loads every Markdown file."""
    instruction_limit: ClassVar[int | None] = None
    """How many bytes of a project's instruction files it reads, if it drops the rest."""
    drops_context: ClassVar[bool] = False
    """Whether it can lose the briefing with no start event to follow. Later events check that."""
    keeps_memory_by_project: ClassVar[bool] = True
    """Whether its memory files show their project. If not, a gated write is the session's."""
    provider_variables: ClassVar[Sequence[str]] = ()
    """The environment variables that decide whose model it talks to."""

    @abstractmethod
    def folder(self) -> Path:
        """Where it keeps the user's settings."""

    def data_folder(self) -> Path:
        """Where it keeps its sessions."""
        return self.folder()

    # Hooks and MCP

    def parse_event(self, payload: Payload) -> Event | None:
        """What a hook's JSON input means. None for an event that we do not act on."""
        return events.parse(payload)

    def render_answer(self, event: Event, context: str, receipt: str = "") -> bytes:
        """What a hook prints to add `context` to the conversation.

        `receipt` is a line for the user. Leave it out unless the model is never sent it.
        """
        return events.render_answer(event, context, receipt)

    def render_refusal(self, event: Event, reason: str) -> bytes:
        """What a hook prints to stop `event.call`, and tell the model why."""
        return events.render_refusal(event, reason)

    def writes(self, event: Event) -> "Sequence[Write]":
        """What `event.call` writes or deletes, in any file."""
        from curator.agents import writes

        return writes.in_arguments(event.call.arguments, event.folder) if event.call else ()

    def is_memory_file(self, path: Path, event: Event) -> bool:
        """Whether a file, which need not exist, is part of its built-in memory."""
        return False

    def shows_compaction(self, transcript_tail: bytes) -> bool:
        """With `drops_context`: whether the newest part of a transcript records a compaction."""
        return False

    def mcp_session_id(self, request_meta: Mapping[str, object]) -> str | None:
        """The session that an MCP call comes from, if the agent tells."""
        return None

    # Instruction files

    def personal_instructions(self) -> list[Path]:
        """The instruction files that it loads in every project. They need not exist."""
        return []

    def load_instructions(self, loader: Loader) -> None:
        """Name the instruction files that it loads. Memories in them are not sent again."""
        for path in self.personal_instructions():
            loader.load(path)
        loader.load_named(self.instruction_files)
        if self.rules_folder:
            loader.load_rules(loader.root / self.rules_folder, "*.md", loading.by_paths_field)

    def loaded_files(self, loader: Loader) -> list[LoadedFile]:
        """What it loads where `loader` stands. Each loader serves one call."""
        self.load_instructions(loader)
        return loader.files

    # The parts that hooks do not need

    @abstractmethod
    def installer(self) -> "Installer":
        """Adds our hooks and MCP server to its settings."""

    @abstractmethod
    def transcript_source(self) -> "TranscriptSource":
        """Lists and reads its past sessions."""

    def one_shot(self) -> "OneShot | None":
        """Has its client distil a session. Without this, the offline rules read its sessions."""
        return None

    def memory_importer(self) -> "Importer | None":
        """Reads its built-in memory, if it has one."""
        return None

    def watched_memory(self, roots: Sequence[Path]) -> Iterable[Path]:
        """The files of its built-in memory whose changes are proposed. `roots` are checkouts."""
        importer = self.memory_importer()
        return importer.discover(roots) if importer else ()

    def export_targets(self) -> "Sequence[ExportTarget]":
        """The files of its own that `memcurator export` can write."""
        return ()

    def rule_format(self) -> "RuleFormat | None":
        """Its files for rules about some paths, which `apply --split` can write."""
        return None


def parts_below(path: Path, folder: Path) -> tuple[str, ...]:
    """The names that lead from a folder to a path, or none if the path is elsewhere."""
    if path.is_relative_to(folder):
        return path.relative_to(folder).parts
    real, real_folder = path.resolve(), folder.resolve()
    return real.relative_to(real_folder).parts if real.is_relative_to(real_folder) else ()
