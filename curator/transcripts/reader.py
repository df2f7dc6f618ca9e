"""What a reader of one transcript format has to do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import ClassVar

from curator.transcripts.turn import Record, Session, Turn

_MAX_OPEN_CALLS = 200


class Reader(ABC):
    """Turns JSON records into turns, one record at a time, and fills in `session` on the way.

    If a record has an unexpected shape, `feed` may simply fail: that record is skipped.
    """

    agent: ClassVar[str | None] = None
    format_name: ClassVar[str]
    """For the message that lists the known formats."""

    def __init__(self, session: Session, path: Path | None) -> None:
        self.session = session
        self.calls: dict[object, Turn] = {}
        """Tool calls that wait for their result, by id."""

    @staticmethod
    @abstractmethod
    def recognises(record: Record) -> bool:
        """Whether a record shows that a file is in this format, and in no other agent's."""

    @abstractmethod
    def feed(self, record: Record) -> Iterable[Turn]:
        """The turns that are complete with this record."""

    def finish(self) -> Iterable[Turn]:
        """Whatever is still held back at the end."""
        return self.unanswered()

    def unanswered(self) -> Iterable[Turn]:
        """Give up waiting for the results of the open calls."""
        calls = self.calls
        self.calls = {}
        return calls.values()

    def await_result(self, call_id: object, turn: Turn) -> None:
        self.calls[call_id] = turn
        if len(self.calls) > _MAX_OPEN_CALLS:
            del self.calls[next(iter(self.calls))]
