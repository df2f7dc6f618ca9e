"""Distils by asking a model, however it is reached."""

from collections.abc import Iterator
from dataclasses import replace

from curator.capture.distillers import answer, prompt
from curator.capture.distillers.budget import estimate
from curator.capture.distillers.distiller import Ask, DistillJob, Finding, Portion, Task
from curator.capture.distillers.pieces import pieces

TASK = Task(prompt.INSTRUCTIONS, answer.SCHEMA)


class ModelDistiller:
    def __init__(self, ask: Ask) -> None:
        self._ask = ask

    def distil(self, job: DistillJob) -> Iterator[Portion]:
        """Each request shows what the earlier ones found, so that a later conclusion can win."""
        drafts: dict[str, Finding] = {}
        known_ids = {memory.id for memory in job.known}
        number = 0
        for piece in pieces(job):
            said = self._ask(prompt.question(job, piece, drafts), job.origin)
            findings = []
            overturned = []
            for finding in answer.findings(said, known_ids | drafts.keys()):
                replaces = finding.replaces
                if replaces in drafts:
                    overturned.append(drafts.pop(replaces))
                    replaces = overturned[-1].replaces
                is_stored = replaces in known_ids
                findings.append(replace(finding, replaces=replaces if is_stored else None))
            for finding in findings:
                number += 1
                drafts[f"draft-{number}"] = finding
            yield Portion(findings, piece.last_turn, overturned)

    def tokens(self, job: DistillJob) -> int:
        questions = (prompt.question(job, piece, {}) for piece in pieces(job))
        return sum(estimate(prompt.INSTRUCTIONS + question) for question in questions)
