"""Finds what is worth remembering in a session: by rules, by Claude, or by a command."""

from collections.abc import Callable
from datetime import datetime

from curator.distill.distiller import Distiller, Task
from curator.distill.usage import Meter, Usage
from curator.home import Home
from curator.settings import CaptureSettings


def chosen(settings: CaptureSettings, home: Home, clock: Callable[[], datetime]) -> Distiller:
    """The distiller that the settings name. Only that one is imported."""
    if settings.distiller == "rules":
        from curator.distill.rules import RulesDistiller

        return RulesDistiller()
    from curator.distill.model import TASK, ModelDistiller

    return ModelDistiller(asking(settings, home, clock, TASK))


def asking(
    settings: CaptureSettings, home: Home, clock: Callable[[], datetime], task: Task
) -> Callable[[str], str]:
    """The model that the settings name, set to one task."""
    meter = Meter(Usage(home.usage), settings.daily_tokens, lambda: clock().astimezone().date())
    if settings.distiller == "command":
        from curator.distill.command import Command

        return Command(task, settings, meter)
    from curator.distill.claude import Claude

    return Claude(task, settings, meter)
