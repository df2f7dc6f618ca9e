"""Reads the store, and commits changes to it one writer at a time."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from curator.base import files, locks
from curator.base.errors import InputError, StoreError, WriteError, cause
from curator.base.home import Home
from curator.store import migrations
from curator.store.database import Database, NewerStoreError
from curator.store.excerpts import Excerpts
from curator.store.history import Entry, History
from curator.store.snapshot import Snapshot

LOCK_TIMEOUT = 60
_HEAD_BYTES = 128


class Store:
    """Safe to share between threads. Readers need no lock, as the file is replaced whole."""

    def __init__(self, home: Home) -> None:
        self.home = home
        self.backup = home.backups / "store.json"
        self.history = History(home.history)
        self.excerpts = Excerpts(home.excerpts)
        self._threads = threading.RLock()
        self._is_locked = False
        self._database: Database | None = None
        self._seen: tuple[files.Stamp, bytes] | None = None
        self._compared_with_backup = False

    def read(self) -> Snapshot:
        """The present state. While the file is unchanged this is cheap, and the same object."""
        with self._threads:
            return self._open().snapshot

    @contextmanager
    def locked(self) -> Iterator[Snapshot]:
        """Keep every other writer out, and give the state that a commit will build on."""
        with self._threads:
            self.home.create()
            if self._is_locked:  # By this thread, as it has the other lock.
                yield self.read()
                return
            with locks.held(self.home.lock, LOCK_TIMEOUT):
                self._is_locked = True
                try:
                    yield self.read()
                finally:
                    self._is_locked = False

    def commit(
        self, snapshot: Snapshot, entries: Sequence[Entry], also: Mapping[Path, bytes]
    ) -> None:
        """Make `snapshot` the stored state, while locked. On a failure nothing has changed.

        The files in `also` are replaced in the same step, just before the store.
        """
        database = self._database
        assert database is not None, "commit() follows locked()"
        last_entry = database.snapshot.last_entry
        self._database = None  # From here until the file is written, the copy in memory is ahead.
        try:
            self._keep_before_migration(database)
            content = database.update(snapshot)
            self.history.append(entries, last_entry)
            files.replace({**also, self.home.store: content, self.backup: content})
        except WriteError as error:
            with suppress(WriteError):
                self.history.append((), self.read().last_entry)
            raise WriteError(f"{error} Nothing was changed.") from error
        written = files.stamp(self.home.store)
        self._seen = (written, content[:_HEAD_BYTES]) if written else None
        self._database, self._compared_with_backup = database, True

    def before_hand_edits(self) -> Snapshot | None:
        """What we last wrote, if the file has been changed since. Call it while locked."""
        database = self._open()
        if self._compared_with_backup:
            return None
        try:
            ours = files.read_if_present(self.backup)
            if ours != files.read_if_present(self.home.store):
                return Database(ours, database).snapshot
        except (OSError, InputError, StoreError):
            return Snapshot()
        self._compared_with_backup = True
        return None

    def _open(self) -> Database:
        path = self.home.store
        try:
            with path.open("rb") as file:
                # The head holds the revision, which tells apart writes within one clock tick.
                seen = files.Stamp.of(os.fstat(file.fileno())), file.read(_HEAD_BYTES)
                if self._database and seen == self._seen:
                    return self._database
                database = Database(seen[1] + file.read(), self._database)
        except FileNotFoundError:
            return self._open_new()
        except OSError as error:
            raise StoreError(f"Could not read {path}: {cause(error)}.") from None
        except NewerStoreError as error:
            raise StoreError(
                f"{path} {error}. It was left untouched: upgrade memcurator."
            ) from None
        except InputError as error:
            rescue = f", or copy {self.backup} over it" if self.backup.exists() else ""
            raise StoreError(
                f"{path} is damaged: {error}. It was left untouched: correct it{rescue}."
            ) from None
        self._database, self._seen, self._compared_with_backup = database, seen, False
        return database

    def _open_new(self) -> Database:
        if self.backup.exists():
            if self.home.store.exists():  # Another process has just made its first commit.
                return self._open()
            raise StoreError(
                f"{self.home.store} is missing. Copy {self.backup} there to get your memories "
                "back, or delete that backup to start afresh."
            )
        if self._database is None or self._seen is not None:
            self._database, self._seen = Database(None), None
        return self._database

    def _keep_before_migration(self, database: Database) -> None:
        if database.version_found < migrations.current_version():
            kept = self.home.backups / f"store-v{database.version_found}.json"
            with files.writing(kept):
                files.replace({kept: self.home.store.read_bytes()})
            database.version_found = migrations.current_version()
