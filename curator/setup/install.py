"""Plans and makes the changes to agents' settings that connect them, or disconnect them."""

import shlex
import shutil
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from curator import settings
from curator.agents.claude.installer import ClaudeInstaller
from curator.agents.codex.installer import CodexInstaller
from curator.agents.gemini.installer import GeminiInstaller
from curator.agents.hook_entries import NAME, Launcher
from curator.agents.installer import Installer
from curator.base import files, user_files
from curator.base.errors import CuratorError, InputError
from curator.base.home import Home, abbreviate
from curator.base.words import either
from curator.memory import dates
from curator.search import download, model_files

AGENTS: dict[str, Installer] = {
    agent.name: agent for agent in (ClaudeInstaller(), CodexInstaller(), GeminiInstaller())
}


@dataclass
class SettingsEdit:
    """What happens to one file."""

    agent: Installer
    file: user_files.UserFile
    text: str
    lines: list[str] = field(default_factory=list)


def present() -> list[Installer]:
    """The agents that are on this machine."""
    return [a for a in AGENTS.values() if a.folder().is_dir() or shutil.which(a.name)]


def plan(agent: Installer, launcher: Launcher | None) -> list[SettingsEdit]:
    """The changes that put our entries in, or without a launcher take them out."""
    changes: dict[Path, SettingsEdit] = {}
    for path, edit in (
        (agent.hook_file(), agent.with_hooks),
        (agent.server_file(), agent.with_server),
    ):
        if path not in changes:
            file = user_files.read(path)
            changes[path] = SettingsEdit(agent, file, file.text)
        change = changes[path]
        try:
            text, lines = edit(change.text, launcher)
        except InputError as error:
            raise InputError(
                f"{path}: {error}. {agent.title}'s settings were left as they are."
            ) from None
        if lines:
            change.text, change.lines = text, change.lines + lines
    return [change for change in changes.values() if change.lines]


def describe(changes: Iterable[SettingsEdit], launcher: Launcher | None) -> list[str]:
    """Only our own entries are shown, as the rest of these files holds keys."""
    lines: list[str] = []
    for change in changes:
        is_new = "" if change.file.exists else " (new)"
        lines += (
            f"{change.agent.title}: {abbreviate(change.file.path)}{is_new}",
            *(f"  {line}" for line in change.lines),
        )
        if _is_leftover(change):
            lines.append("  - the file, which has nothing else")
        if launcher and change.file.path == change.agent.hook_file():
            lines.append(f"  Each hook runs: {launcher.hook(change.agent.name)}")
        if launcher and change.file.path == change.agent.server_file():
            lines.append(
                f"  The server is: {shlex.join((*launcher.program, 'mcp', *launcher.options))}"
            )
    return lines


def model_notice() -> str:
    size = round(model_files.SIZE / 1e6)
    return f"Download: the search model {model_files.REPOSITORY} ({size} MB), from {download.hub()}"


def outcome(changes: Iterable[SettingsEdit], launcher: Launcher | None) -> str:
    agents = dict.fromkeys(change.agent for change in changes)
    titles = either((agent.title for agent in agents), "and")
    if launcher is None:
        return f"Disconnected {titles}."
    advice = (agent.advice for agent in agents if agent.advice)
    return " ".join((f"Connected {titles}, from the next session on.", *advice))


@dataclass
class Applied:
    changes: list[SettingsEdit] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def apply(home: Home, agents: Sequence[Installer], launcher: Launcher | None) -> Applied:
    """It plans anew, as an agent may have written meanwhile. One failure stops no other agent."""
    applied, done = Applied(), set()
    for agent in agents:
        try:
            changes = plan(agent, launcher)
            for change in changes:
                if _is_leftover(change):
                    change.file.remove()
                    continue
                if change.file.exists:
                    change.file.check_writable()
                    applied.backups.append(_back_up(change.file, dates.now()))
                change.file.write(change.text)
        except CuratorError as error:
            applied.failures.append(str(error))
        else:
            applied.changes += changes
            done.add(agent.name)
    with suppress(InputError):  # A mistake in our own settings must not keep anybody connected.
        watched = set(settings.load(home.config).capture.agents or ())
        if (wanted := watched | done if launcher else watched - done) != watched:
            # The pane then looks for sessions that the hooks have missed.
            settings.save(home.config, ("capture", "agents"), sorted(wanted))
    return applied


def _is_leftover(change: SettingsEdit) -> bool:
    """Whether the file is now empty, and no backup shows that it was there before we were."""
    path = change.file.path
    if change.text.strip() not in ("", "{}") or path.is_symlink():
        return False
    backups = path.parent.glob(f"{path.name}.{NAME}-*.bak")
    return all(NAME in user_files.read(backup).text for backup in backups)


def _back_up(file: user_files.UserFile, now: datetime) -> Path:
    """Beside the original, not in our home: it may hold keys, and we store none."""
    name = f"{file.path.name}.{NAME}-{now:%Y%m%dT%H%M%S}"
    names = (f"{name}{f'-{number}' if number else ''}.bak" for number in range(1000))
    backup = next(path for each in names if not (path := file.path.with_name(each)).exists())
    files.replace({backup: file.content or b""})
    return backup
