"""What is set right with every change: hand edits, lapsed memories, and the caps."""

from collections.abc import Iterable
from pathlib import Path

from curator.base import files
from curator.base.decoding import encoding_of
from curator.base.words import count
from curator.memory import lifecycle
from curator.memory.model import Kind, Memory, Place, Status
from curator.review import caps, curated_edits, ingest
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.store.snapshot import Snapshot


def screen_hand_edits(curator: Curator, transaction: Transaction, before: Snapshot) -> None:
    """Editing `store.json` is one more way in, so it passes the guard too."""
    transaction.must_commit = True  # The backup has to catch up, even if nothing is changed here.
    redactions = transaction.redactions.values()
    for memory in transaction.base.memories.values():
        if memory is not before.memories.get(memory.id):
            screened = curator.guard.screen_memory(memory, redactions)
            if screened.expires_at is None:  # It may have been approved by hand.
                screened = lifecycle.with_expiry(
                    screened, lifecycle.expiry_of(screened), transaction.now
                )
            transaction.memories[memory.id] = screened
    for project in transaction.base.projects.values():
        if project is not before.projects.get(project.id):
            transaction.projects[project.id] = project.replace(name=curator.mask(project.name))


def rescue_curated_edits(
    curator: Curator, transaction: Transaction, paths: Iterable[Path], published: Snapshot
) -> None:
    for path in paths:
        with files.writing(path):
            content = files.read_if_present(path) or b""
        proposals, is_complete = curated_edits.proposals(path, content, published)
        if proposals:
            admitted = ingest.admit(curator, transaction, ingest.prepare(curator, proposals))
            if new := sum(not each.is_repeat for each in admitted):
                transaction.notices.append(f"{count(new, 'hand edit')} of {path} went to review.")
        if not is_complete:
            kept = (
                curator.home.backups
                / f"{path.parent.name}-{transaction.now:%Y%m%dT%H%M%S}-{path.name}"
            )
            text = content.decode(encoding_of(content), errors="replace")
            transaction.other_files[kept] = curator.guard.mask(
                text, transaction.redactions.values()
            ).encode()
            transaction.notices.append(
                f"{path} was damaged, and is repaired. It is kept as {kept}."
            )


def archive_lapsed(transaction: Transaction) -> None:
    if transaction.base.has_lapsed(transaction.now):
        approved = (m for m in transaction.memories.values() if m.status is Status.APPROVED)
        transaction.expire_automatically(
            m for m in approved if lifecycle.is_past_expiry(m, transaction.now)
        )


def apply_caps(curator: Curator, transaction: Transaction, everywhere: bool) -> None:
    """Unless `everywhere`, only to the kinds and projects that this change has touched."""

    def cap_of(place: Place, kind: Kind) -> int | None:
        project = transaction.projects.get(place)
        return curator.settings.caps.of((place, project.name if project else place), kind)

    memories: Iterable[Memory] = transaction.memories.values()
    if not everywhere:
        before = transaction.base.memories
        changed = [
            (m, before.get(key, m))
            for key, m in transaction.memories.items()
            if before.get(key) is not m
        ]
        touched = {(m.project_id, m.kind) for pair in changed for m in pair}
        kinds = {kind for _, kind in touched}
        memories = (m for m in memories if m.kind in kinds and (m.project_id, m.kind) in touched)
    revised = list(caps.revisions(memories, cap_of, curator.uses))
    transaction.memories.update((memory.id, memory) for memory in revised)
