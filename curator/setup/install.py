"""Plans and makes the changes to agents' settings that connect them, or disconnect them."""

import itertools
import shlex
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curator import settings
from curator.agents import registry
from curator.agents.agent import Agent
from curator.agents.installer import PROGRAM_NAME, Launcher
from curator.base import files, log, user_files
from curator.base.errors import CuratorError, InputError, WriteError
from curator.base.home import Home, abbreviate
from curator.base.user_files import UserFile
from curator.base.words import all_of, either
from curator.memory import dates
from curator.search import download, model_files


@dataclass
class SettingsEdit:
    """What happens to one of an agent's files."""

    agent: Agent
    file: UserFile
    text: str
    changes: list[str] = field(default_factory=list)
    """Each starts with `+ `, `- ` or `~ `."""


@dataclass
class Applied:
    edits: list[SettingsEdit] = field(default_factory=list)
    backups: list[Path] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def present() -> list[Agent]:
    """The agents that are on this machine."""
    agents = registry.all_agents()
    return [agent for agent in agents if agent.folder().is_dir() or shutil.which(agent.name)]


def plan(agent: Agent, launcher: Launcher | None) -> list[SettingsEdit]:
    """The edits that put our entries in, or that take them out if there is no launcher."""
    installer = agent.installer()
    steps = (
        (installer.hook_file(), installer.with_hooks),
        (installer.server_file(), installer.with_server),
    )
    edits: dict[Path, SettingsEdit] = {}
    for path, step in steps:
        if path not in edits:
            file = user_files.read(path)
            edits[path] = SettingsEdit(agent, file, file.text)
        edit = edits[path]
        try:
            text, changes = step(edit.text, launcher)
        except InputError as error:
            raise InputError(f"{path}: {error}. {_left_alone(agent)}") from None
        if changes:
            edit.text = text
            edit.changes += changes
    return [edit for edit in edits.values() if edit.changes]


def describe(edits: Iterable[SettingsEdit], launcher: Launcher | None) -> list[str]:
    """Only our own entries are shown, as the rest of these files may hold keys."""
    lines = []
    for edit in edits:
        agent, path = edit.agent, edit.file.path
        lines.append(f"{agent.title}: {abbreviate(path)}{'' if edit.file.exists else ' (new)'}")
        for sign, changes in itertools.groupby(edit.changes, key=lambda change: change[:2]):
            lines.append(f"  {sign}{', '.join(change.removeprefix(sign) for change in changes)}")
        if _leaves_nothing(edit):
            lines.append("  - the file, which has nothing else")
        if launcher and path == agent.installer().hook_file():
            lines.append(f"  Each hook runs: {launcher.hook(agent.name)}")
        if launcher and path == agent.installer().server_file():
            server = agent.installer().server_command(launcher)
            lines.append(f"  The server is: {shlex.join((server['command'], *server['args']))}")
    return lines


def model_notice() -> str:
    name, megabytes = model_files.REPOSITORY, round(model_files.SIZE / 1e6)
    return f"Download: the search model {name} ({megabytes} MB), from {download.hub()}"


def not_yet_gated(home: Home, agents: Sequence[Agent]) -> list[Agent]:
    """Those of some agents for which the memory gate could be turned on."""
    names = settings.load(home.config).agent_memory.gate
    return [agent for agent in agents if agent.installer().can_gate and agent.name not in names]


def connected_titles(chosen: settings.Settings) -> list[str]:
    """Of the agents whose sessions are captured, those that have our hooks."""
    titles = []
    for agent in map(registry.get, chosen.capture.agents or ()):
        installer = agent.installer()
        with log.ignoring(InputError, because="`doctor` reports settings that cannot be read"):
            if installer.installed_hooks(user_files.read(installer.hook_file()).text):
                titles.append(agent.title)
    return titles


def stop_rule_warning(chosen: settings.Settings) -> str | None:
    """Names the connected agents that lack the hook through which a rule stops a call."""
    titles = []
    for agent in map(registry.get, chosen.capture.agents or ()):
        installer = agent.installer()
        with log.ignoring(InputError, because="`doctor` reports settings that cannot be read"):
            text = user_files.read(installer.hook_file()).text
            if installer.installed_hooks(text) and not installer.can_refuse_calls(text):
                titles.append(agent.title)
    if not titles:
        return None
    return f"It stops nothing in {either(titles)} until you run `memcurator install` again."


