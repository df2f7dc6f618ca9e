"""Opens a session for reading: any past one, or the source of a memory."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from curator.agents.sessions import SessionFinder, open_transcript
from curator.base.errors import InputError, RefusedError
from curator.base.home import abbreviate
from curator.memory.model import Kind, Memory
from curator.review.curator import Curator
from curator.sessions import passages
from curator.sessions.highlights import HighlightFinder
from curator.sessions.masking import NEIGHBOURS, Masker, truncated
from curator.sessions.search import folded
from curator.transcripts import citing
from curator.transcripts.transcript import Transcript
from curator.transcripts.turn import Role, Turn

_TURNS_PER_BATCH = 500
_TURNS_AFTER_START = 100
_MASKED_TURNS_KEPT = 1000


@dataclass(frozen=True)
class Start:
    """Where a session is opened."""

    index: int = 0
    quote: str | None = None
    note: str | None = None
    """What the reader should know of what they see."""


class Match(NamedTuple):
    position: int
    rank: int
    total: int


class OpenSession:
    """Reads its turns a batch at a time, and masks each when it is first asked for."""

    def __init__(
        self, turns: Iterable[Turn], mask: Masker, start: Start, transcript: Transcript | None
    ) -> None:
        self.start = start
        self.transcript = transcript
        """None if only a memory's excerpt is left."""
        self.highlights: dict[int, str] = {}
        """Why some turns are worth a look, by their positions."""
        self.is_complete = False
        self._unread = iter(turns)
        self._turns: list[Turn] = []
        self._finder = HighlightFinder()
        self.use_masker(mask)
        while not self.is_complete and len(self) <= start.index + _TURNS_AFTER_START:
            self.read_more()

    def __len__(self) -> int:
        return len(self._turns)

    def use_masker(self, mask: Masker) -> None:
        """Forget what was masked, as after a redaction."""
        self._mask = mask
        self._secrets = lru_cache(_MASKED_TURNS_KEPT)(self._find_secrets)
        self.turn = lru_cache(_MASKED_TURNS_KEPT)(self._masked)
        self.likeliest_passage = lru_cache(_MASKED_TURNS_KEPT)(self._find_likeliest)

    def read_more(self) -> None:
        """Raises InputError if the rest cannot be read."""
        batch = list(islice(self._unread, _TURNS_PER_BATCH))
        found = []
        for turn in batch:
            turn.text = truncated(turn.text)
            found += self._finder.feed(turn)
        self._turns += batch
        if len(batch) < _TURNS_PER_BATCH:
            found += self._finder.finish()
            self.is_complete = True
        if self.transcript:
            # A new table, as another thread may be going through the old one.
            self.highlights = self.highlights | {turn.number - 1: why for turn, why in found}

    def users_turns(self) -> list[int]:
        return [index for index, turn in enumerate(self._turns) if turn.role is Role.USER]

    def find(self, words: Sequence[str], start: int, step: int) -> Match | None:
        """The next turn from `start` that shows any of the words.

        It goes round the end. Turns that have the words only under a mask are passed over.
        """
        likely = [index for index, turn in enumerate(self._turns) if _holds(turn, words)]
        for index in sorted(likely, key=lambda index: (index - start) * step % len(self)):
            if _holds(self.turn(index), words):
                return Match(index, likely.index(index) + 1, len(likely))
            likely.remove(index)
        return None

    def _find_secrets(self, index: int) -> set[str]:
        return self._mask.secrets_in([self._turns[index]])

    def _find_likeliest(self, index: int) -> int:
        turn = self.turn(index)
        return passages.likeliest(turn.role, passages.split(turn.text))

    def _masked(self, index: int) -> Turn:
        around = range(max(0, index - NEIGHBOURS), min(len(self), index + NEIGHBOURS + 1))
        known = {secret for each in around for secret in self._secrets(each)}
        turn = self._turns[index]
        text = self._mask(turn.text, known)
        return replace(turn, text=text, output=self._mask(turn.output, known), steps=())


def _holds(turn: Turn, words: Sequence[str]) -> bool:
    text = folded(f"{turn.text}\n{turn.output}")
    return any(word in text for word in words)


def open_past(curator: Curator, path: Path, turn: int = 1) -> OpenSession:
    transcript = open_transcript(path)
    try:
        session = OpenSession(transcript.turns(), Masker(curator), Start(turn - 1), transcript)
    except InputError as error:
        raise RefusedError(curator.mask(f"{abbreviate(path)} {error}.")) from None
    if not len(session):
        raise RefusedError(curator.mask(f"{abbreviate(path)} has no turns."))
    return session


def open_source(curator: Curator, memory: Memory) -> OpenSession:
    source = memory.source
    mask = Masker(curator)
    if path := SessionFinder().find(source.session_id, source.transcript):
        transcript = open_transcript(path)
        try:
            session = OpenSession(transcript.turns(), mask, _cited(transcript, memory), transcript)
            if len(session):
                return session
            why = f"{path} has no turns"
        except InputError as error:
            why = f"{path} {error}"
    elif source.session_id or source.transcript:
        why = "Its transcript is not on this machine"
    else:
        why = "It came with no transcript"
    excerpt = curator.store.excerpts.of(memory.id)
    if not excerpt:
        raise RefusedError(f"{why}, so there is no session to open.")
    turns = [Turn(p.role, p.text, failed=p.failed, number=p.number) for p in excerpt.passages]
    match = ": the closest match, not a quote" if excerpt.is_match else ""
    start = Start(
        index=next((at for at, passage in enumerate(excerpt.passages) if passage.is_cited), 0),
        quote=None if excerpt.is_match else source.quote,
        note=f"{why}. This is the excerpt that was kept{match}.",
    )
    return OpenSession(turns, mask, start, None)


def _cited(transcript: Transcript, memory: Memory) -> Start:
    source = memory.source
    is_rule = memory.kind is Kind.DIRECTIVE and source.speaker in (None, Role.USER)
    request = citing.CitationRequest(memory.text, source.quote or "", source.turn, is_rule)
    (citation,) = citing.cite(transcript.turns, [request])
    if citation is None:
        return Start(note="Nothing in this session is like the memory.")
    if citation.is_quoted:
        return Start(citation.turn.number - 1, source.quote)
    return Start(citation.turn.number - 1, note="The closest match, not a quote.")
