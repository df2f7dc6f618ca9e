"""Masks a secret that is typed as a bare answer, while the order of the turns still shows it."""

from collections.abc import Iterable, Iterator

from curator.guard import prose
from curator.sessions.turn import Role, Turn
from curator.words import MASKED

_LONGEST_REPLY = 160
_MOST_REMEMBERED = 20


def without_told_secrets(turns: Iterable[Turn]) -> Iterator[Turn]:
    question = ""
    told: list[str] = []
    for turn in turns:
        if turn.role is Role.AGENT:
            question = turn.text
        elif turn.role is Role.USER and question:
            if len(turn.text) <= _LONGEST_REPLY:
                told = [*told, *prose.in_reply(question, turn.text)][-_MOST_REMEMBERED:]
            question = ""
        for secret in told:
            turn.text = turn.text.replace(secret, MASKED)
            turn.output = turn.output.replace(secret, MASKED)
        yield turn
