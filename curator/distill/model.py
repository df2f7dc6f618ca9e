"""Distils by asking a model, however it is reached."""

from collections.abc import Callable, Iterator

from curator.distill import answer, prompt
from curator.distill.distiller import Job, Portion, Task
from curator.distill.usage import estimate

TASK = Task(prompt.INSTRUCTIONS, answer.SCHEMA)
Ask = Callable[[str], str]
"""Puts a question, under `TASK`, and returns the answer. Raises DistillError."""


class ModelDistiller:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def distil(self, job: Job) -> Iterator[Portion]:
        for question, last_turn in prompt.questions(job):
            yield Portion(answer.findings(self._ask(question), job.known), last_turn)

    def tokens(self, job: Job) -> int:
        return sum(estimate(prompt.INSTRUCTIONS + text) for text, _ in prompt.questions(job))
