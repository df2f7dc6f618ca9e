"""Changes to the store that are being gathered, to be committed as one."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from curator.base.hashing import digest
from curator.memory import lifecycle
from curator.memory.model import Memory, Verb, Verdict, Via
from curator.store.history import Change, Entry
from curator.store.snapshot import Snapshot

# History holds digests of these, so the list and its order can never change.
_HASHED_FIELDS = """
    id kind status scope branch commit text files tags recall_when replaces created_at received_at
    confirmed_at renewed_at expires_at fixed_expiry pinned source flags verdict extra
    """.split()


class Transaction:
    def __init__(self, base: Snapshot, now: datetime) -> None:
        self.base = base
        self.now = now
        self.memories = dict(base.memories)
        self.projects = dict(base.projects)
        self.redactions = dict(base.redactions)
        self.entries: list[Entry] = []
        self.must_commit = False
        self.is_exporting = False
        """Whether the caller writes the exported files itself."""
        self.notices: list[str] = []
        self.other_files: dict[Path, bytes] = {}
        """New content for other files that must change together with the store."""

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
        self.memories.update((memory.id, memory) for memory in (*judged, *also))
        return self.log(verb, via, changes)

    def expire_automatically(self, memories: Iterable[Memory]) -> None:
        """Archive memories on nobody's verdict, so that undo passes over it."""
        verdict = Verdict(verb=Verb.EXPIRED, via=Via.AUTO, at=self.now)
        if expired := [lifecycle.judge(memory, verdict) for memory in memories]:
            self.record(verdict.verb, verdict.via, expired)

    def snapshot(self) -> Snapshot:
        """The resulting state: the base itself if nothing has changed."""
        parts = (self.memories, self.projects, self.redactions)
        same = parts == (self.base.memories, self.base.projects, self.base.redactions)
        if same and not (self.entries or self.other_files or self.must_commit):
            return self.base
        return Snapshot(*parts, last_entry=self.base.last_entry + len(self.entries))


def undo_hash(memory: Memory) -> str:
    """A digest that changes with the memory, but not with what others say of it."""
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
