"""The distillers that `capture.distiller` can name. Each is imported only when it is used."""

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from curator.base.errors import InputError
from curator.base.home import Home, abbreviate
from curator.base.words import either
from curator.capture.distillers import anthropic_server
from curator.settings import CaptureSettings

if TYPE_CHECKING:
    from curator.capture.distillers.budget import Meter
    from curator.capture.distillers.distiller import Ask, Distiller, Task

Clock = Callable[[], datetime]


class LanguageModel(NamedTuple):
    """Text that is sent to one may leave the machine, and may cost money."""

    connect: Callable[["Task", CaptureSettings, "Meter", Home], "Ask"]
    recipient: Callable[[CaptureSettings], str]
    """Where the text goes, in words for the user who is asked to agree."""
    required_setting: str | None = None
    settings_to_note: Callable[[CaptureSettings], Mapping[str, object]] = lambda _: {}
    """What to save when the user chooses it, as a worker's environment may be another."""


def _own_agent(task: "Task", settings: CaptureSettings, meter: "Meter", home: Home) -> "Ask":
    from curator.capture.distillers.own_agent import OwnAgent

    return OwnAgent(task, settings, meter, home.distiller_scratch)


def _own_agent_recipient(settings: CaptureSettings) -> str:
    from curator.capture.distillers import clients

    recipient = "the agent that held each session, on your own account"
    if agents := clients.usable(settings):
        recipient += f" (or to {agents[0].title}, if it is from no agent's session)"
    return recipient


def _client_folders(settings: CaptureSettings) -> Mapping[str, object]:
    from curator.capture.distillers import clients

    folders = clients.folders_to_note(clients.usable(settings), settings)
    return {"client_folders": [abbreviate(folder) for folder in folders]}


def _claude(task: "Task", settings: CaptureSettings, meter: "Meter", _: Home) -> "Ask":
    from curator.capture.distillers.claude import Claude

    return Claude(task, settings, meter)


def _claude_recipient(settings: CaptureSettings) -> str:
    if host := anthropic_server.other_host(anthropic_server.agreeing(settings)):
        return f"{settings.model} at {host}, and not to Anthropic's own server"
    return f"Anthropic's {settings.model}, which you pay for"


def _claude_server(settings: CaptureSettings) -> Mapping[str, object]:
    if anthropic_server.unagreed_host(settings):
        return {"base_url": anthropic_server.agreeing(settings).base_url}
    return {}


def _command(task: "Task", settings: CaptureSettings, meter: "Meter", _: Home) -> "Ask":
    from curator.capture.distillers.command import Command

    return Command(task, settings, meter)


RULES = "rules"
AGENT = "agent"
DISTILLERS: dict[str, LanguageModel | None] = {
    RULES: None,
    AGENT: LanguageModel(_own_agent, _own_agent_recipient, settings_to_note=_client_folders),
    "claude": LanguageModel(_claude, _claude_recipient, settings_to_note=_claude_server),
    "command": LanguageModel(
        _command, lambda settings: f"`{' '.join(settings.command)}`", "command"
    ),
}
"""Each distiller's model. The offline rules have none."""
CHOICES = [name for name, model in DISTILLERS.items() if not (model and model.required_setting)]
"""Those that can be chosen by name alone."""


def model_of(settings: CaptureSettings) -> LanguageModel | None:
    """The chosen distiller's model. Raises InputError for an unknown or incomplete choice."""
    if settings.distiller not in DISTILLERS:
        raise InputError(f"should be {either(map(repr, DISTILLERS))}")
    model = DISTILLERS[settings.distiller]
    if model and model.required_setting and not getattr(settings, model.required_setting):
        raise InputError(f"needs capture.{model.required_setting} to be set")
    return model


def make_distiller(settings: CaptureSettings, home: Home, clock: Clock) -> "Distiller":
    model = model_of(settings)
    if model is None:
        from curator.capture.distillers.rules import RulesDistiller

        return RulesDistiller()
    from curator.capture.distillers.language_model import TASK, ModelDistiller

    distiller = ModelDistiller(connect(model, TASK, settings, home, clock))
    if settings.distiller == AGENT:
        from curator.capture.distillers.own_agent import OwnAgentDistiller

        return OwnAgentDistiller(distiller, settings)
    return distiller


def connect(
    model: LanguageModel, task: "Task", settings: CaptureSettings, home: Home, clock: Clock
) -> "Ask":
    """The function that puts a question to a model, within the daily cap on tokens."""
    from curator.capture.distillers.budget import Meter
    from curator.store.token_usage import TokenUsage

    usage = TokenUsage(home.usage)
    meter = Meter(usage, settings.daily_tokens, lambda: clock().astimezone().date())
    return model.connect(task, settings, meter, home)


def consent_notice(settings: CaptureSettings, what: str, tokens: int) -> str:
    """What a model is about to be sent."""
    model = model_of(settings)
    assert model is not None, "the rules send nothing"
    amount = f"{round(tokens, -2) or tokens:,} tokens of masked text"
    return f"About {amount} from {what} will go to {model.recipient(settings)}."
