"""What one pass over a whole session tells: its length, and the turns that are worth a look."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from curator.agents.sessions import open_transcript
from curator.base.words import shorten
from curator.sessions import passages
from curator.sessions.highlights import Highlight, HighlightFinder
from curator.sessions.masking import Masker, with_neighbours
from curator.sessions.search import Snippet
from curator.transcripts.prose import prose
from curator.transcripts.turn import Role, Turn

_MAX_SNIPPETS = 20
_SNIPPET_CHARACTERS = 240


@dataclass
class Overview:
    turns: int = 0
    highlights: int = 0
    snippets: list[Snippet] = field(default_factory=list)
    """Of the first few highlights."""


def read(path: Path, mask: Masker, is_cancelled: Callable[[], bool]) -> Overview:
    """Raises InputError if the session cannot be read."""
    overview = Overview()
    finder = HighlightFinder()
    around_last: dict[Role, tuple[Turn, ...]] = {}

    def note(found: list[Highlight]) -> None:
        overview.highlights += len(found)
        for turn, _ in found[: _MAX_SNIPPETS - len(overview.snippets)]:
            text = mask(turn.text, mask.secrets_in(around_last[turn.role]))
            overview.snippets.append(_snippet(turn, text))

    for turn, around in with_neighbours(open_transcript(path).turns()):
        if is_cancelled():
            break
        overview.turns = turn.number
        if turn.role is not Role.AGENT:
            around_last[turn.role] = around
        note(finder.feed(turn))  # An agent's turn is only given out after a later one.
        around_last[turn.role] = around
    note(finder.finish())
    return overview


def _snippet(turn: Turn, masked: str) -> Snippet:
    parts = passages.split(masked)
    text = passages.as_statement(prose(parts[passages.likeliest(turn.role, parts)]))
    return Snippet(turn.number, turn.role, shorten(text, _SNIPPET_CHARACTERS))
