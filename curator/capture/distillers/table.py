"""The distillers that `capture.distiller` can name. Each is imported only when it is used."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from curator.base.errors import InputError
from curator.base.home import Home
from curator.base.words import either
from curator.settings import CaptureSettings

if TYPE_CHECKING:
    from curator.capture.distillers.budget import Meter
    from curator.capture.distillers.distiller import Distiller, Task

Ask = Callable[[str], str]
Clock = Callable[[], datetime]


class Model(NamedTuple):
    """A language model. Text that is sent to one may leave the machine, and may cost money."""

    connect: Callable[["Task", CaptureSettings, "Meter"], Ask]
    recipient: Callable[[CaptureSettings], str]
    """Where the text goes, in words for the user who is asked to agree."""
    required_setting: str | None = None


def _claude(task: "Task", settings: CaptureSettings, meter: "Meter") -> Ask:
    from curator.capture.distillers.claude import Claude

    return Claude(task, settings, meter)


def _command(task: "Task", settings: CaptureSettings, meter: "Meter") -> Ask:
    from curator.capture.distillers.command import Command

    return Command(task, settings, meter)


RULES = "rules"
DISTILLERS: dict[str, Model | None] = {
    RULES: None,
    "claude": Model(_claude, lambda settings: f"Anthropic's {settings.model}, which you pay for"),
    "command": Model(_command, lambda settings: f"`{' '.join(settings.command)}`", "command"),
}
"""Each distiller's model. The offline rules have none."""


def model_of(settings: CaptureSettings) -> Model | None:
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

    return ModelDistiller(connect(model, TASK, settings, home, clock))


def connect(model: Model, task: "Task", settings: CaptureSettings, home: Home, clock: Clock) -> Ask:
    """The function that puts a question to a model, within the daily cap on tokens."""
    from curator.capture.distillers.budget import Meter
    from curator.store.token_usage import TokenUsage

    usage = TokenUsage(home.usage)
    meter = Meter(usage, settings.daily_tokens, lambda: clock().astimezone().date())
    return model.connect(task, settings, meter)


def consent_notice(settings: CaptureSettings, what: str, tokens: int) -> str:
    """What a model is about to be sent."""
    model = model_of(settings)
    assert model is not None, "the rules send nothing"
    amount = f"{round(tokens, -2) or tokens:,} tokens of masked text"
    return f"About {amount} from {what} will go to {model.recipient(settings)}."
