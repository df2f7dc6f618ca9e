"""Finds what is worth remembering in a session: by rules, by Claude, or by a command."""

from collections.abc import Callable
from datetime import datetime

from curator.base.home import Home
from curator.capture.distillers.budget import Meter
from curator.capture.distillers.distiller import Distiller, Task
from curator.settings import CaptureSettings
from curator.store.token_usage import TokenUsage


def chosen(settings: CaptureSettings, home: Home, clock: Callable[[], datetime]) -> Distiller:
    """The distiller that the settings name. Only that one is imported."""
    if settings.distiller == "rules":
        from curator.capture.distillers.rules import RulesDistiller

        return RulesDistiller()
    from curator.capture.distillers.language_model import TASK, ModelDistiller

    return ModelDistiller(asking(settings, home, clock, TASK))


def asking(
    settings: CaptureSettings, home: Home, clock: Callable[[], datetime], task: Task
) -> Callable[[str], str]:
    """The model that the settings name, set to one task."""
    meter = Meter(
        TokenUsage(home.usage), settings.daily_tokens, lambda: clock().astimezone().date()
    )
    if settings.distiller == "command":
        from curator.capture.distillers.command import Command

        return Command(task, settings, meter)
    from curator.capture.distillers.claude import Claude

    return Claude(task, settings, meter)
