"""Checks the chosen distiller, and tries it if the user asks."""

from pathlib import Path

from curator import app
from curator.agents import registry
from curator.base.errors import CuratorError
from curator.base.home import Home, abbreviate
from curator.capture import queue
from curator.capture.distillers import clients, table
from curator.memory.model import Via
from curator.settings import CaptureSettings
from curator.setup import distiller_choice
from curator.setup.diagnosis import Diagnoses, Diagnosis
from curator.transcripts.turn import Session

_CHOOSE_AGENT = "memcurator install --distiller agent"
_TRIAL_QUESTION = "<session>\n[1 user] Always run the linter before you commit.\n</session>"


def check(home: Home) -> Diagnoses:
    """Silent while there is nothing to say."""
    capture = app.load_settings(home).capture
    if distiller_choice.is_open(capture):
        detail = "The offline rules miss most lessons. Your own agent would find them."
        yield Diagnosis("note", detail, _CHOOSE_AGENT)
    if capture.distiller == table.AGENT:
        yield from _check_clients(capture)
    for cause in dict.fromkeys(entry.cause for entry in queue.entries(home, queue.FAILED)):
        yield Diagnosis("note", f"A session waits: {cause}.", "memcurator capture")


def _check_clients(capture: CaptureSettings) -> Diagnoses:
    for agent in map(registry.get, _agents_to_try(capture)):
        if program := clients.find(agent, capture):
            yield Diagnosis("ok", f"{agent.title} is at {abbreviate(Path(program))}.")
        else:
            detail = f"`{agent.name}` was not found, so {agent.title}'s sessions stay queued."
            yield Diagnosis("problem", detail, f"Run `{_CHOOSE_AGENT}` where `{agent.name}` works.")


def _agents_to_try(capture: CaptureSettings) -> list[str]:
    """The connected agents that can distil, or else all that are here."""
    connected = [name for name in capture.agents or () if registry.get(name).one_shot()]
    return connected or [agent.name for agent in clients.usable(capture)]


def _with_subject(message: str, title: str) -> str:
    return message if message.startswith(title) else f"{title}: {message}"


def try_it(home: Home) -> Diagnoses:
    """Put one made-up sentence to the model, through each client if there are several."""
    from curator.capture.capture import capturing
    from curator.capture.distillers import answer, language_model
    from curator.capture.distillers.distiller import Origin

    curator = app.open_home(home, Via.CLI)
    capture = curator.settings.capture
    model = table.model_of(capture)
    if model is None:
        yield Diagnosis("note", "The offline rules use no model, so there is none to try.")
        return
    ask = table.connect(model, language_model.TASK, capture, home, curator.now)
    agents: list[str | None] = [None]
    if capture.distiller == table.AGENT:
        agents = [*_agents_to_try(capture)] or agents
    for name in agents:
        title = registry.get(name).title if name else "The model"
        try:
            with capturing(curator):
                answer.findings(ask(_TRIAL_QUESTION, Origin(Session(agent=name))), ())
        except CuratorError as error:
            fix = "Correct that, and run `memcurator capture` for the sessions that wait."
            yield Diagnosis("problem", f"{curator.mask(_with_subject(str(error), title))}.", fix)
        else:
            yield Diagnosis("ok", f"{title} answered a trial question.")