def gate_status(home: Home, agents: Sequence[Agent]) -> str | None:
    """For which of these agents the memory gate is on, if for any."""
    names = settings.load(home.config).agent_memory.gate
    if not (titles := [agent.title for agent in agents if agent.name in names]):
        return None
    return (
        f"The memory gate is on for {all_of(titles)}. "
        "`memcurator install --no-gate-memory` turns it off."
    )


def outcome(edits: Iterable[SettingsEdit], launcher: Launcher | None) -> str:
    agents = dict.fromkeys(edit.agent for edit in edits)
    titles = all_of(agent.title for agent in agents)
    if launcher is None:
        return f"Disconnected {titles}."
    advice = filter(None, (agent.installer().advice for agent in agents))
    return " ".join((f"Connected {titles}, from the next session on.", *advice))


def apply(
    home: Home, agents: Sequence[Agent], launcher: Launcher | None, gate: bool | None = None
) -> Applied:
    """Change each agent's settings wholly or not at all. One failure stops no other agent.

    `gate` turns the memory gate on or off. None leaves it as it is.
    """
    applied = Applied()
    done = set()
    for agent in agents:
        try:
            edits = plan(agent, launcher)  # Again, as the agent may have written meanwhile.
            applied.backups += _write_all(edits)
        except CuratorError as error:
            applied.failures.append(str(error))
            continue
        applied.edits += edits
        done.add(agent.name)
    with log.ignoring(InputError, because="a mistake in config.toml must not block uninstalling"):
        # With `capture.agents` set, the pane and the worker find sessions that hooks have missed.
        _set_members(home, "capture", "agents", done, are_in=launcher is not None)
        if launcher is None or gate is False:
            _set_members(home, "agent_memory", "gate", done, are_in=False)
        elif gate:
            able = {name for name in done if registry.get(name).installer().can_gate}
            _set_members(home, "agent_memory", "gate", able, are_in=True)
    if launcher is None:
        for name in done:  # Connecting it again then brings no backlog of its own memories.
            with log.ignoring(OSError, because="it may never have been watched"):
                home.seen_of(name).unlink()
    return applied


def _write_all(edits: Sequence[SettingsEdit]) -> list[Path]:
    """Returns the backups. If one file fails, those before it are put back."""
    backups = []
    written = []
    try:
        for edit in edits:
            edit.file.check_writable()
        for edit in edits:
            if _leaves_nothing(edit):
                edit.file.remove()
            else:
                if edit.file.exists:
                    backups.append(_back_up(edit.file))
                edit.file.write(edit.text)
            written.append(edit.file)
    except CuratorError as error:
        for original in written:
            _put_back(original)
        for backup in backups:
            backup.unlink(missing_ok=True)
        raise WriteError(f"{error} {_left_alone(edits[0].agent)}") from None
    return backups


def _put_back(original: UserFile) -> None:
    current = user_files.read(original.path)
    if original.exists:
        current.write(original.text)
    else:
        current.remove()


def _set_members(home: Home, section: str, key: str, names: set[str], are_in: bool) -> None:
    """Put agents into a setting that lists some, or take them out."""
    before = set(getattr(getattr(settings.load(home.config), section), key) or ())
    after = before | names if are_in else before - names
    if after != before:
        settings.save(home.config, (section, key), sorted(after))


def _left_alone(agent: Agent) -> str:
    return f"{agent.title}'s settings were left as they are."


def _leaves_nothing(edit: SettingsEdit) -> bool:
    """Whether the file would be empty, and no backup shows that it was there before we were."""
    path = edit.file.path
    if not edit.agent.installer().holds_nothing(edit.text) or path.is_symlink():
        return False
    backups = path.parent.glob(f"{path.name}.{PROGRAM_NAME}-*.bak")
    return all(PROGRAM_NAME in user_files.read(backup).text for backup in backups)


def _back_up(file: UserFile) -> Path:
    """The copy goes beside the original, not into our home, because it may hold keys."""
    name = f"{file.path.name}.{PROGRAM_NAME}-{dates.now():%Y%m%dT%H%M%S}"
    backup = file.path.with_name(f"{name}.bak")
    numbers = itertools.count(1)
    while backup.exists():
        backup = file.path.with_name(f"{name}-{next(numbers)}.bak")
    files.replace({backup: file.content or b""})
    return backup
