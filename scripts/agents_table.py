"""The manual's table of agents, from what each one's code offers and what `make e2e` installs."""

import os
import re
from pathlib import Path
from unittest import mock

from curator.agents import registry
from curator.agents.installer import STOP_RULES
from curator.base.home import abbreviate

CLIENTS_INSTALLER = Path(__file__).parents[1] / "e2e" / "install"
INTRODUCTION = (
    "Every agent gets the briefing, the memories for its prompts, files, commands and failures, "
    "and the MCP\ntools, and has its sessions captured. "
    "The versions are those that `make e2e` runs.\n"
    "[Connecting agents](agents.md#notes-on-each-agent) has notes on each, and on Antigravity."
)


def lines():
    versions = dict(re.findall(r"(?m)^ +(\w+):\S+@([\d.]+)$", CLIENTS_INSTALLER.read_text()))
    # The paths must be the usual ones, whatever the variables of whoever runs this say.
    with mock.patch.dict(os.environ, {"HOME": "/home/you"}, clear=True):
        rows = [row(agent, versions.get(agent.name)) for agent in registry.all_agents()]
    table = [list(rows[0]), ["---"] * len(rows[0]), *(each.values() for each in rows)]
    return [INTRODUCTION, "", *(f"| {' | '.join(cells)} |" for cells in table)]


def row(agent, version):
    installer = agent.installer()
    settings = dict.fromkeys((installer.hook_file(), installer.server_file()))
    return {
        "Agent": agent.title,
        "Name": code([agent.name]),
        "Tested with": version or "Never run",
        "Stop rules": mark(any(hook.feature == STOP_RULES for hook in installer.hooks)),
        "Subagents briefed": mark(any(hook.event == "SubagentStart" for hook in installer.hooks)),
        "Memory gate": mark(installer.can_gate),
        "Distils its sessions": mark(agent.one_shot()),
        "Exports of its own": code(target.name for target in agent.export_targets()) or "None",
        "`install` writes": code(map(abbreviate, settings)),
        "Sessions are under": code([abbreviate(agent.data_folder())]),
    }


def mark(is_supported):
    return "Yes" if is_supported else "No"


def code(words):
    return ", ".join(f"`{word}`" for word in words)
