"""Condenses a session's new turns for a model, in pieces that each fit one request."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from curator.capture.distillers.distiller import DistillJob
from curator.transcripts.prose import OMITTED, condensed, without_long_blocks
from curator.transcripts.turn import Role, Turn

MAX_CHARACTERS = 60_000
_MAX_TURN_CHARACTERS = {
    Role.USER: 12_000,
    Role.AGENT: 2_000,
    Role.PLAN: 2_000,
    Role.COMMAND: 500,
    Role.EDIT: 500,
}
_TURNS_OF_CONTEXT = 4


class Piece(NamedTuple):
    """Masked turns, one to a string."""

    earlier: list[str]
    """The last few turns that have been distilled already."""
    turns: list[str]
    last_turn: int


def pieces(job: DistillJob) -> Iterator[Piece]:
    old_turns: deque[Turn] = deque(maxlen=_TURNS_OF_CONTEXT)
    lines: list[str] = []
    size = 0
    last_turn = 0

    def piece() -> Piece:
        return Piece([_line(turn, job.mask) for turn in old_turns], lines, last_turn)

    for turn, is_closing in _with_closing_marked(job.turns()):
        if turn.number < job.first_new:
            old_turns.append(turn)
            continue
        line = _line(turn, job.mask, is_closing)
        if lines and size + len(line) > MAX_CHARACTERS:
            yield piece()
            old_turns.clear()
            lines = []
            size = 0
        lines.append(line)
        size += len(line)
        last_turn = turn.number
    if lines:
        yield piece()


def _with_closing_marked(turns: Iterable[Turn]) -> Iterator[tuple[Turn, bool]]:
    """The turns that are sent, and whether each is the agent's last message before the user's.

    Most lessons are in those. An agent may still tick off its plan after one.
    """
    message = None
    plan = None
    for turn in turns:
        if turn.role not in _MAX_TURN_CHARACTERS:
            continue
        if message and turn.role is Role.PLAN:
            plan = turn
            continue
        if message:
            yield message, turn.role is Role.USER
        if plan:
            yield plan, False
        message = plan = None
        if turn.role is Role.AGENT:
            message = turn
        else:
            yield turn, False
    if message:
        yield message, True
    if plan:
        yield plan, False


def _line(turn: Turn, mask: Callable[[str], str], is_closing: bool = False) -> str:
    text = mask(without_long_blocks(turn.text) if is_closing else condensed(turn))
    limit = MAX_CHARACTERS if is_closing else _MAX_TURN_CHARACTERS[turn.role]
    if len(text) > limit:
        text = f"{text[: limit * 2 // 3]} {OMITTED} {text[-limit // 3 :]}"
    label = str(turn.role)
    if is_closing:
        label += ", closing"
    elif turn.role is Role.COMMAND and turn.failed is not None:
        label += ", failed" if turn.failed else ", worked"
    # Further lines are indented, so that none can pass for a turn or for the session's end.
    indented = text.replace("\n", "\n  ").replace("</session>", "</ session>")
    return f"[{turn.number} {label}] {indented}"
