"""What an agent is given when a context begins."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from curator.base import globs
from curator.projects.location import TRUNKS
from curator.recall import worktree
from curator.recall.notes import Block, Delivery, Note, size
from curator.recall.search_index import SearchIndex

_STANDING_HEADING = "## Standing directives and pinned memories"
_PROGRESS_HEADING = "## Progress on this branch"
_RELEVANT_HEADING = "## Bearing on the working tree"
_INVITATION = (
    "At milestones, the memcurator `remember` tool can propose lessons and progress for review."
)
_WITHHELD = "A newer progress note awaits the user's review, so the older one is withheld."
_MAX_RELEVANT_NOTES = 3
_MAX_RELEVANT_NOTE_BYTES = 1200
_MAX_STANDING_NOTE_BYTES = 5000
_STANDING_FIRST_PASS_BYTES = 3600
"""The room that standing notes get first. They get more if the other sections leave some."""


class Briefing(NamedTuple):
    standing: list[Note]
    progress: Note | None
    relevant: list[Note]

    def with_first(self, notes: Sequence[Note]) -> "Briefing":
        """A copy in which a prompt's memories come before those for the working tree."""
        added = [note for note in notes if note not in (*self.standing, self.progress)]
        relevant = list(dict.fromkeys((*added, *self.relevant)))
        return self._replace(relevant=relevant[:_MAX_RELEVANT_NOTES])

    def delivery(
        self, is_new: Callable[[Note], bool] = lambda _: True, invites: bool = True
    ) -> Delivery:
        """Fit the new notes into the budget. `invites` adds our own remarks to the agent."""
        block = Block((_STANDING_HEADING, _PROGRESS_HEADING, _RELEVANT_HEADING, ""))
        progress = self.progress if self.progress and is_new(self.progress) else None
        if invites:
            block.add_remark(_INVITATION)
            if progress and progress.is_withheld:
                block.add_remark(_WITHHELD, _PROGRESS_HEADING)

        standing = list(filter(is_new, self.standing))
        reserved = block.room - _STANDING_FIRST_PASS_BYTES
        standing = block.add(standing, _STANDING_HEADING, _MAX_STANDING_NOTE_BYTES, reserved)
        if progress and not progress.is_withheld:
            block.add([progress], _PROGRESS_HEADING)
        _add_relevant(block, list(filter(is_new, self.relevant)))
        standing = block.add(standing, _STANDING_HEADING, _MAX_STANDING_NOTE_BYTES)
        block.add(standing, _STANDING_HEADING)  # Whatever is still left may fit if it is cut.
        return block.delivery()


def compose(search_index: SearchIndex) -> Briefing:
    root = search_index.location.root if search_index.has_file_links() else None
    changes = worktree.Changes(root)  # Git runs while the index is read.
    standing = search_index.standing()
    return Briefing(standing, search_index.progress, _relevant_notes(search_index, changes))


def _add_relevant(block: Block, notes: list[Note]) -> None:
    """If they do not all fit, each is cut to an equal share of the room."""
    max_note_bytes = _MAX_RELEVANT_NOTE_BYTES
    needed = sum(size(note.render(max_note_bytes)) + 1 for note in notes)
    if needed >= block.room:
        max_note_bytes = block.room // _MAX_RELEVANT_NOTES - 2
    block.add(notes, _RELEVANT_HEADING, max_note_bytes)


def _relevant_notes(search_index: SearchIndex, changes: worktree.Changes) -> list[Note]:
    """The notes about the changed files, the current folder and the branch, else the newest."""
    location = search_index.location
    relevance: dict[str, float] = defaultdict(float)
    weights = changes.weights()
    if folder := location.relative("."):
        weights[folder] = worktree.COMMITTED_WEIGHT
    for memory_id, pattern, path in search_index.file_links(weights):
        weight = weights[path] if _is_specific(pattern, path) else weights[path] / 2
        relevance[memory_id] = max(relevance[memory_id], weight)
    if location.branch and location.branch not in TRUNKS:
        for memory_id in search_index.ids_on_branch(location.branch):
            relevance[memory_id] += worktree.COMMITTED_WEIGHT
    return search_index.most_relevant(relevance, _MAX_RELEVANT_NOTES)


def _is_specific(pattern: str, path: str) -> bool:
    """Whether the pattern names this very file or its own folder, and not a folder above."""
    folder = path.rpartition("/")[0]
    return pattern == path or (folder != "" and globs.stem(pattern) == folder)
