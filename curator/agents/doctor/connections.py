"""Checks each agent's settings, and how its hooks have fared."""

import os
import shlex
import shutil
import time
from collections import Counter
from collections.abc import Iterator

from curator import user_files
from curator.agents import entries, failures, install, jobs
from curator.agents.agent import Agent
from curator.agents.doctor.finding import SYNC, Finding, Findings
from curator.agents.json_editor import JsonEditor
from curator.errors import InputError
from curator.home import Home, abbreviate
from curator.words import count, either

_RECENT = 24 * 3600
_STUCK_AFTER = 3600


def check_agent(agent: Agent, home: Home) -> Findings:
    fix = f"memcurator install {agent.name}"
    try:
        hook_settings = JsonEditor(user_files.read(agent.hook_file()).text)
    except InputError as error:
        raise InputError(f"{agent.hook_file()}: {error}.") from None
    try:
        server = agent.server_in(user_files.read(agent.server_file()).text)
    except InputError as error:
        raise InputError(f"{agent.server_file()}: {error}.") from None
    found = entries.find_hooks(hook_settings)
    if not (found or server):
        is_here = agent in install.present()
        yield (
            Finding("note", "Not connected.", fix)
            if is_here
            else Finding("ok", "Not on this machine.")
        )
        return
    missing = [hook.event for hook in agent.hooks if all(hook.event != f.event for f in found)]
    missing += [] if server else ["the MCP server"]
    faults = [f"It lacks {either(missing, 'and')}."] if missing else []
    faults += dict.fromkeys(filter(None, (_fault(str(f.handler["command"]), home) for f in found)))
    faults += _server_faults(server) if isinstance(server, dict) else ()
    problems = [Finding("problem", fault, fix) for fault in faults]
    if isinstance(server, dict) and server.get("enabled") is False:
        problems.append(
            Finding(
                "problem",
                "Its MCP server is turned off.",
                f"Remove `enabled` in {agent.server_file()}.",
            )
        )
    problems += (Finding("problem", *obstacle) for obstacle in agent.obstacles(hook_settings))
    yield from problems or [Finding("ok", f"{count(len(found), 'hook')} and the MCP server.")]


def _server_faults(server: dict[str, object]) -> Iterator[str]:
    if not shutil.which(program := str(server.get("command"))):
        yield f"Its MCP server is {program}, which is gone."


def _fault(command: str, home: Home) -> str | None:
    try:
        words = shlex.split(command)
    except ValueError:
        return "A hook's command has an unclosed quote."
    if "=" not in words[0] and not shutil.which(os.path.expandvars(words[0])):
        return f"Its hooks run {words[0]}, which is gone."
    its_home = words[words.index("--home") + 1] if "--home" in words[:-1] else Home.DEFAULT
    if Home.find(its_home).root.resolve() != home.root.resolve():
        return f"Its hooks use another home, {its_home}."
    return None


def check_failures(home: Home) -> Findings:
    recent = failures.since(home, time.time() - _RECENT)
    tally = Counter(failure.message for failure in recent)
    latest = list({failure.message: failure for failure in recent}.values())[-3:]
    for failure in latest:
        times = f" ({tally[failure.message]} times)" if tally[failure.message] > 1 else ""
        fix = f"Run `{SYNC}`. If all else is well, delete {abbreviate(home.hook_log)}."
        yield Finding("problem", f"{failure.at} {failure.origin}: {failure.message}{times}", fix)
    if not recent:
        yield Finding("ok", "No failures in the last day.")
    if stuck := jobs.older_than(home, _STUCK_AFTER):
        yield Finding(
            "note",
            f"{count(stuck, 'session')} queued over an hour ago.",
            "memcurator capture --all",
        )
