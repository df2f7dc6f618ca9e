"""Takes verdicts back, and makes them again."""

from collections.abc import Collection, Container, Iterator

from curator.base.errors import ChangedError, RefusedError
from curator.base.home import abbreviate
from curator.memory.model import Memory, Status, Verb, Via
from curator.projects import registration
from curator.review.curator import Curator
from curator.review.transaction import Transaction, undo_hash
from curator.store.history import Change, Entry, History
from curator.store.snapshot import Snapshot


class BlockedError(RefusedError):
    """The verdict that is next in line cannot be taken back or made again."""

    def __init__(self, message: str, number: int) -> None:
        super().__init__(message)
        self.number = number


def log(curator: Curator) -> Iterator[Entry]:
    """Everything that has been decided, newest first."""
    return curator.store.history.newest_first(curator.read().last_entry)


def memories_of(entry: Entry, snapshot: Snapshot) -> list[Memory]:
    """The memories that a verdict was on, without those that it changed as a side effect."""
    judged = (change.id for change in entry.changes if not change.is_side_effect)
    return [snapshot.memories[key] for key in judged if key in snapshot.memories]


def reworded_ids(curator: Curator) -> set[str]:
    """The memories whose text a person has changed, in a step that has not been undone.

    An edit that was carried into a file counts for as long as the file has it.
    """
    fragments = (b'"text":', b'"verb":"applied"', b'"verb":"undid"', b'"verb":"redid"')
    is_undone: dict[int, bool] = {}
    ids: set[str] = set()
    for entry in curator.store.history.holding(curator.store.read().last_entry, *fragments):
        if entry.target:
            is_undone.setdefault(entry.target, entry.verb is Verb.UNDID)
        elif not is_undone.get(entry.number):
            ids.update(change.id for change in entry.changes if _changes_words(change))
    return ids


def _changes_words(change: Change) -> bool:
    old, new = (fields.get("original") or {} for fields in (change.before, change.after))
    return "text" in change.after or old.get("words") != new.get("words")


def undo(curator: Curator, number: int | None = None, skipping: Container[int] = ()) -> Entry:
    """Take back the verdict with this number, or else the latest one, and return it.

    This pane's own verdicts come before anybody else's. Those in `skipping` are skipped.
    """
    with curator.change() as transaction:
        entries = _Entries(curator.store.history, transaction.base.last_entry)
        for own in _search_order(curator):
            for in_force in _in_force(entries, own):
                if in_force not in skipping and number in (None, in_force):
                    return _apply(curator, transaction, entries.get(in_force), Verb.UNDID)
        if number is None:
            raise RefusedError("There is nothing to undo.")
        raise RefusedError(f"Entry {number} is not a verdict in force.")


def redo(curator: Curator) -> Entry:
    """Make the last undone verdict again, unless a new one has been made since. Returns it."""
    with curator.change() as transaction:
        entries = _Entries(curator.store.history, transaction.base.last_entry)
        for own in _search_order(curator):
            if number := _last_undone(entries, own):
                return _apply(curator, transaction, entries.get(number), Verb.REDID)
        raise RefusedError("There is nothing to redo.")


def reverse_entries(curator: Curator, numbers: Collection[int]) -> int:
    """Reverse these verdicts, undos and redos, newest first. Returns how many there were."""
    if not numbers:
        return 0
    with curator.change() as transaction:
        entries = _Entries(curator.store.history, transaction.base.last_entry)
        listed = entries.by_people(numbers)
        chosen = [entry for number, entry in listed if entry and number in numbers]
        for entry in chosen:
            verb = Verb.REDID if entry.verb is Verb.UNDID else Verb.UNDID
            _apply(curator, transaction, entries.get(entry.target or entry.number), verb)
        return len(chosen)


