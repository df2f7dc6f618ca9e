"""What a change puts right besides its own work: hand edits, expiry dates, and the caps."""

from collections.abc import Callable

from curator.memory import lifecycle
from curator.memory.model import Memory, Status, Verb, Via
from curator.memory.text import normalise
from curator.review import caps
from curator.review.transaction import Transaction, undo_hash
from curator.settings import CapSettings
from curator.store.history import Change, History
from curator.store.snapshot import Snapshot, changed_records


def screen_hand_edits(transaction: Transaction, unedited: Snapshot) -> None:
    """Editing `store.json` is one more way in, so it passes the guard too."""
    for memory in changed_records(unedited.memories, transaction.base.memories):
        screened = transaction.screened(memory)
        if screened.expires_at is None:  # It may have been approved by hand.
            expiry = lifecycle.expiry_of(screened)
            screened = lifecycle.with_expiry(screened, expiry, transaction.now)
        transaction.put(screened)
    for project in changed_records(unedited.projects, transaction.base.projects):
        name = transaction.guard.mask(normalise(project.name), transaction.redactions.values())
        transaction.projects[project.id] = project.replace(name=name)


def follow_expiry_dates(transaction: Transaction, history: History) -> None:
    """Archive the memories that have expired, and bring back those that a wrong clock archived."""
    now = transaction.now
    if not transaction.snapshot().is_out_of_date(now):
        return
    expired = []
    archived_early = {}
    for memory in transaction.memories.values():
        is_past_expiry = lifecycle.is_past_expiry(memory, now)
        if memory.status is Status.APPROVED and is_past_expiry:
            expired.append(memory)
        elif lifecycle.has_lapsed(memory) and not is_past_expiry:
            archived_early[memory.id] = memory
    transaction.expire_automatically(expired)
    if archived_early:
        _bring_back(transaction, history, archived_early)


def _bring_back(transaction: Transaction, history: History, archived: dict[str, Memory]) -> None:
    """Each gets back the verdict that it had, so that this can still be undone."""
    restored = {key: memory.replace(status=Status.APPROVED) for key, memory in archived.items()}
    unexplained = set(archived)
    for entry in history.newest_first(transaction.base.last_entry):
        for change in entry.changes:
            if change.id in unexplained and change.seals[1] == undo_hash(archived[change.id]):
                restored[change.id] = archived[change.id].replace(**change.before)
                unexplained.remove(change.id)
        if not unexplained:
            break
    for memory in restored.values():
        transaction.put(memory)
    transaction.log(Verb.RESTORED, Via.AUTO, [Change(id=memory_id) for memory_id in restored])


def apply_caps(
    transaction: Transaction, limits: CapSettings, uses: Callable[[], caps.Uses]
) -> None:
    for memory in caps.revisions(transaction.snapshot(), limits, uses, transaction.now):
        transaction.put(memory)
