"""Masks the turns of a session, which are read from the agent's file as they were written."""

from collections import deque
from collections.abc import Iterable, Iterator

from curator.memory.text import normalise
from curator.review.curator import Curator
from curator.transcripts.turn import Turn

NEIGHBOURS = 2
"""A secret that a turn gives away is also masked in this many turns on either side."""
_MAX_CHARACTERS = 20_000


class Masker:
    """Holds the redactions as they were when it was made, so that it never waits for the store."""

    def __init__(self, curator: Curator) -> None:
        self._guard = curator.guard
        self._redactions = list(curator.store.read().redactions.values())

    def __call__(self, text: str, known: Iterable[str] = ()) -> str:
        """The text as it may be shown. `known` are secrets that were found beside it."""
        return self._guard.mask(normalise(truncated(text)), self._redactions, known)

    def secrets_in(self, turns: Iterable[Turn]) -> set[str]:
        """A password that one turn gives away may stand bare in the next."""
        texts = (text for turn in turns for text in (turn.text, turn.output))
        return {s for text in texts for s in self._guard.secrets_in(normalise(truncated(text)))}


def with_neighbours(turns: Iterable[Turn]) -> Iterator[tuple[Turn, tuple[Turn, ...]]]:
    """Each turn, with the stretch of turns around it."""
    stretch: deque[Turn] = deque(maxlen=2 * NEIGHBOURS + 1)
    waiting: deque[Turn] = deque()
    for turn in turns:
        stretch.append(turn)
        waiting.append(turn)
        if len(waiting) > NEIGHBOURS:
            yield waiting.popleft(), tuple(stretch)
    for turn in waiting:
        yield turn, tuple(stretch)


def truncated(text: str) -> str:
    """The start of a very long text. Only whole words are kept, so that no secret is halved."""
    if len(text) <= _MAX_CHARACTERS:
        return text
    start = text[: _MAX_CHARACTERS - 2]
    end = max(start.rfind(" "), start.rfind("\n"), start.rfind("。"), 0)
    return f"{start[:end]} …"
