"""What a reader of one transcript format has to do."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import ClassVar

from curator.transcripts.turn import Record, Session, Turn

_MOST_OPEN_CALLS = 200


class Reader:
    """Is fed one record at a time. A record that it trips over is passed over."""

    agent: ClassVar[str | None] = None

    def __init__(self, session: Session, path: Path | None) -> None:
        self.session = session
        self.calls: dict[object, Turn] = {}
        """Tool calls that wait for their result, by id."""

    @staticmethod
    def recognises(record: Record) -> bool:
        raise NotImplementedError

    @staticmethod
    def transcripts() -> Iterator[Path]:
        """The agent's own transcripts of its user's sessions, where it keeps them."""
        return iter(())

    def feed(self, record: Record) -> Iterable[Turn]:
        raise NotImplementedError

    def finish(self) -> Iterable[Turn]:
        """Whatever is still held back at the end."""
        return self.unanswered()

    def unanswered(self) -> Iterable[Turn]:
        """Give up waiting for the results of the open calls."""
        calls, self.calls = self.calls, {}
        return calls.values()

    def await_result(self, call_id: object, turn: Turn) -> None:
        self.calls[call_id] = turn
        if len(self.calls) > _MOST_OPEN_CALLS:
            del self.calls[next(iter(self.calls))]
