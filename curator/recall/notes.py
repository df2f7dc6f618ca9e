"""A memory as an agent is given it, and the block that holds such notes within a budget."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from curator.base.words import count
from curator.recall.budget import DEFAULT_BYTES

FILES_LABEL = "Files: "
_CUT_NOTICE = " […] (Cut short. The memcurator `recall` tool gives all of it, by its id.)"
_OLDER_NOTICE = "This is an older note: a newer one awaits the user's review."


class Note(NamedTuple):
    """A memory as an agent reads it. Its texts were escaped when it was indexed."""

    id: str
    place: str
    kind: str
    dated: float
    """When it was last known to be true, as a Unix time."""
    branch: str | None
    has_successor: bool
    """Whether this is a progress note, and a newer one awaits review."""
    opening: str
    body: str
    ending: str
    """The part of the body that is kept when the rest is cut: open issues, or the next step."""
    checksum: str
    """The memory's checksum in exported files, which shows whether an agent has it already."""
    gist: str
    importance: int
    line: int
    """Where it starts in the file that it was imported from, or else 0."""
    created: float

    @property
    def rank(self) -> tuple[int, int, float]:
        """Sorts the most important first, then a file's rules in their order, then the newest."""
        return -self.importance, self.line, -self.created

    @property
    def text_and_files(self) -> tuple[str, list[str]]:
        """The two parts of its body."""
        text, _, last_line = self.body.rpartition("\n")
        if not (text and last_line.startswith(FILES_LABEL)):
            return self.body, []
        return text, last_line.removeprefix(FILES_LABEL).split(", ")

    def render(self, limit: int) -> str:
        """The whole element, in at most `limit` bytes."""
        body = self.body
        opening = f"{self.opening}\n{_OLDER_NOTICE}" if self.has_successor else self.opening
        room = limit - size(f"{opening}\n\n</memory>")
        if size(body) > room:
            ending = f"\n{truncate(self.ending, room // 2)}" if self.ending else ""
            body = truncate(body, room - size(_CUT_NOTICE + ending)) + _CUT_NOTICE + ending
        return f"{opening}\n{body}\n</memory>"


def size(text: str) -> int:
    return len(text.encode())


def truncate(text: str, limit: int) -> str:
    return text.encode()[: max(0, limit)].decode(errors="ignore")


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
    named: Sequence[Note] = ()
    """Those that have only a line in the index."""
    budget: int = DEFAULT_BYTES


class Block:
    """Collects notes under headings until the budget is spent. `room` is the bytes still free."""

    def __init__(self, headings: Sequence[str] = ("",), budget: int = DEFAULT_BYTES) -> None:
        self._sections: dict[str, list[tuple[Note | None, str]]] = {h: [] for h in headings}
        self._budget = budget
        self._given: set[str] = set()
        self._named: list[Note] = []
        self._left_out: dict[str, Note] = {}
        self._held: dict[str | None, int] = {}
        frame = (_OPENING, *headings, _LEFT_OUT.format("1,000,000 memories"), _CLOSING)
        self.room = budget - sum(size(part) + 2 for part in frame)

    def has(self, note: Note) -> bool:
        """Whether the note is in the block in full."""
        return note.id in self._given

    def hold_room(self, room: int, for_note: Note | None = None) -> None:
        """Set bytes aside until `release_room`. A note that is added may use those held for it."""
        self._held[for_note.id if for_note else None] = room
        self.room -= room

    def release_room(self) -> None:
        self.room += sum(self._held.values())
        self._held = {}

    def add_remark(self, line: str, heading: str = "") -> None:
        """Add a line of our own. It is not checked against the room."""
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
            room = self.room + self._held.get(note.id, 0) - reserved
            text = _render_if_it_fits(note, max_note_bytes, room)
            if text:
                self._sections[heading].append((note, text))
                self._left_out.pop(note.id, None)
                self._given.add(note.id)
                self.room += self._held.pop(note.id, 0) - (size(text) + 1)
            else:
                others.append(note)
                self._left_out[note.id] = note
        return others

    def add_line(self, note: Note, line: str, heading: str) -> bool:
        """Add a line that stands for a note, and return whether it fitted."""
        if size(line) >= self.room:
            return False
        self.add_remark(line, heading)
        self._named.append(note)
        self._left_out.pop(note.id, None)
        return True

    def leave_out(self, notes: Iterable[Note]) -> None:
        self._left_out.update((note.id, note) for note in notes)

    def delivery(self, also_left_out: int = 0) -> Delivery:
        parts: list[str] = []
        given: list[Note] = []
        for heading, items in self._sections.items():
            if items:
                content = "\n".join(text for _, text in items)
                parts.append(f"{heading}\n{content}" if heading else content)
                given += [note for note, _ in items if note]
        if not parts:
            return Delivery()
        if left_out := len(self._left_out) + also_left_out:
            parts.append(_LEFT_OUT.format(count(left_out)))
        text = "\n\n".join((_OPENING, *parts)) + f"\n{_CLOSING}"
        return Delivery(text, given, list(self._left_out.values()), self._named, self._budget)


def pack(
    notes: Iterable[Note], max_note_bytes: int = MAX_NOTE_BYTES, budget: int = DEFAULT_BYTES
) -> Delivery:
    block = Block(budget=budget)
    block.add(notes, max_note_bytes=max_note_bytes)
    return block.delivery()


def _render_if_it_fits(note: Note, max_note_bytes: int, room: int) -> str | None:
    if min(max_note_bytes, len(note.opening) + len(note.body)) >= room:
        return None  # A cheap test, which saves rendering every note once the block is full.
    text = note.render(max_note_bytes)
    return text if size(text) < room else None
