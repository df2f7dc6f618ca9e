"""Distils by asking a model, however it is reached."""

from collections.abc import Callable, Iterator

from curator.capture.distillers import answer, prompt
from curator.capture.distillers.budget import estimate
from curator.capture.distillers.distiller import DistillJob, Portion, Task

TASK = Task(prompt.INSTRUCTIONS, answer.SCHEMA)
Ask = Callable[[str], str]
"""Puts a question, under `TASK`, and returns the answer. Raises DistillError."""


class ModelDistiller:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def distil(self, job: DistillJob) -> Iterator[Portion]:
        for question, last_turn in prompt.questions(job):
            yield Portion(answer.findings(self._ask(question), job.known), last_turn)

    def tokens(self, job: DistillJob) -> int:
        return sum(estimate(prompt.INSTRUCTIONS + text) for text, _ in prompt.questions(job))
