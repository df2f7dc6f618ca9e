"""The index in a briefing: a line with the id and the gist of each memory that is not in full."""

from collections.abc import Sequence

from curator.recall.notes import Block, Note, size, truncate

HEADING = (
    "## Index of other notes\n"
    "Each line has a note's id and how it starts. Before work that one may bear on, read it in "
    "full: the memcurator `recall` tool takes one or more ids."
)

_GIST_BYTES = (240, 180, 140, 120, 100, 90, 80, 70, 60, 50)
"""Gists get the longest of these at which every note has a line."""
_AMPLE_GIST_BYTES = 120
_CROWDED_GIST_BYTES = 70
"""For when some notes must be left out anyway."""
_SHARE_TO_NAME_ALL = 0.8
"""The most of the free room that the index takes from whole notes, in order to name them all."""
_SHARE_WHEN_CROWDED = 0.3


def hold_room(block: Block, notes: Sequence[Note]) -> None:
    """Keep room for the lines of these notes, while others are added in full."""
    limit = int(block.room * _SHARE_TO_NAME_ALL)
    shortest = _GIST_BYTES[-1]
    if _room_for(notes, shortest, limit) < limit:
        for note in notes:
            block.hold_room(size(_line(note, shortest)) + 1, for_note=note)
    else:
        block.hold_room(int(block.room * _SHARE_WHEN_CROWDED))


def ample_room(notes: Sequence[Note], limit: int) -> int:
    """The bytes in which these notes have lines of a good length, up to a limit."""
    return _room_for(notes, _AMPLE_GIST_BYTES, limit)


def add(block: Block, notes: Sequence[Note]) -> None:
    """Give lines to the notes in their order, as far as the room goes."""
    fitting = (each for each in _GIST_BYTES if _room_for(notes, each, block.room) < block.room)
    gist_bytes = next(fitting, _CROWDED_GIST_BYTES)
    for position, note in enumerate(notes):
        if not block.add_line(note, _line(note, gist_bytes), HEADING):
            block.leave_out(notes[position:])
            return


def _room_for(notes: Sequence[Note], gist_bytes: int, limit: int) -> int:
    total = 0
    for note in notes:
        total += size(_line(note, gist_bytes)) + 1
        if total >= limit:
            return limit
    return total


def _line(note: Note, gist_bytes: int) -> str:
    """A rule gets twice the room, because it is to be followed without being looked up."""
    is_rule = note.kind == "directive"
    max_bytes = 2 * gist_bytes if is_rule else gist_bytes
    gist = note.gist
    if size(gist) > max_bytes:
        start = truncate(gist, max_bytes - size("…"))
        whole_words = start.rpartition(" ")[0]
        gist = f"{whole_words if len(whole_words) > len(start) // 2 else start}…"
    return f"{note.id} {'Rule: ' if is_rule else ''}{gist}"
