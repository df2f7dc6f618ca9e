"""Finds what is worth remembering in a session: by rules, by Claude, or by a command."""

from collections.abc import Callable
from datetime import datetime

from curator.distill.distiller import Distiller
from curator.home import Home
from curator.settings import CaptureSettings


def chosen(settings: CaptureSettings, home: Home, clock: Callable[[], datetime]) -> Distiller:
    """The distiller that the settings name. Only that one is imported."""
    if settings.distiller == "rules":
        from curator.distill.rules import RulesDistiller

        return RulesDistiller()
    from curator.distill.model import ModelDistiller

    if settings.distiller == "command":
        from curator.distill.command import Command

        return ModelDistiller(Command(settings.command, settings.timeout))
    from curator.distill.claude import Claude
    from curator.distill.usage import Usage

    return ModelDistiller(Claude(settings, Usage(home.usage), lambda: clock().astimezone().date()))
