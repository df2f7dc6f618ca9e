"""How memcurator is entered in an agent's settings: the interface, and the command to enter."""

import sys
import sysconfig
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from curator.base import log, platform, user_files
from curator.base.errors import InputError
from curator.base.home import Home

PROGRAM_NAME = "memcurator"
GATE_SECONDS = 30
"""The hook before a tool call may have to wait until a memory write is in the store."""
STOP_RULES = "stop rules"
FAILURES = "fixes for failed commands"


class Launcher(NamedTuple):
    """How an agent starts memcurator. Hooks get no reliable environment, so this needs none."""

    program: tuple[str, ...]
    options: tuple[str, ...]

    @classmethod
    def current(cls, home: Home) -> "Launcher":
        options = () if home.is_default else ("--home", str(home.root))
        # The path as it was run comes first: with pipx and uv it is a link that outlasts upgrades.
        for path in (Path(sys.argv[0]), Path(sysconfig.get_path("scripts"), PROGRAM_NAME)):
            if path.name == PROGRAM_NAME and path.is_file():
                return cls((str(path.absolute()),), options)
        return cls((sys.executable, "-P", "-m", "curator"), options)

    def hook(self, agent_name: str) -> str:
        """A shell command. Some agents refuse every prompt while a hook fails, so it never does."""
        return platform.never_failing_command((*self.program, "hook", agent_name, *self.options))

    def server(self) -> dict[str, Any]:
        return {"command": self.program[0], "args": [*self.program[1:], "mcp", *self.options]}


class Hook(NamedTuple):
    event: str
    matcher: str | None = None
    """The tools or triggers that it is limited to."""
    seconds: int = 5
    """How long the agent waits for it."""
    feature: str | None = None
    """What it adds, if the other hooks work without it. An earlier release may have left it out."""


def before_tool_hook(event: str, matcher: str | None = None) -> Hook:
    """Runs before each shell command and each write, for stop rules and the memory gate."""
    return Hook(event, matcher, GATE_SECONDS, STOP_RULES)


class Edited(NamedTuple):
    """A settings file's new text."""

    text: str
    changes: list[str]
    """One line for each entry that was added (`+`), changed (`~`) or removed (`-`)."""


class Obstacle(NamedTuple):
    """Something that keeps installed hooks from doing their job."""

    problem: str
    fix: str
    is_fatal: bool = True


class Installer(ABC):
    """Works on the text of an agent's settings. `setup/install.py` reads and writes the files.

    Editing must leave everything else in a file as it is, and raise InputError for a text that it
    cannot read. A file that does not exist is an empty text.
    """

    agent_name: ClassVar[str]
    hooks: ClassVar[Sequence[Hook]]
    can_gate: ClassVar[bool] = False
    """Whether its `before_tool_hook` sees writes to its built-in memory. Then see `trial_write`."""
    advice: ClassVar[str] = ""
    """What the user has to do after installing."""

    @abstractmethod
    def hook_file(self) -> Path: ...

    def server_file(self) -> Path:
        return self.hook_file()

    def server_command(self, launcher: Launcher) -> dict[str, Any]:
        """The `command` and the `args` that start our MCP server."""
        return launcher.server()

    def holds_nothing(self, text: str) -> bool:
        """Whether one of its files could as well be deleted."""
        return text.strip() in ("", "{}")

    @abstractmethod
    def with_hooks(self, text: str, launcher: Launcher | None) -> Edited:
        """The hook file with our hooks, or without them if there is no launcher."""

    @abstractmethod
    def with_server(self, text: str, launcher: Launcher | None) -> Edited:
        """The server file with our MCP server, or without it if there is no launcher."""

    @abstractmethod
    def installed_hooks(self, text: str) -> list[tuple[str, str]]:
        """The event and the command of each of our hooks in the hook file."""

    @abstractmethod
    def installed_server(self, text: str) -> Any:
        """Our server's entry in the server file, or None."""

    def obstacles(self, text: str, root: Path | None) -> Iterator[Obstacle]:
        """What else is in the way of the hooks in the hook file, when the agent runs in `root`."""
        return iter(())

    def is_installed(self) -> bool:
        """Whether the agent's settings have any hook of ours."""
        with log.ignoring(InputError, because="`doctor` reports settings that cannot be read"):
            return bool(self.installed_hooks(user_files.read(self.hook_file()).text))
        return False

    def missing_hooks(self, text: str) -> list[Hook]:
        events = {event for event, _ in self.installed_hooks(text)}
        return [hook for hook in self.hooks if hook.event not in events]

    def can_refuse_calls(self, text: str) -> bool:
        """Whether its `before_tool_hook` is in the hook file."""
        missing = self.missing_hooks(text)
        return any(hook.feature == STOP_RULES and hook not in missing for hook in self.hooks)

    def trial_write(self, folder: Path, text: str) -> Mapping[str, Any]:
        """What our hook is sent when the agent, in `folder`, is to remember `text`."""
        raise NotImplementedError

    def gate_gaps(self) -> Iterator[Obstacle]:
        """The ways by which, with its present settings, memories get past the gate."""
        return iter(())
