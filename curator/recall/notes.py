"""A memory as an agent is given it, and the block that holds such notes within a budget."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curator.base.words import count

_CUT = " […] (Cut short. The memcurator `recall` tool gives all of it, by its id.)"


class Note(NamedTuple):
    """Its texts were made safe when it was indexed."""

    id: str
    place: str
    kind: str
    dated: float
    """When it was last known to hold."""
    branch: str | None
    is_withheld: bool
    """Whether this is a progress note whose successor awaits review."""
    opening: str
    body: str
    ending: str
    """The part of the body that must outlast a cut: open issues, or the next step."""
    checksum: str
    """That of the memory as it stands in an exported file."""

    def written(self, limit: int) -> str:
        """The whole element, in at most `limit` bytes."""
        body, room = self.body, limit - size(f"{self.opening}\n\n</memory>")
        if size(body) > room:
            ending = f"\n{_start(self.ending, room // 2)}" if self.ending else ""
            body = _start(body, room - size(_CUT + ending)) + _CUT + ending
        return f"{self.opening}\n{body}\n</memory>"


def size(text: str) -> int:
    return len(text.encode())


def _start(text: str, limit: int) -> str:
    return text.encode()[: max(0, limit)].decode(errors="ignore")


BUDGET = 8000
"""Bytes, which a block stays under. Clients cut or hide what passes 10,000."""
LONGEST_NOTE = 2400

_OPENING = (
    "<memcurator>\nNotes from earlier sessions, which the user has reviewed. Verify one before "
    "relying on it: where a note and what you observe disagree, what you observe wins."
)
_CLOSING = "</memcurator>"
_LEFT_OUT = "{} left out for lack of room. The memcurator `recall` tool searches them all."


class Delivery(NamedTuple):
    text: str = ""
    given: Sequence[Note] = ()
    left_out: Sequence[Note] = ()


class Block:
    def __init__(self, headings: Sequence[str] = ("",), budget: int = BUDGET) -> None:
        self._sections: dict[str, list[tuple[Note | None, str]]] = {h: [] for h in headings}
        self._left_out: dict[str, Note] = {}
        frame = (_OPENING, *headings, _LEFT_OUT.format("1,000,000 memories"), _CLOSING)
        self.room = budget - sum(size(part) + 2 for part in frame)

    def say(self, line: str, heading: str = "") -> None:
        """Add words of our own. They always fit, so they go in before any note."""
        self._sections[heading].append((None, line))
        self.room -= size(line) + 1

    def add(
        self, notes: Iterable[Note], heading: str = "", each: int = LONGEST_NOTE, spare: int = 0
    ) -> list[Note]:
        """Add the notes that fit with `spare` bytes left over, and return the others."""
        others = []
        for note in notes:
            has_room = self.room - spare > min(each, len(note.opening) + len(note.body))
            if has_room and size(text := note.written(each)) < self.room - spare:
                self._sections[heading].append((note, text))
                self._left_out.pop(note.id, None)
                self.room -= size(text) + 1
            else:
                others.append(note)
                self._left_out[note.id] = note
        return others

    def delivery(self) -> Delivery:
        parts = [
            "\n".join(filter(None, (heading, *(text for _, text in items))))
            for heading, items in self._sections.items()
            if items
        ]
        if not parts:
            return Delivery()
        if self._left_out:
            parts.append(_LEFT_OUT.format(count(len(self._left_out))))
        given = [note for items in self._sections.values() for note, _ in items if note]
        text = "\n\n".join((_OPENING, *parts)) + f"\n{_CLOSING}"
        return Delivery(text, given, list(self._left_out.values()))


def pack(notes: Iterable[Note], each: int = LONGEST_NOTE, budget: int = BUDGET) -> Delivery:
    block = Block(budget=budget)
    block.add(notes, each=each)
    return block.delivery()
