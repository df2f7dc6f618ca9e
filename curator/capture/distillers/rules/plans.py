"""Finds the plan that a session left unfinished."""

import re

from curator.capture.distillers.distiller import Finding
from curator.capture.distillers.rules import sentences
from curator.memory import kinds
from curator.memory.model import Kind
from curator.memory.terms import terms
from curator.transcripts.turn import Progress, Role, Step, Turn

_CHECKBOX = re.compile(r"^\s*(?:[-*]|\d+\.) \[([ xX])\] (.+)", re.MULTILINE)
_POLITE_ASK = re.compile(r"(?i)^(?:hey \w+, )?(?:(?:can|could|would) you )?(?:please )?")
# Agents forget to tick off their lists. Once the user has moved on, the list says little.
_REQUESTS_UNTIL_FORGOTTEN = 2
_MAX_STEPS = 12


class Plans:
    """Follows a session's latest to-do list, and the request that led to it."""

    def __init__(self) -> None:
        self._request: Turn | None = None
        self._objective = ""
        self._plan: Turn | None = None
        self._steps: tuple[Step, ...] = ()
        self._requests_since = 0

    def see(self, turn: Turn) -> None:
        if turn.role is Role.USER:
            self._requests_since += 1
            if len(turn.text) > 20 and not turn.is_correction:  # "go on" is no objective.
                self._request = turn
        elif turn.role is Role.PLAN or (turn.role is Role.AGENT and "[ ]" in turn.text):
            self._take(turn, turn.steps or _checklist(turn))

    def unfinished(self, first_new: int) -> list[Finding]:
        left = [step for step in self._steps if step.progress is not Progress.COMPLETED]
        is_current = self._requests_since <= _REQUESTS_UNTIL_FORGOTTEN
        if not (self._plan and left and is_current and self._plan.number >= first_new):
            return []
        details: dict[str, str | list[str]] = {}
        for progress in Progress:
            texts = [step.text for step in self._steps if step.progress is progress]
            details[progress.value] = texts[:_MAX_STEPS]
        upcoming = next((step for step in left if step.progress is Progress.IN_PROGRESS), left[0])
        details |= {"objective": self._objective, "next_step": upcoming.text}
        text = kinds.compose(Kind.PROGRESS, "", details)
        return [Finding(Kind.PROGRESS, text, upcoming.text, self._plan.number, weight=3)]

    def _take(self, turn: Turn, steps: tuple[Step, ...]) -> None:
        has_ticks = any(step.progress is Progress.COMPLETED for step in steps)
        if turn.role is Role.AGENT and not has_ticks:
            return  # With nothing ticked it is a suggestion, or a pull request's template.
        is_same_plan = {step.text for step in steps} & {step.text for step in self._steps}
        if not is_same_plan:
            self._objective = _objective(self._request.text) if self._request else ""
        self._plan = turn
        self._steps = steps
        self._requests_since = 0


def _checklist(turn: Turn) -> tuple[Step, ...]:
    return tuple(
        Step(text, Progress.PENDING if mark == " " else Progress.COMPLETED)
        for mark, text in _CHECKBOX.findall(turn.text)
    )


def _objective(request: str) -> str:
    for sentence in sentences.split(request)[:3]:
        said = _POLITE_ASK.sub("", sentences.bare(sentence))
        if len(terms(said)) >= 2 and len(said) < 240 and sentences.stands_alone(said):
            return sentences.finished(said)
    return ""
