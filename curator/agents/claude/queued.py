"""Messages that were typed while Claude Code was busy.

Each is logged as a `queue-operation` record. One that waits for the end of the turn is logged again
as a user's message, and newer versions log the others again as attachments. In older versions, a
message that was taken in during the turn is stored nowhere else.
"""

import re
from collections import deque
from collections.abc import Iterator

from curator.transcripts.harness import user_turns
from curator.transcripts.turn import Record, Turn, text_of

_SLASH_COMMAND_OR_TASK = re.compile(r'/[\w:-]+(?:\s|$)|\{"task_id"')
_MAX_WAITING = 50


class QueuedMessages:
    """Gives each queued message once, at the point where the agent saw it."""

    def __init__(self) -> None:
        self._waiting: list[Turn] = []
        self._operations: set[str] = set()
        """Those since the agent's last reply."""
        self._given: deque[str] = deque(maxlen=_MAX_WAITING)

    def feed(self, record: Record) -> None:
        operation = record["operation"]
        self._operations.add(operation)
        text = text_of(record.get("content")).strip()
        if operation == "enqueue" and not _SLASH_COMMAND_OR_TASK.match(text):
            self._waiting += user_turns(text, record.get("timestamp"))
            del self._waiting[:-_MAX_WAITING]
        elif operation == "popAll":  # The user took them back, to edit or drop them.
            self._waiting.clear()

    def without_repeats(self, logged: Iterator[Turn]) -> Iterator[Turn]:
        """The turns of a record that may log a queued message again, unless already given."""
        for turn in logged:
            self._waiting = [each for each in self._waiting if each.text not in turn.text]
            if turn.text in self._given and self._operations & {"dequeue", "remove"}:
                self._given.remove(turn.text)
            else:
                yield turn

    def taken_in(self) -> list[Turn]:
        """Those that the agent has seen by its next reply, and that no other record holds."""
        turns = self.remaining() if "remove" in self._operations else []
        self._operations.clear()
        return turns

    def remaining(self) -> list[Turn]:
        turns = self._waiting
        self._waiting = []
        self._given.extend(turn.text for turn in turns)
        return turns
