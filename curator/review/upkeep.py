"""What is set right before every change: hand edits are taken up, and lapsed memories archived."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from curator import files
from curator.errors import InputError
from curator.memory import lifecycle
from curator.memory.model import Status, Verb, Verdict, Via
from curator.publish import hand_edits
from curator.review import admission
from curator.review.draft import Draft

if TYPE_CHECKING:
    from curator.review.curator import Curator


def screen_hand_edits(curator: Curator, draft: Draft) -> None:
    """Editing `store.json` is one more way in, so it passes the guard too."""
    for memory_id in curator.store.edited_by_hand():
        memory = draft.memories[memory_id]
        draft.memories[memory_id] = curator.guard.screen_memory(memory, draft.redactions.values())
        draft.must_commit = True  # The backup has to catch up, even if the guard changed nothing.


def rescue_curated_edits(curator: Curator, draft: Draft, paths: Iterable[Path]) -> None:
    for path in paths:
        with files.writing(path):
            try:
                proposals = hand_edits.proposals(path, draft.base)
            except InputError:
                name = f"{path.parent.name}-{draft.now:%Y%m%dT%H%M%S}-{path.name}"
                draft.other_files[curator.home.backups / name] = path.read_bytes()
                continue
        admission.admit(curator, draft, admission.prepare(curator, proposals))


def archive_lapsed(draft: Draft) -> None:
    if not draft.base.has_lapsed(draft.now):
        return
    verdict = Verdict(verb=Verb.EXPIRED, via=Via.AUTO, at=draft.now)
    lapsed = [
        lifecycle.judge(memory, verdict)
        for memory in draft.memories.values()
        if memory.status is Status.APPROVED and lifecycle.is_past_expiry(memory, draft.now)
    ]
    draft.record(Verb.EXPIRED, Via.AUTO, lapsed)
