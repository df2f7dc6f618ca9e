"""What a reader of one transcript format has to do."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, ClassVar

from curator.base import log
from curator.transcripts.turn import Record, Session, Turn, text_of

_MAX_OPEN_CALLS = 200


class Reader(ABC):
    """Turns JSON records into turns, one record at a time, and fills in `session` on the way.

    If a record has an unexpected shape, `feed` may simply fail: that record is skipped, and
    counted in `session.gaps`. The reader itself adds the records whose type it does not know.
    """

    agent: ClassVar[str | None] = None
    format_name: ClassVar[str]
    """For the message that lists the known formats."""
    recognises_broadly: ClassVar[bool] = False
    """Whether it would take other agents' records too, and so is asked after their readers."""
    silent_parts: ClassVar[frozenset[str]] = frozenset()
    """The types, or fields, of those parts of a message that hold no words, such as images."""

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

    def read(self, records: Iterable[Record]) -> Iterator[Turn]:
        """The turns of a whole session."""
        for record in records:
            try:
                yield from self.feed(record)
            except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
                # The formats are internal to the agents, and change without notice.
                log.debug("skipped a transcript record of an unexpected shape", error)
                self.session.gaps.add_changed(record.get("type"))
        yield from self.finish()

    def message_text(self, content: Any) -> str:
        """The text of a message. A part with no text is a gap, unless it is a silent one."""
        if not isinstance(content, str | list):
            raise TypeError("a message is a string or a list of parts")
        for part in () if isinstance(content, str) else content:
            if isinstance(part, str) or isinstance(part.get("text"), str):
                continue
            if part.get("type") not in self.silent_parts and self.silent_parts.isdisjoint(part):
                self.session.gaps.add_changed(part.get("type"))
        return text_of(content)

    def unanswered(self) -> Iterable[Turn]:
        """Give up waiting for the results of the open calls."""
        calls = self.calls
        self.calls = {}
        return calls.values()

    def await_result(self, call_id: object, turn: Turn) -> None:
        self.calls[call_id] = turn
        if len(self.calls) > _MAX_OPEN_CALLS:
            del self.calls[next(iter(self.calls))]
