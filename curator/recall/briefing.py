"""What an agent is given when a context begins."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from curator.base import globs
from curator.projects.location import TRUNKS
from curator.recall import worktree
from curator.recall.notes import Block, Delivery, Note, size
from curator.recall.search_index import SearchIndex

_STANDING = "## Standing directives and pinned memories"
_PROGRESS = "## Progress on this branch"
_RELEVANT = "## Bearing on the working tree"
_INVITATION = (
    "At milestones, the memcurator `remember` tool can propose lessons and progress for review."
)
_WITHHELD = "A newer progress note awaits the user's review, so the older one is withheld."
_MOST_RELEVANT = 3
_LONGEST_RELEVANT = 1200
_LONGEST_STANDING = 5000
_STANDING_SHARE = 3600
"""What standing memories may take before the other sections have had their turn."""


class Briefing(NamedTuple):
    standing: list[Note]
    progress: Note | None
    relevant: list[Note]

    def with_first(self, notes: Sequence[Note]) -> "Briefing":
        """With a prompt's memories ahead of those for the working tree."""
        fresh = [note for note in notes if note not in (*self.standing, self.progress)]
        return self._replace(
            relevant=list(dict.fromkeys((*fresh, *self.relevant)))[:_MOST_RELEVANT]
        )

    def delivery(
        self, is_new: Callable[[Note], bool] = lambda _: True, invites: bool = True
    ) -> Delivery:
        block = Block((_STANDING, _PROGRESS, _RELEVANT, ""))
        if invites:
            block.say(_INVITATION)
        progress = [note for note in (self.progress,) if note and is_new(note)]
        if progress and progress[0].is_withheld:
            progress = []
            if invites:
                block.say(_WITHHELD, _PROGRESS)
        standing = filter(is_new, self.standing)
        waiting = block.add(standing, _STANDING, _LONGEST_STANDING, block.room - _STANDING_SHARE)
        block.add(progress, _PROGRESS)
        relevant = list(filter(is_new, self.relevant))
        wanted = sum(size(note.written(_LONGEST_RELEVANT)) + 1 for note in relevant)
        each = _LONGEST_RELEVANT if wanted < block.room else block.room // _MOST_RELEVANT - 2
        block.add(relevant, _RELEVANT, each=each)
        waiting = block.add(waiting, _STANDING, _LONGEST_STANDING)
        block.add(waiting, _STANDING)  # The start of a long one is better than none of it.
        return block.delivery()


def compose(search_index: SearchIndex) -> Briefing:
    changes = worktree.Changes(
        search_index.location.root if search_index.has_file_links() else None
    )
    standing = search_index.standing()
    return Briefing(standing, search_index.progress, _relevant(search_index, changes))


def _relevant(search_index: SearchIndex, changes: worktree.Changes) -> list[Note]:
    """By the files that are being worked on, the branch and the folder, and then the newest."""
    where = search_index.location
    bearing: dict[str, float] = defaultdict(float)
    weights = changes.weights()
    if folder := where.relative("."):
        weights[folder] = worktree.COMMITTED
    for memory_id, pattern, path in search_index.file_links(weights):
        # One memory about this very file says more than one about everything under a folder.
        is_close = pattern == path or globs.stem(pattern) == path.rpartition("/")[0] != ""
        bearing[memory_id] = max(bearing[memory_id], weights[path] / (1 if is_close else 2))
    if where.branch and where.branch not in TRUNKS:
        for memory_id in search_index.of_branch(where.branch):
            bearing[memory_id] += worktree.COMMITTED
    return search_index.most_relevant(bearing, _MOST_RELEVANT)
