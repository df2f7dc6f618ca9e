"""Changes to the store that are being gathered, to be committed as one."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

from curator.base.hashing import digest
from curator.memory import lifecycle
from curator.memory.excerpt import Excerpt
from curator.memory.model import Memory, Verb, Verdict, Via
from curator.store.excerpts import Excerpts
from curator.store.history import Change, Entry
from curator.store.snapshot import Snapshot

if TYPE_CHECKING:
    from curator.guard.guard import Guard

# History holds digests of these, so the list and its order can never change.
_HASHED_FIELDS = """
    id kind status scope branch commit text files tags recall_when replaces created_at received_at
    confirmed_at renewed_at expires_at fixed_expiry pinned source flags verdict extra
    """.split()


class Transaction:
    """Works on copies of the store's tables. `Curator.change` makes one and commits it."""

    def __init__(
        self, base: Snapshot, now: datetime, excerpts: Excerpts, load_guard: Callable[[], "Guard"]
    ) -> None:
        self.base = base
        self.now = now
        self._memories = dict(base.memories)
        self._has_new_memories = False
        """Whether any has been put since the last snapshot. Comparing them all would be slow."""
        self.projects = dict(base.projects)
        self.redactions = dict(base.redactions)
        self.entries: list[Entry] = []
        self.notices: list[str] = []
        """What the user should hear of, once it is committed."""
        self.other_files: dict[Path, bytes] = {}
        """New content for files in the home that must change together with the store."""
        self._excerpts = excerpts
        self._load_guard = load_guard
        self._last_snapshot = base

    @property
    def memories(self) -> Mapping[str, Memory]:
        """As they stand so far. `put` and `record` change them."""
        return self._memories

    @property
    def guard(self) -> "Guard":
        return self._load_guard()

    def screened(self, memory: Memory) -> Memory:
        """The memory with its secrets and redacted text masked, and its flags up to date."""
        return self.guard.screen_memory(memory, self.redactions.values())

    def put(self, memory: Memory) -> None:
        """Store a memory without a history entry."""
        if memory != self._memories.get(memory.id):
            self._memories[memory.id] = memory
            self._has_new_memories = True

    def put_excerpt(self, memory_id: str, excerpt: Excerpt) -> None:
        self.other_files |= self._excerpts.file(memory_id, excerpt)

    def log(
        self, verb: Verb, via: Via, changes: Sequence[Change], target: int | None = None
    ) -> Entry:
        number = self.base.last_entry + len(self.entries) + 1
        entry = Entry(
            number=number, at=self.now, verb=verb, via=via, changes=tuple(changes), target=target
        )
        self.entries.append(entry)
        return entry

    def record(
        self, verb: Verb, via: Via, judged: Sequence[Memory], also: Sequence[Memory] = ()
    ) -> Entry:
        """Put new revisions in place, as one step of history. `also` are its side effects."""
        changes = [_change(self.memories[memory.id], memory) for memory in judged]
        changes += (_change(self.memories[m.id], m).replace(is_side_effect=True) for m in also)
        for memory in (*judged, *also):
            self.put(memory)
        return self.log(verb, via, changes)

    def expire_automatically(self, memories: Iterable[Memory]) -> None:
        """Archive memories without a person's verdict. `undo` skips such an entry."""
        verdict = Verdict(verb=Verb.EXPIRED, via=Via.AUTO, at=self.now)
        if expired := [lifecycle.judge(memory, verdict) for memory in memories]:
            self.record(verdict.verb, verdict.via, expired)

    def snapshot(self) -> Snapshot:
        """The state so far. It is the same object for as long as nothing changes."""
        last = self._last_snapshot
        last_entry = self.base.last_entry + len(self.entries)
        has_changed = (
            self._has_new_memories
            or last_entry != last.last_entry
            or self.projects != last.projects
            or self.redactions != last.redactions
        )
        if has_changed:
            self._has_new_memories = False
            self._last_snapshot = Snapshot(
                self._memories.copy(),
                dict(self.projects),
                dict(self.redactions),
                last_entry,
                self.base.revision + 1,
                previous=last,
            )
        return self._last_snapshot


def undo_hash(memory: Memory) -> str:
    """A digest that changes with the memory, but not with its concerns or reports of success."""
    return _undo_hash(memory.model_dump(mode="json"))


def _undo_hash(fields: dict[str, Any]) -> str:
    return digest([fields[name] for name in _HASHED_FIELDS])


def _change(before: Memory, after: Memory) -> Change:
    old, new = before.model_dump(mode="json"), after.model_dump(mode="json")
    names = [name for name in new if new[name] != old[name]]
    return Change(
        id=after.id,
        before={name: old[name] for name in names},
        after={name: new[name] for name in names},
        seals=(_undo_hash(old), _undo_hash(new)),
    )
