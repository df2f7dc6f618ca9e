"""Checks that one agent's settings will run our hooks and our MCP server."""

import os
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from curator.agents.agent import Agent
from curator.agents.installer import Hook
from curator.base import files, platform, user_files
from curator.base.errors import InputError
from curator.base.home import Home
from curator.base.words import all_of, count
from curator.projects.checkout import existing_folder
from curator.setup import gate_doctor, install
from curator.setup.diagnosis import Diagnoses, Diagnosis

T = TypeVar("T")

ABSENT = Diagnosis("ok", "Not on this machine.")


def check(agent: Agent, home: Home) -> Diagnoses:
    installer = agent.installer()
    reinstall = f"memcurator install {agent.name}"
    hooks = _read(installer.hook_file(), installer.installed_hooks)
    server = _read(installer.server_file(), installer.installed_server)
    if not (hooks or server):
        if agent in install.present():
            yield Diagnosis("note", "Not connected.", reinstall)
        else:
            yield ABSENT
        return
    missing = _read(installer.hook_file(), installer.missing_hooks)
    faults = dict.fromkeys(_faults(missing, hooks, server, home))
    found = [Diagnosis("problem", fault, reinstall) for fault in faults]
    if features := [hook.feature for hook in missing if hook.feature]:
        detail = f"Installing again would add {all_of(features)}."
        found.append(Diagnosis("note", detail, reinstall))
    if isinstance(server, dict) and server.get("enabled") is False:
        fix = f"Remove `enabled` in {installer.server_file()}."
        found.append(Diagnosis("problem", "Its MCP server is turned off.", fix))
    here = existing_folder(".")
    root = files.checkout_root(here) if here else None
    for problem, fix, is_fatal in installer.obstacles(_read(installer.hook_file(), str), root):
        found.append(Diagnosis("problem" if is_fatal else "note", problem, fix))
    hooks_run = all(diagnosis.state != "problem" for diagnosis in found)
    if hooks_run:
        yield Diagnosis("ok", f"{count(len(hooks), 'hook')} and the MCP server.")
    yield from found
    yield from gate_doctor.check(agent, home, hooks_run)


def _read(path: Path, parse: Callable[[str], T]) -> T:
    try:
        return parse(user_files.read(path).text)
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None


def _faults(
    missing_hooks: list[Hook], hooks: list[tuple[str, str]], server: Any, home: Home
) -> Iterator[str]:
    """What installing again would put right."""
    missing = [hook.event for hook in missing_hooks if not hook.feature]
    if not server:
        missing.append("the MCP server")
    if missing:
        yield f"It lacks {all_of(missing)}."
    for _, command in hooks:
        if fault := _command_fault(command, home):
            yield fault
    if isinstance(server, dict) and not shutil.which(str(server.get("command"))):
        yield f"Its MCP server is {server.get('command')}, which is gone."


def _command_fault(command: str, home: Home) -> str | None:
    try:
        words = platform.split_command(command)
    except ValueError:
        return "A hook's command has an unclosed quote."
    if "=" not in words[0] and not shutil.which(os.path.expandvars(words[0])):
        return f"Its hooks run {words[0]}, which is gone."
    its_home = words[words.index("--home") + 1] if "--home" in words[:-1] else Home.DEFAULT
    if Home.find(its_home).root.resolve() != home.root.resolve():
        return f"Its hooks use another home, {its_home}."
    return None
