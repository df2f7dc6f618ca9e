"""Keeps a session from being distilled by another provider than the one that held it.

A client that we start inherits our environment, which may come from another terminal's hook or from
the pane. So each hook notes the variables that choose its agent's provider, and a session waits for
a process in which they are the same. Hooks import this, so it uses only the standard library.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from curator.agents.agent import Agent
from curator.base.hashing import checksum

Fingerprint = Mapping[str, int]
"""A checksum of each variable that is set. The values are not kept, as a URL may hold a key."""


def fingerprint(agent: Agent) -> dict[str, int]:
    values = {name: os.environ.get(name) for name in agent.provider_variables}
    return {name: checksum(value) for name, value in values.items() if value}


def differing_variable(agent: Agent, noted: Fingerprint, project: Path | None) -> str | None:
    """A variable that has another value here, and that the client's settings will not put right."""
    ours = fingerprint(agent)
    differing = [name for name in agent.provider_variables if ours.get(name) != noted.get(name)]
    if differing and (one_shot := agent.one_shot()):
        in_settings = one_shot.variables_in_settings(project)
        return next((name for name in differing if name not in in_settings), None)
    return None
