"""Puts a question to the user's model, for the actions that the user starts by hand."""

from curator.base.errors import RefusedError
from curator.base.words import shorten
from curator.capture.capture import capturing
from curator.capture.distillers import anthropic_server, table
from curator.capture.distillers.distiller import DistillError, Origin, Task
from curator.review.curator import Curator


def require_model(curator: Curator, action: str) -> None:
    if table.model_of(curator.settings.capture) is None:
        raise RefusedError(f"{action} needs a model: set capture.distiller in the settings.")


def ask(curator: Curator, task: Task, question: str) -> str:
    """The model's answer. Call it only once the user has agreed. Raises DistillError."""
    settings = curator.settings.capture
    model = table.model_of(settings)
    assert model is not None, "require_model comes first"
    with capturing(curator):  # The day's tokens are counted under this lock.
        agreed = anthropic_server.agreeing(settings)
        return table.connect(model, task, agreed, curator.home, curator.now)(question, Origin())


def explain(curator: Curator, error: DistillError) -> str:
    """A failure, in words that are fit to show."""
    return shorten(curator.mask(str(error)), 300)