class _Entries:
    """The history by number. It is read from the end, once, and only as far as it is needed."""

    def __init__(self, history: History, last: int) -> None:
        self.last = last
        self._path = history.path
        self._unread = history.newest_first(last)
        self._read: dict[int, Entry] = {}
        self._oldest_read = last + 1

    def find(self, number: int) -> Entry | None:
        while self._oldest_read > number and (entry := next(self._unread, None)):
            self._read[entry.number] = entry
            self._oldest_read = entry.number
        return self._read.get(number)

    def get(self, number: int) -> Entry:
        entry = self.find(number)
        if entry is None:
            message = f"Entry {number} of {self._path} is damaged or missing, so it cannot be used."
            raise BlockedError(message, number)
        return entry

    def by_people(self, own: Collection[int] | None) -> Iterator[tuple[int, Entry | None]]:
        """The verdicts, undos and redos of people, newest first, back to the oldest of `own`.

        Automatic changes and imports are left out. The entry of a damaged line is None.
        """
        for number in range(self.last, min(own or [1]) - 1, -1):
            entry = self.find(number)
            if entry is None or (entry.via is not Via.AUTO and entry.verb is not Verb.IMPORTED):
                yield number, entry


def _search_order(curator: Curator) -> list[Collection[int] | None]:
    """Which entries to search: first the numbers of this pane's own, and then all (None)."""
    return [set(curator.own_entries), None] if curator.own_entries else [None]


def _in_force(entries: _Entries, own: Collection[int] | None) -> Iterator[int]:
    """The numbers of the verdicts that are not undone, the last one made or redone first."""
    seen = set()
    for number, entry in entries.by_people(own):
        verdict = entry.target if entry and entry.target else number
        is_undo = entry is not None and entry.verb is Verb.UNDID
        if verdict not in seen and not is_undo and (own is None or number in own):
            yield verdict
        seen.add(verdict)


def _last_undone(entries: _Entries, own: Collection[int] | None) -> int | None:
    seen = set()
    for number, entry in entries.by_people(own):
        is_searched = own is None or number in own
        if entry is None or entry.target is None:  # A new verdict leaves nothing to redo.
            if is_searched:
                return None
        elif entry.target not in seen and entry.verb is Verb.UNDID and is_searched:
            return entry.target
        else:
            seen.add(entry.target)
    return None


def _apply(curator: Curator, transaction: Transaction, verdict: Entry, verb: Verb) -> Entry:
    """Undo or redo a verdict, provided that none of its memories has changed since."""
    if verdict.verb is Verb.REDACTED:
        raise BlockedError("A redaction cannot be undone.", verdict.number)
    action = "undone" if verb is Verb.UNDID else "redone"
    changes = [change.reversed() if verb is Verb.UNDID else change for change in verdict.changes]
    for change in changes:
        memory = transaction.memories.get(change.id)
        # Applying changes only the record of a memory's file, and it is the files that are checked.
        is_checked = verdict.verb is not Verb.APPLIED
        if memory is None or (is_checked and undo_hash(memory) != change.seals[0]):
            reason = f"{change.id} has changed since it was {verdict.verb}"
            raise BlockedError(f"{reason}, so that cannot be {action}.", verdict.number)
        changed = Memory.model_validate(memory.model_dump(mode="json") | change.after)
        if changed.status is not Status.REJECTED:  # A reason may have been added after the verdict.
            changed = changed.replace(rejection_reason=None)
        place = registration.current_id(transaction.projects, changed.place)
        transaction.put(changed.placed(place))
    if verdict.verb is Verb.APPLIED:
        try:
            _rewrite_files(curator, verdict.number, is_undo=verb is Verb.UNDID)
        except ChangedError as error:
            raise BlockedError(f"{error} So that cannot be {action}.", verdict.number) from None
    transaction.log(verb, curator.via, [Change(id=change.id) for change in changes], verdict.number)
    return verdict


def _rewrite_files(curator: Curator, number: int, is_undo: bool) -> None:
    kept = curator.store.file_changes
    changes = kept.of(number)
    if changes is None:
        raise ChangedError(f"{abbreviate(kept.path(number))} is damaged or missing.")
    (changes.reversed() if is_undo else changes).write()
