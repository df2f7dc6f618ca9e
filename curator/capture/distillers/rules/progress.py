"""Finds the work that a session left unfinished, in its compaction summary or its to-do list."""

import re

from curator.capture.distillers.distiller import Finding
from curator.capture.distillers.rules import sentences, summaries
from curator.memory import kinds
from curator.memory.model import Kind
from curator.memory.quotes import holds
from curator.memory.terms import terms
from curator.transcripts.turn import Progress, Role, Step, Turn

_MAX_STEPS = 12
_MAX_MESSAGES_SINCE = 2
_MAX_OBJECTIVE_CHARACTERS = 240
_WEIGHT = 3
_PIECE_OF_WORK = re.compile(
    r"(?i)(?:add|build|convert|create|fix|implement|migrate|move|port|refactor|remove|rename"
    r"|replace|rewrite|simplify|split|upgrade|write) "
)
_POLITE_ASK = re.compile(
    r"(?i)^(?:(?:can|could|would) you|let's|i want to|we need to) (?:please )?"
)
_WRAPPING_UP = re.compile(
    r"(?i)(?:re-?run|run|verify|validate|commit|push|final|lint|(?:create|open) (?:a |the )?pr"
    r"|(?:then )?a?wait)\b"
)


class UnfinishedWork:
    """Follows the latest account of what is left, and how much has happened since it was given."""

    def __init__(self) -> None:
        self._request = ""
        self._objective = ""
        self._account: Turn | None = None
        self._steps: tuple[Step, ...] = ()
        self._next_step = ""
        self._messages_since = 0
        self._actions_since = 0

    def see(self, turn: Turn) -> None:
        if turn.role is Role.USER:
            self._messages_since += 1
            self._request = _work_asked_for(turn.text) or self._request
        elif turn.role in (Role.EDIT, Role.COMMAND):
            self._actions_since += 1
        elif turn.role is Role.PLAN:
            if not {step.text for step in turn.steps} & {step.text for step in self._steps}:
                self._objective = self._request
                self._request = ""
            self._take(turn, turn.steps, next_step="")
        elif turn.role is Role.CONTEXT and (summary := summaries.read(turn.text)):
            self._objective = self._request = summary.objective
            steps = tuple(Step(text, Progress.PENDING) for text in summary.pending)
            self._take(turn, steps, summary.next_step)

    def note(self, first_new: int) -> list[Finding]:
        """A progress note, if real work is left and the account of it is new and still true."""
        account = self._account
        left = [step for step in self._steps if step.progress is not Progress.COMPLETED]
        if account is None or account.number < first_new or not self._is_worth_a_note(left):
            return []
        details: dict[str, str | list[str]] = {}
        for progress in Progress:
            texts = [step.text for step in self._steps if step.progress is progress]
            details[progress.value] = texts[:_MAX_STEPS]
        upcoming = next((step for step in left if step.progress is Progress.IN_PROGRESS), left[0])
        details["objective"] = self._objective
        details["next_step"] = self._next_step or upcoming.text
        text = kinds.compose(Kind.PROGRESS, "", details)
        quote = upcoming.text
        if not holds(account.text, quote):  # It was put together from a nested list.
            quote = quote.partition(": ")[0]
        return [Finding(Kind.PROGRESS, text, quote, account.number, weight=_WEIGHT)]

    def _is_worth_a_note(self, left: list[Step]) -> bool:
        tasks_left = sum(not _WRAPPING_UP.match(step.text) for step in left)
        # Agents carry on without ticking off their lists, and usually finish them.
        if self._actions_since >= tasks_left or self._messages_since > _MAX_MESSAGES_SINCE:
            return False
        is_under_way = len(left) < len(self._steps)
        return bool(self._objective) or is_under_way

    def _take(self, account: Turn, steps: tuple[Step, ...], next_step: str) -> None:
        self._account = account
        self._steps = steps
        self._next_step = next_step
        self._messages_since = 0
        self._actions_since = 0


def _work_asked_for(message: str) -> str:
    """The message's first sentence, if that asks for a piece of work and can serve as a title."""
    opening = next(iter(sentences.split(message[:2000])), "")
    said = _POLITE_ASK.sub("", sentences.bare(opening))
    is_title = len(terms(said)) >= 2 and len(said) <= _MAX_OBJECTIVE_CHARACTERS
    if is_title and _PIECE_OF_WORK.match(said) and sentences.stands_alone(said):
        return sentences.finished(sentences.capitalised(said))
    return ""
