"""What an agent is given when a context begins: some memories in full, and an index of the rest."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from curator.base import globs
from curator.projects.location import TRUNKS
from curator.recall import briefing_index, budget, importance, served, worktree
from curator.recall.notes import MAX_NOTE_BYTES, Block, Delivery, Note, size
from curator.recall.search_index import SearchIndex

_STANDING_HEADING = "## Standing directives and pinned memories"
_PROGRESS_HEADING = "## Progress on this branch"
_RELEVANT_HEADING = "## Bearing on the working tree"
_HEADINGS = (_STANDING_HEADING, _PROGRESS_HEADING, _RELEVANT_HEADING, briefing_index.HEADING, "")
_INVITATION = (
    "At milestones, the memcurator `remember` tool can propose lessons and progress for review."
)
_MAX_RELEVANT_NOTES = 3
_MIN_RELEVANT_NOTE_BYTES = 400
_MAX_RELEVANT_NOTE_BYTES = 1200
_MAX_STANDING_NOTE_BYTES = 5000
_MAX_OTHER_NOTES = 300
"""More than any index has room for. The rest are only counted."""
_FIRST_SHARE_OF_RULES = 0.7
"""Of the free room. Rules get more if the notes for the working tree leave some."""


class Briefing(NamedTuple):
    """Every list has its most important note first."""

    max_bytes: int
    standing: list[Note]
    progress: Note | None
    relevant: list[Note]
    """Those that bear on the working tree."""
    newest: list[Note]
    """They take the places that `relevant` leaves, if there is room to spare."""
    others: list[Note]
    """All that are neither standing nor progress notes, including the two lists above."""
    unread: int
    """How many more of those there are."""
    asked_for: Sequence[Note] = ()

    def with_first(self, notes: Sequence[Note]) -> "Briefing":
        """A copy that also has the memories which a prompt brings."""
        return self._replace(asked_for=[note for note in notes if note != self.progress])

    def delivery(
        self, is_new: Callable[[Note], bool] = lambda _: True, is_first: bool = True
    ) -> Delivery:
        """Fit the new notes into the budget. Only a context's first briefing has the index."""
        block = Block(_HEADINGS, self.max_bytes)

        def unsent(notes: Sequence[Note]) -> list[Note]:
            return [note for note in notes if not block.has(note) and is_new(note)]

        if is_first:
            block.add_remark(_INVITATION)
        if self.progress and is_new(self.progress):
            block.add([self.progress], _PROGRESS_HEADING, min(MAX_NOTE_BYTES, block.room // 2))
        asked_for = unsent(self.asked_for)
        _add_standing(block, [note for note in asked_for if note in self.standing])
        _add_relevant(block, unsent(asked_for))
        rules = unsent(self.standing)
        _add_standing(block, [note for note in rules if note.importance > importance.MIN_MARKED])

        others = unsent(self.others) if is_first else []
        if is_first:
            briefing_index.hold_room(block, unsent(rules) + others)
        reserved = int(block.room * (1 - _FIRST_SHARE_OF_RULES))
        block.add(unsent(rules), _STANDING_HEADING, _MAX_STANDING_NOTE_BYTES, reserved)
        _add_relevant(block, unsent(self.relevant))
        _add_standing(block, unsent(rules))
        block.release_room()

        remaining = unsent(rules + others) if is_first else []
        newest = unsent(self.newest)
        reserved = briefing_index.ample_room([n for n in remaining if n not in newest], block.room)
        block.add(newest, _RELEVANT_HEADING, _MAX_RELEVANT_NOTE_BYTES, reserved)
        briefing_index.add(block, unsent(remaining))
        return block.delivery(also_left_out=self.unread if is_first else 0)


def compose(search_index: SearchIndex, reads_all: bool = False) -> Briefing:
    """`reads_all` is for a caller that lists what is left out. The text is the same without it."""
    root = search_index.location.root if search_index.has_file_links() else None
    changes = worktree.Changes(root)  # Git runs while the index is read.
    ranked, total = search_index.ordinary(None if reads_all else _MAX_OTHER_NOTES)
    standing = _standing_notes(search_index)
    newest = search_index.newest(_MAX_RELEVANT_NOTES)
    relevant = _relevant_notes(search_index, changes)
    newest = [note for note in newest if note not in relevant]
    others = list(dict.fromkeys((*relevant, *ranked, *newest)))
    return Briefing(
        max_bytes=budget.for_briefing(search_index.home, search_index.warnings),
        standing=standing,
        progress=search_index.progress,
        relevant=relevant,
        newest=newest[: _MAX_RELEVANT_NOTES - len(relevant)],
        others=others,
        unread=total - len(others),
    )


def _standing_notes(search_index: SearchIndex) -> list[Note]:
    broken = served.broken_ids(search_index.home.served)

    def rank(note: Note) -> tuple[int, int, float]:
        if note.id in broken:
            note = note._replace(importance=note.importance + importance.BROKEN.weight)
        return note.rank

    return sorted(search_index.standing(), key=rank)


def _add_standing(block: Block, notes: list[Note]) -> None:
    too_long = block.add(notes, _STANDING_HEADING, _MAX_STANDING_NOTE_BYTES)
    block.add(too_long, _STANDING_HEADING)  # They may fit if they are cut.


def _add_relevant(block: Block, notes: list[Note]) -> None:
    """If they do not all fit, each is cut to an equal share of the room."""
    max_note_bytes = _MAX_RELEVANT_NOTE_BYTES
    needed = sum(size(note.render(max_note_bytes)) + 1 for note in notes)
    if notes and needed >= block.room:
        max_note_bytes = max(block.room // len(notes) - 2, _MIN_RELEVANT_NOTE_BYTES)
    block.add(notes, _RELEVANT_HEADING, min(max_note_bytes, _MAX_RELEVANT_NOTE_BYTES))


def _relevant_notes(search_index: SearchIndex, changes: worktree.Changes) -> list[Note]:
    """The notes about the changed files, the current folder and the branch."""
    location = search_index.location
    relevance: dict[str, float] = defaultdict(float)
    weights = changes.weights()
    if folder := location.relative("."):
        weights[folder] = worktree.COMMITTED_WEIGHT
    for memory_id, pattern, path in search_index.file_links(weights):
        weight = weights[path] if _is_specific(pattern, path) else weights[path] / 2
        relevance[memory_id] = max(relevance[memory_id], weight)
    if location.branch and location.branch not in TRUNKS:
        for memory_id in search_index.ids_on_this_branch():
            relevance[memory_id] += worktree.COMMITTED_WEIGHT
    return search_index.most_relevant(relevance, _MAX_RELEVANT_NOTES)


def _is_specific(pattern: str, path: str) -> bool:
    """Whether the pattern names this very file or its own folder, and not a folder above."""
    folder = path.rpartition("/")[0]
    return pattern == path or (folder != "" and globs.stem(pattern) == folder)
