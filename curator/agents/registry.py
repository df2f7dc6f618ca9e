"""The agents that memcurator knows. Each is the folder of that name beside this file."""

import importlib

from curator.agents.agent import Agent
from curator.base.errors import InputError
from curator.base.words import either

NAMES = (
    "claude",
    "codex",
    "gemini",
    "copilot",
    "opencode",
    "cursor",
    "qwen",
)


def get(name: str) -> Agent:
    """Only this agent's code is imported, which keeps hooks quick however many there are."""
    if name not in NAMES:
        raise InputError(f"The agent must be one of {', '.join(NAMES)}.")
    agent: Agent = importlib.import_module(f"curator.agents.{name}").AGENT
    return agent


def all_agents() -> list[Agent]:
    return [get(name) for name in NAMES]


def title_of(name: str) -> str:
    """What people call an agent. Any other name, as from a dropped file, stays as it is."""
    return get(name).title if name in NAMES else name


def titles(joint: str = "and") -> str:
    """Every agent's title, as a phrase."""
    return either((agent.title for agent in all_agents()), joint)
