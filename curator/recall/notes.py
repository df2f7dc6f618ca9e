"""A memory as an agent is given it, and the block that holds such notes within a budget."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curator.base.words import count

_CUT_NOTICE = " […] (Cut short. The memcurator `recall` tool gives all of it, by its id.)"


class Note(NamedTuple):
    """A memory as an agent reads it. Its texts were escaped when it was indexed."""

    id: str
    place: str
    kind: str
    dated: float
    """When it was last known to be true, as a Unix time."""
    branch: str | None
    is_withheld: bool
    """Whether this is a progress note whose successor awaits review."""
    opening: str
    body: str
    ending: str
    """The part of the body that is kept when the rest is cut: open issues, or the next step."""
    checksum: str
    """The memory's checksum in exported files, which shows whether an agent has it already."""

    def render(self, limit: int) -> str:
        """The whole element, in at most `limit` bytes."""
        body = self.body
        room = limit - size(f"{self.opening}\n\n</memory>")
        if size(body) > room:
            ending = f"\n{_truncate(self.ending, room // 2)}" if self.ending else ""
            body = _truncate(body, room - size(_CUT_NOTICE + ending)) + _CUT_NOTICE + ending
        return f"{self.opening}\n{body}\n</memory>"


def size(text: str) -> int:
    return len(text.encode())


def _truncate(text: str, limit: int) -> str:
    return text.encode()[: max(0, limit)].decode(errors="ignore")


BUDGET = 8000
"""Bytes, which a block stays under. Clients cut or hide what passes 10,000."""
MAX_NOTE_BYTES = 2400

_OPENING = (
    "<memcurator>\nNotes from earlier sessions, which the user has reviewed. Verify one before "
    "relying on it: where a note and what you observe disagree, what you observe wins."
)
_CLOSING = "</memcurator>"
_LEFT_OUT = "{} left out for lack of room. The memcurator `recall` tool searches them all."


class Delivery(NamedTuple):
    """A finished block of text, with the notes that are in it and those that did not fit."""

    text: str = ""
    given: Sequence[Note] = ()
    left_out: Sequence[Note] = ()


class Block:
    """Collects notes under headings until the budget is spent. `room` is the bytes still free."""

    def __init__(self, headings: Sequence[str] = ("",), budget: int = BUDGET) -> None:
        self._sections: dict[str, list[tuple[Note | None, str]]] = {h: [] for h in headings}
        self._left_out: dict[str, Note] = {}
        frame = (_OPENING, *headings, _LEFT_OUT.format("1,000,000 memories"), _CLOSING)
        self.room = budget - sum(size(part) + 2 for part in frame)

    def add_remark(self, line: str, heading: str = "") -> None:
        """Add a line of our own. It is not checked against the room, so add it before any note."""
        self._sections[heading].append((None, line))
        self.room -= size(line) + 1

    def add(
        self,
        notes: Iterable[Note],
        heading: str = "",
        max_note_bytes: int = MAX_NOTE_BYTES,
        reserved: int = 0,
    ) -> list[Note]:
        """Add the notes that fit with `reserved` bytes left over, and return the others."""
        others = []
        for note in notes:
            text = _render_if_it_fits(note, max_note_bytes, self.room - reserved)
            if text:
                self._sections[heading].append((note, text))
                self._left_out.pop(note.id, None)
                self.room -= size(text) + 1
            else:
                others.append(note)
                self._left_out[note.id] = note
        return others

    def delivery(self) -> Delivery:
        parts: list[str] = []
        given: list[Note] = []
        for heading, items in self._sections.items():
            if items:
                content = "\n".join(text for _, text in items)
                parts.append(f"{heading}\n{content}" if heading else content)
                given += [note for note, _ in items if note]
        if not parts:
            return Delivery()
        if self._left_out:
            parts.append(_LEFT_OUT.format(count(len(self._left_out))))
        text = "\n\n".join((_OPENING, *parts)) + f"\n{_CLOSING}"
        return Delivery(text, given, list(self._left_out.values()))


def pack(
    notes: Iterable[Note], max_note_bytes: int = MAX_NOTE_BYTES, budget: int = BUDGET
) -> Delivery:
    block = Block(budget=budget)
    block.add(notes, max_note_bytes=max_note_bytes)
    return block.delivery()


def _render_if_it_fits(note: Note, max_note_bytes: int, room: int) -> str | None:
    if min(max_note_bytes, len(note.opening) + len(note.body)) >= room:
        return None  # A cheap test, which saves rendering every note once the block is full.
    text = note.render(max_note_bytes)
    return text if size(text) < room else None
