"""What memcurator needs to know about a coding agent."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from curator.agents import events
from curator.agents.events import Event, Payload

if TYPE_CHECKING:
    from curator.agents.installer import Installer
    from curator.agents.writes import Write
    from curator.formats.export_target import ExportTarget
    from curator.formats.importer import Importer
    from curator.transcripts.transcript import TranscriptSource

_MAX_INSTRUCTION_BYTES = 4 * 1024 * 1024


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
    drops_context: ClassVar[bool] = False
    """Whether it can lose the briefing with no start event to follow. Prompts then check that."""
    keeps_memory_by_project: ClassVar[bool] = True
    """Whether its memory files show their project. If not, a gated write is the session's."""

    @abstractmethod
    def folder(self) -> Path:
        """Where it keeps the user's settings."""

    # Hooks and MCP

    def parse_event(self, payload: Payload) -> Event | None:
        """What a hook's JSON input means. None for an event that we do not act on."""
        return events.parse(payload)

    def render_answer(self, event: Event, context: str) -> bytes:
        """What a hook prints to add `context` to the conversation."""
        return events.render_answer(event, context)

    def render_refusal(self, event: Event, reason: str) -> bytes:
        """What a hook prints to stop `event.call`, and tell the model why."""
        return events.render_refusal(event, reason)

    def writes(self, event: Event) -> "Sequence[Write]":
        """What `event.call` would write, to any file."""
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

    def loaded_at_start(self, root: Path) -> bytes:
        """The instructions that it loads from a checkout. Memories in them are not sent again."""
        return b"\n".join(read_instructions(root / name) for name in self.instruction_files)

    def loaded_with_files(self, root: Path) -> bytes:
        """The instructions that it loads only when it touches certain files."""
        return b""

    # The parts that hooks do not need

    @abstractmethod
    def installer(self) -> "Installer":
        """Adds our hooks and MCP server to its settings."""

    @abstractmethod
    def transcript_source(self) -> "TranscriptSource":
        """Lists and reads its past sessions."""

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


def read_instructions(path: Path) -> bytes:
    """A file's content, or nothing if the agent could not read it either."""
    try:
        with path.open("rb") as file:
            return file.read(_MAX_INSTRUCTION_BYTES)
    except OSError:
        return b""


def parts_below(path: Path, folder: Path) -> tuple[str, ...]:
    """The names that lead from a folder to a path, or none if the path is elsewhere."""
    if path.is_relative_to(folder):
        return path.relative_to(folder).parts
    real, real_folder = path.resolve(), folder.resolve()
    return real.relative_to(real_folder).parts if real.is_relative_to(real_folder) else ()


def imports_file(instructions: bytes, name: str) -> bool:
    """Whether some instructions bring in another file with `@name`."""
    return any(f"@{prefix}{name}".encode() in instructions for prefix in ("", "./"))
