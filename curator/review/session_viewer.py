"""Opens a memory's source session for reading."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from curator.agents.sessions import SessionFinder, open_transcript
from curator.base.errors import InputError, RefusedError
from curator.memory.model import Kind, Memory
from curator.review.curator import Curator
from curator.transcripts import citing
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Turn

__all__ = ["SourceSession", "Turn", "open_source"]

_TURNS_EACH_SIDE = 5000
_LONGEST_TURN = 20_000


@dataclass
class SourceSession:
    """Gives out only turns that have been masked."""

    _turns: list[Turn]
    _mask: Callable[[str], str]
    cited: int
    """The position of the turn to open at."""
    is_quoted: bool
    note: str | None = None
    """What the reader should know of what they see."""

    def __len__(self) -> int:
        return len(self._turns)

    def masked(self) -> Iterator[tuple[int, Turn]]:
        """Every turn with its position, from the cited one outwards, as masking takes a while."""
        for at in sorted(range(len(self)), key=lambda at: abs(at - self.cited)):
            turn = self._turns[at]
            yield at, replace(turn, text=self._mask(turn.text), output=self._mask(turn.output))


def open_source(curator: Curator, memory: Memory) -> SourceSession:
    source, mask = memory.source, curator.mask
    if path := SessionFinder().find(source.session_id, source.transcript):
        try:
            if session := _from_transcript(open_transcript(path), memory, mask):
                return session
            why = f"{path} has no turns"
        except InputError as error:
            why = f"{path} {error}"
    elif source.session_id or source.transcript:
        why = "Its transcript is not on this machine"
    else:
        why = "It came with no transcript"
    if not (excerpt := curator.store.excerpts.of(memory.id)):
        raise RefusedError(f"{why}, so there is no session to open.")
    turns = [Turn(p.role, p.text, failed=p.failed, number=p.number) for p in excerpt.passages]
    match = ": the closest match, not a quote" if excerpt.is_match else ""
    cited = next((at for at, passage in enumerate(excerpt.passages) if passage.is_cited), 0)
    return SourceSession(
        turns,
        mask,
        cited,
        not excerpt.is_match,
        f"{why}. This is the excerpt that was kept{match}.",
    )


def _from_transcript(
    transcript: Transcript, memory: Memory, mask: Callable[[str], str]
) -> SourceSession | None:
    source = memory.source
    claim = citing.Statement(
        memory.text, source.quote or "", source.turn, memory.kind is Kind.DIRECTIVE
    )
    (citation,) = citing.cite(transcript.turns, [claim])
    number = citation.turn.number if citation else 1
    turns: deque[Turn] = deque(maxlen=2 * _TURNS_EACH_SIDE)
    is_whole = True
    for turn in transcript.turns():
        if turn.number >= number + _TURNS_EACH_SIDE:
            is_whole = False
            break
        if len(turn.text) > _LONGEST_TURN:
            turn.text = f"{turn.text[:_LONGEST_TURN].rpartition(' ')[0]} …"
        turns.append(turn)
    if not turns:
        return None
    first, last = turns[0].number, turns[-1].number
    note = (
        None
        if is_whole and first == 1
        else f"A very long session: these are turns {first:,} to {last:,}."
    )
    if citation is None:
        note = "Nothing in this session is like the memory."
    return SourceSession(
        list(turns), mask, number - first, bool(citation and citation.is_quoted), note
    )
