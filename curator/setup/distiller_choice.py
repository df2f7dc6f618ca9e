"""The question of who distils sessions. Only its answer ever turns a model on."""

from collections.abc import Sequence

from curator import settings
from curator.agents import registry
from curator.agents.agent import Agent
from curator.base import files
from curator.base.home import Home
from curator.base.words import either
from curator.capture.distillers import clients, table
from curator.settings import CaptureSettings

QUESTION = "Let your agent distil its sessions?"


def is_open(capture: CaptureSettings) -> bool:
    """Whether the user has never chosen, and has a client that could be asked."""
    return "distiller" not in capture.model_fields_set and bool(clients.usable(capture))


def is_due_at_start(home: Home, capture: CaptureSettings) -> bool:
    """The pane asks by itself only once, and only somebody who has used an agent here."""
    if home.distiller_offered.exists():
        return False
    return any(agent.folder().is_dir() for agent in registry.all_agents()) and is_open(capture)


def note_offered(home: Home) -> None:
    files.replace({home.distiller_offered: b""})


def explanation(capture: CaptureSettings) -> list[str]:
    """What a yes to QUESTION means, in paragraphs."""
    return [
        "Recommended: your own agent finds the lessons in its sessions. Without a model, "
        "memcurator finds only a few plainly stated rules.",
        f"What is sent: {_WHAT_IS_SENT}",
        f"Where: through {_routes(clients.usable(capture))}, on your own account or with the "
        "provider that you have set up there. Each session goes only to the client that held it. "
        "That vendor's terms apply.",
        "Cost: about 10,000 tokens a session and more for a long one, on a small model where there "
        "is one. That is a cent or two, or a little of your plan's allowance, and at most "
        f"{capture.daily_tokens:,} tokens a day.",
    ]


_WHAT_IS_SENT = (
    "the messages and commands of each new session, and your memories that relate to it, with "
    "secrets masked. Files, long code blocks and tool output, but for error lines, are left out."
)


def _routes(agents: Sequence[Agent]) -> str:
    modes = ((agent, agent.one_shot()) for agent in agents)
    return either(f"{agent.title} to {mode.vendor}" for agent, mode in modes if mode)


def choose(home: Home, name: str) -> str:
    """Save the choice, with what a worker needs to follow it. Returns what it means."""
    capture = settings.load(home.config).capture.replace(distiller=name)
    model = table.model_of(capture)
    noted = model.settings_to_note(capture) if model else {}
    for key, value in {**noted, "distiller": name}.items():
        settings.save(home.config, ("capture", key), value)
    return meaning(settings.load(home.config).capture)


def meaning(capture: CaptureSettings) -> str:
    if model := table.model_of(capture):
        return f"Sessions are distilled by a model: masked text goes to {model.recipient(capture)}."
    return "Sessions are distilled by the offline rules, and nothing is sent."
