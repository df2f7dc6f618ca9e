"""Finds the turns that are likely to hold something durable, for a person to look at.

A turn is scored by the cues that it has. This is far too rough to propose a memory from.
"""

import re
from typing import NamedTuple

from curator.transcripts.prose import prose
from curator.transcripts.turn import Role, Turn

_MIN_SCORE = 2
_MAX_SCORED_CHARACTERS = 4000
_MAX_TYPED_CHARACTERS = 1000
"""A longer message of the user's is mostly pasted: a review, a plan or a template."""


class Cue(NamedTuple):
    name: str
    """What the turn does, as it is shown."""
    weight: int
    pattern: re.Pattern[str]


def _cue(name: str, weight: int, *phrases: str) -> Cue:
    return Cue(name, weight, re.compile(rf"\b(?:{'|'.join(phrases)})\b"))


USER_CUES = (
    _cue("states a rule", 2, "always|never|remember|from now on|in (?:the )?future|for every"),
    _cue(
        "states a preference",
        2,
        "prefer|rather|avoid|i (?:don't |do not )?(?:want|like)|i'd like",
        "we (?:don't|do not|use|used|want)",
    ),
    _cue("gives a reason", 1, "because|since|that's why|so that|the idea is|intentional(?:ly)?"),
    _cue("says how it should be", 1, "should(?:n't)?|must|make sure|ensure|keep|use"),
    # Last, so that it names a turn only when nothing else does: most denials correct nobody.
    _cue("corrects the agent", 1, "^no|not|don't|doesn't|won't|instead|wrong"),
)
AGENT_CUES = (
    _cue(
        "names a cause",
        2,
        "root cause|caused by|the (?:actual |real )?(?:issue|problem|bug|cause|reason) (?:is|was)",
        "found (?:it|the (?:actual |real )?(?:issue|problem|bug|cause))",
    ),
    _cue("takes something back", 2, "i was wrong|misdiagnos\\w+|my mistake|turns out|turned out"),
    _cue("explains why", 1, "because|due to|since|which means|that's why|caus(?:es|ing)"),
    _cue(
        "warns of a trap",
        1,
        "silently|pre-existing|gotcha|caveat|workaround|limitation|only works|requires?",
        "can't|cannot|doesn't|does not|never",
    ),
)


class Highlight(NamedTuple):
    turn: Turn
    reason: str


class HighlightFinder:
    """Takes turns one by one. An agent's is held back until it is known to be its closing one."""

    def __init__(self) -> None:
        self._held: Turn | None = None

    def feed(self, turn: Turn) -> list[Highlight]:
        if turn.role is Role.AGENT:
            found = self._release(is_closing=False)
            self._held = turn
            return found
        if turn.role is not Role.USER:
            return []
        found = self._release(is_closing=True)
        if reason := reason_for(turn):
            found.append(Highlight(turn, reason))
        return found

    def finish(self) -> list[Highlight]:
        return self._release(is_closing=True)

    def _release(self, is_closing: bool) -> list[Highlight]:
        turn = self._held
        self._held = None
        reason = reason_for(turn, is_closing) if turn else None
        return [Highlight(turn, reason)] if turn and reason else []


def reason_for(turn: Turn, is_closing: bool = False) -> str | None:
    """The strongest cue of a likely turn. An agent's closing message is its last before a reply."""
    text = prose(turn.text[:_MAX_SCORED_CHARACTERS])
    cues = cues_in(turn.role, text)
    score = sum(cue.weight for cue in cues)
    if turn.role is Role.USER:
        if len(text) > _MAX_TYPED_CHARACTERS:
            return None
        if turn.is_correction:
            score += 1
        if text.endswith("?"):
            score -= 1
    else:
        score += 1 if is_closing else -1
    return cues[0].name if score >= _MIN_SCORE else None


def cues_in(role: Role, text: str) -> list[Cue]:
    """Those that a text has, the strongest first."""
    words = text.lower().replace("’", "'")
    cues = USER_CUES if role is Role.USER else AGENT_CUES
    return [cue for cue in cues if cue.pattern.search(words)]
