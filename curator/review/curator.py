"""An open home: the store, the guard and the curated set, kept in step with each other."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from curator import settings
from curator.base import files
from curator.base.errors import WriteError
from curator.base.home import Home, expanded
from curator.memory import dates
from curator.memory.model import Via
from curator.memory.text import normalise
from curator.review.curated_set import CuratedSet
from curator.review.transaction import Transaction
from curator.store.snapshot import Snapshot
from curator.store.store import Store

if TYPE_CHECKING:
    from curator.guard.guard import Guard
    from curator.recall.served import Use

__all__ = ["Curator", "Snapshot"]


class Curator:
    """One pane or one command. Safe to share between threads."""

    def __init__(
        self,
        home: Home,
        via: Via,
        watch: Iterable[Path] = (),
        clock: Callable[[], datetime] = dates.now,
    ) -> None:
        self.home = home
        self.via = via
        self.now = clock
        self.settings = settings.load(home.config)
        configured = (home.root / expanded(folder) for folder in self.settings.watch)
        self.watched = list(dict.fromkeys(f.resolve() for f in (*watch, *configured)))
        self.store = Store(home)
        self.own_entries: set[int] = set()
        """The numbers of the history entries made here, which undo takes first."""
        self.has_published = False
        self._curated = CuratedSet(home)
        self._unpublished: WriteError | None = None
        self._notices: list[str] = []
        self._uses: tuple[files.Stamp | None, Mapping[str, Use]] = None, {}

    @cached_property
    def guard(self) -> "Guard":
        from curator.guard.guard import Guard  # Compiling its patterns would slow every start.

        rules = self.settings.guard
        return Guard(self.home.scanner_cache, rules.allow, rules.personal_data == "mask")

    def mask(self, text: str, known: Iterable[str] = ()) -> str:
        """Outside text as it may be stored, shown or sent. `known` are secrets seen elsewhere."""
        return self.guard.mask(normalise(text), self.store.read().redactions.values(), known)

    def is_derived(self, path: Path) -> bool:
        """Whether a file is made from the store, or holds nothing of the user's."""
        home = self.home
        caches = (home.scanner_cache, home.indexes, home.model, home.checkouts, home.checked)
        is_record = path.parent == home.root and path.name.startswith(home.served.name)
        return self._curated.owns(path) or is_record or any(map(path.is_relative_to, caches))

    @property
    def last_uses(self) -> Mapping[str, "Use"]:
        """What `uses` last gave."""
        return self._uses[1]

    def uses(self) -> Mapping[str, "Use"]:
        """How often each memory has been served. The same object while nothing changes."""
        if (stamp := files.stamp(self.home.served)) != self._uses[0]:
            from curator.recall import served

            if (uses := served.uses(self.home.served)) is not None:
                self._uses = stamp, uses
        return self._uses[1]

    def read(self) -> Snapshot:
        """The present state, after archiving whatever has run out."""
        if self.store.read().has_lapsed(self.now()):
            with suppress(WriteError):  # A read-only home can still be looked at.
                self.tend()
        return self.store.read()

    def tend(self) -> None:
        """Do the upkeep that comes with every change, if any is needed."""
        snapshot, now = self.store.read(), self.now()
        if snapshot.has_lapsed(now) or not self._curated.is_current(snapshot, now):
            with self.change():
                pass
            self.check_published()

    def check_published(self) -> None:
        """Raise if the last change was saved but could not be published."""
        if error := self._unpublished:
            self._unpublished = None
            raise WriteError(
                f"{error} Your changes are saved, but the curated set is out of date "
                "until `memcurator sync` succeeds."
            )

    def take_notices(self) -> list[str]:
        """What upkeep has done that the user should hear of, each once."""
        notices, self._notices = self._notices, []
        return notices

    @contextmanager
    def change(self) -> Iterator[Transaction]:
        """Gather changes, then commit and publish them. If the block fails, nothing changes."""
        from curator.review import upkeep  # Like every request, it is given a Curator.

        with self.store.locked() as base:
            transaction = Transaction(base, self.now())
            if before := self.store.before_hand_edits():
                upkeep.screen_hand_edits(self, transaction, before)
            published = before if before and before.memories else base  # The backup may be gone.
            upkeep.rescue_curated_edits(
                self, transaction, self._curated.unverified_files(), published
            )
            upkeep.archive_lapsed(transaction)
            yield transaction
            upkeep.apply_caps(self, transaction, everywhere=bool(before) or not self.has_published)
            writes = []
            if any(project.exports or project.team for project in transaction.projects.values()):
                from curator.instructions import publisher

                writes = publisher.plan(self, transaction)
            snapshot = transaction.snapshot()
            if snapshot is not base:
                self.store.commit(snapshot, transaction.entries, transaction.other_files)
                self.own_entries.update(entry.number for entry in transaction.entries)
            self._notices += transaction.notices
            if writes:
                self._notices += publisher.write(writes)
            try:
                self._curated.publish(snapshot, transaction.now)
                self._unpublished, self.has_published = None, True
            except WriteError as error:
                self._unpublished = error
