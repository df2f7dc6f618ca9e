"""What is set right with every change: hand edits, lapsed memories, and the caps."""

from collections.abc import Iterable
from pathlib import Path

from curator import files
from curator.decoding import encoding_of
from curator.health import caps
from curator.memory import lifecycle
from curator.memory.model import Kind, Memory, Place, Status
from curator.publish import hand_edits
from curator.review import admission
from curator.review.curator import Curator
from curator.review.draft import Draft
from curator.store.snapshot import Snapshot
from curator.words import count


def screen_hand_edits(curator: Curator, draft: Draft, before: Snapshot) -> None:
    """Editing `store.json` is one more way in, so it passes the guard too."""
    draft.must_commit = True  # The backup has to catch up, even if nothing is changed here.
    redactions = draft.redactions.values()
    for memory in draft.base.memories.values():
        if memory is not before.memories.get(memory.id):
            screened = curator.guard.screen_memory(memory, redactions)
            if screened.expires_at is None:  # It may have been approved by hand.
                screened = lifecycle.with_expiry(screened, lifecycle.expiry_of(screened), draft.now)
            draft.memories[memory.id] = screened
    for project in draft.base.projects.values():
        if project is not before.projects.get(project.id):
            draft.projects[project.id] = project.but(name=curator.mask(project.name))


def rescue_curated_edits(
    curator: Curator, draft: Draft, paths: Iterable[Path], published: Snapshot
) -> None:
    for path in paths:
        with files.writing(path):
            content = files.read_if_present(path) or b""
        proposals, is_complete = hand_edits.proposals(path, content, published)
        if proposals:
            admitted = admission.admit(curator, draft, admission.prepare(curator, proposals))
            if new := sum(not each.is_repeat for each in admitted):
                draft.notices.append(f"{count(new, 'hand edit')} of {path} went to review.")
        if not is_complete:
            kept = (
                curator.home.backups / f"{path.parent.name}-{draft.now:%Y%m%dT%H%M%S}-{path.name}"
            )
            text = content.decode(encoding_of(content), errors="replace")
            draft.other_files[kept] = curator.guard.mask(text, draft.redactions.values()).encode()
            draft.notices.append(f"{path} was damaged, and is repaired. It is kept as {kept}.")


def archive_lapsed(draft: Draft) -> None:
    if draft.base.has_lapsed(draft.now):
        approved = (m for m in draft.memories.values() if m.status is Status.APPROVED)
        draft.expire_automatically(m for m in approved if lifecycle.is_past_expiry(m, draft.now))


def apply_caps(curator: Curator, draft: Draft, everywhere: bool) -> None:
    """Unless `everywhere`, only to the kinds and projects that this change has touched."""

    def cap_of(place: Place, kind: Kind) -> int | None:
        project = draft.projects.get(place)
        return curator.settings.caps.of((place, project.name if project else place), kind)

    memories: Iterable[Memory] = draft.memories.values()
    if not everywhere:
        before = draft.base.memories
        changed = [
            (m, before.get(key, m)) for key, m in draft.memories.items() if before.get(key) is not m
        ]
        touched = {(m.project_id, m.kind) for pair in changed for m in pair}
        kinds = {kind for _, kind in touched}
        memories = (m for m in memories if m.kind in kinds and (m.project_id, m.kind) in touched)
    revised = list(caps.revisions(memories, cap_of, curator.uses))
    draft.memories.update((memory.id, memory) for memory in revised)
