"""Takes verdicts back, and makes them again."""

from collections.abc import Collection, Container, Iterator

from curator.base.errors import RefusedError
from curator.memory.model import Memory, Verb, Via
from curator.projects import registration
from curator.review.curator import Curator, Snapshot
from curator.review.transaction import Transaction, undo_hash
from curator.store.history import Change, Entry

__all__ = ["BlockedError", "Entry", "log", "memories_of", "redo", "reverse_entries", "undo"]


class BlockedError(RefusedError):
    """The verdict that is next in line cannot be taken back or made again."""

    def __init__(self, message: str, number: int) -> None:
        super().__init__(message)
        self.number = number


def log(curator: Curator) -> Iterator[Entry]:
    """Everything that has been decided, newest first."""
    return curator.store.history.newest_first(curator.read().last_entry)


def memories_of(entry: Entry, snapshot: Snapshot) -> list[Memory]:
    judged = (change.id for change in entry.changes if not change.is_side_effect)
    return [snapshot.memories[key] for key in judged if key in snapshot.memories]


def undo(curator: Curator, number: int | None = None, passing: Container[int] = ()) -> Entry:
    """Take back the latest verdict, this pane's own first, or that of a number. Returns it."""
    with curator.change() as transaction:
        for entries in _histories(curator, transaction):
            for verdict in _standing(entries):
                if verdict.number not in passing and number in (None, verdict.number):
                    return _apply(curator, transaction, verdict, Verb.UNDID)
        raise RefusedError(
            "There is nothing to undo."
            if number is None
            else f"Entry {number} is not a verdict in force."
        )


def redo(curator: Curator) -> Entry:
    """Make the last undone verdict again, unless a new one has been made since. Returns it."""
    with curator.change() as transaction:
        for entries in _histories(curator, transaction):
            if verdict := _last_undone(entries):
                return _apply(curator, transaction, verdict, Verb.REDID)
        raise RefusedError("There is nothing to redo.")


def reverse_entries(curator: Curator, numbers: Collection[int]) -> int:
    """Reverse these verdicts, undos and redos, newest first. Returns how many there were."""
    if not numbers:
        return 0
    view = _View(curator, curator.read().last_entry, set(numbers))
    entries = [entry for entry in view.everyones() if view.includes(entry)]
    for entry in entries:
        verdict = view.verdict(entry.target or entry.number)
        if verdict is None:
            raise RefusedError(f"Entry {entry.target} is no longer in the history.")
        verb = Verb.REDID if entry.verb is Verb.UNDID else Verb.UNDID
        with curator.change() as transaction:
            _apply(curator, transaction, verdict, verb)
    return len(entries)


class _View:
    """People's entries, newest first: all of them, or only those with some numbers."""

    def __init__(self, curator: Curator, last: int, only: set[int] | None) -> None:
        self._history, self._last, self._only = curator.store.history, last, only

    def everyones(self) -> Iterator[Entry]:
        first = min(self._only) if self._only else 0
        for entry in self._history.newest_first(self._last):
            if entry.number < first:
                return
            if entry.via is not Via.AUTO and entry.verb is not Verb.IMPORTED:
                yield entry

    def includes(self, entry: Entry) -> bool:
        return self._only is None or entry.number in self._only

    def verdict(self, number: int | None) -> Entry | None:
        return next((e for e in self._history.newest_first(self._last) if e.number == number), None)


def _histories(curator: Curator, transaction: Transaction) -> Iterator[_View]:
    if curator.own_entries:
        yield _View(curator, transaction.base.last_entry, set(curator.own_entries))
    yield _View(curator, transaction.base.last_entry, None)


def _standing(view: _View) -> Iterator[Entry]:
    """Verdicts in force, by when they last came into force."""
    settled: set[int] = set()
    for entry in view.everyones():
        number = entry.target or entry.number
        if number not in settled and entry.verb is not Verb.UNDID and view.includes(entry):
            verdict = view.verdict(number) if entry.target else entry
            yield from filter(None, [verdict])
        settled.add(number)


def _last_undone(view: _View) -> Entry | None:
    settled: set[int] = set()
    for entry in view.everyones():
        if entry.target is None:
            if view.includes(entry):
                return None
            continue
        if entry.target not in settled and entry.verb is Verb.UNDID and view.includes(entry):
            return view.verdict(entry.target)
        settled.add(entry.target)
    return None


def _apply(curator: Curator, transaction: Transaction, verdict: Entry, verb: Verb) -> Entry:
    if verdict.verb is Verb.REDACTED:
        raise BlockedError("A redaction cannot be undone.", verdict.number)
    changes = [change.reversed() if verb is Verb.UNDID else change for change in verdict.changes]
    for change in changes:
        memory = transaction.memories.get(change.id)
        if memory is None or undo_hash(memory) != change.seals[0]:
            action = "undone" if verb is Verb.UNDID else "redone"
            message = (
                f"{change.id} has changed since it was {verdict.verb}, so that cannot be {action}."
            )
            raise BlockedError(message, verdict.number)
        changed = Memory.model_validate(memory.model_dump(mode="json") | change.after)
        transaction.memories[change.id] = changed.placed(
            registration.current_id(transaction.projects, changed.place)
        )
    transaction.log(verb, curator.via, [Change(id=change.id) for change in changes], verdict.number)
    return verdict
