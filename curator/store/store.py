"""Reads the store, and commits changes to it one writer at a time."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from curator.base import files, locks, log
from curator.base.errors import InputError, StoreError, WriteError, cause
from curator.base.home import Home
from curator.store import journal, migrations
from curator.store.database import HEAD_BYTES, Database, NewerStoreError, revision_in
from curator.store.excerpts import Excerpts
from curator.store.file_changes import FileChangeLog
from curator.store.history import Entry, History
from curator.store.journal import Journal
from curator.store.snapshot import Snapshot

LOCK_TIMEOUT_SECONDS = 60


class Store:
    """The state is `store.json` plus the journal. Safe to share between threads.

    Reading takes no file lock, and does not wait for a writer that is waiting for one.
    """

    def __init__(self, home: Home) -> None:
        self.home = home
        self.backup = home.backups / "store.json"
        self.history = History(home.history)
        self.file_changes = FileChangeLog(home.applied)
        self.excerpts = Excerpts(home.excerpts)
        self._journal = Journal(home.journal)
        self.is_waiting_for_lock = False
        """Whether another process is keeping this one from writing."""
        self._writer_lock = threading.RLock()
        self._has_file_lock = False
        self._state_lock = threading.RLock()
        """Guards the attributes below."""
        self._database: Database | None = None
        self._database_version: tuple[files.Stamp, bytes] | None = None
        self._journal_stamp: files.Stamp | None = None
        self._journal_length = 0
        self._snapshot = Snapshot()
        self._matches_backup = False

    def read(self) -> Snapshot:
        """The present state. While the files are unchanged this is cheap, and the same object."""
        with self._state_lock:
            self._load()
            return self._snapshot

    @property
    def is_file_behind(self) -> bool:
        """Whether `store.json` lacks what the journal has, or is still in an older format."""
        database = self._database
        is_old = database is not None and database.version_found < migrations.current_version()
        return is_old or self.home.journal.exists()

    @contextmanager
    def locked(self) -> Iterator[Snapshot]:
        """Keep every other writer out, and give the state that a commit will build on."""
        with self._writer_lock, ExitStack() as stack:
            self.home.create()
            if not self._has_file_lock:  # Otherwise this is inside another `locked` block.
                self.is_waiting_for_lock = True
                try:
                    stack.enter_context(locks.held(self.home.lock, LOCK_TIMEOUT_SECONDS))
                finally:
                    self.is_waiting_for_lock = False
                self._has_file_lock = True
                stack.callback(setattr, self, "_has_file_lock", False)
            yield self.read()

    def commit(
        self,
        snapshot: Snapshot,
        entries: Sequence[Entry],
        other_files: Mapping[Path, bytes],
        may_defer: bool = False,
    ) -> None:
        """Durably make `snapshot` the state, while locked. On a failure nothing has changed.

        `other_files` are replaced in the same step. With `may_defer`, the commit goes to the
        journal if it can.
        """
        with self._state_lock:
            before = self._snapshot
            try:
                self.history.append(entries, before.last_entry)
                if may_defer and self._can_defer(snapshot):
                    files.replace(other_files)
                    self._journal_length = self._journal.append(
                        before, snapshot, self._journal_length
                    )
                else:
                    self._write_database(snapshot, other_files)
            except WriteError as error:
                with log.ignoring(WriteError, because="readers skip an entry that the store lacks"):
                    self.history.append((), self.read().last_entry)
                raise WriteError(f"{error} Nothing was changed.") from error
            self._snapshot = snapshot
            self._journal_stamp = files.stamp(self.home.journal)

    @property
    def seems_hand_edited(self) -> bool:
        """Whether `store.json` seems to have changed since its backup, which we write after it."""
        ours = files.stamp(self.backup)
        present = files.stamp(self.home.store)
        if self._matches_backup or ours is None or present is None:
            return False
        return present.size != ours.size or present.modified_ns > ours.modified_ns

    def before_hand_edits(self) -> Snapshot | None:
        """The state as we left it, if `store.json` has been edited since. Call it while locked."""
        with self._state_lock:
            if self._matches_backup:
                return None
            try:
                if not files.have_same_content(self.backup, self.home.store):
                    unedited = Database(files.read_if_present(self.backup), self._database).snapshot
                    return self._journal.replay(self._journal.read(), unedited)
            except (OSError, InputError, StoreError) as error:
                log.debug("without its backup, the whole store counts as edited", error)
                return Snapshot()
            self._matches_backup = True
            return None

    def _can_defer(self, snapshot: Snapshot) -> bool:
        """Only on top of a `store.json` that this version wrote, so that older ones refuse it."""
        if self._database is None or self._database_version is None or not self._matches_backup:
            return False
        is_migrated = self._database.version_found == migrations.current_version()
        return is_migrated and journal.can_hold(self._snapshot, snapshot)

    def _write_database(self, snapshot: Snapshot, other_files: Mapping[Path, bytes]) -> None:
        database = self._database
        assert database is not None, "commit() follows locked()"
        self._database = None  # If writing fails, the copy in memory is ahead and must be dropped.
        self._keep_copy_before_migration(database)
        content = database.update(snapshot)
        files.replace({**other_files, self.home.store: content, self.backup: content})
        with log.ignoring(OSError, because="lines that store.json has already are skipped"):
            self.home.journal.unlink(missing_ok=True)
        stamp = files.stamp(self.home.store)
        self._database = database
        self._database_version = (stamp, content[:HEAD_BYTES]) if stamp else None
        self._journal_length = 0
        self._matches_backup = True

    def _keep_copy_before_migration(self, database: Database) -> None:
        if database.version_found < migrations.current_version():
            copy = self.home.backups / f"store-v{database.version_found}.json"
            with files.writing(copy):
                files.replace({copy: self.home.store.read_bytes()})
            database.version_found = migrations.current_version()

    def _load(self) -> None:
        """Read whatever has changed on disk."""
        while True:
            journal_stamp = files.stamp(self.home.journal)
            known = self._database
            database = self._load_database()
            if database is known and journal_stamp == self._journal_stamp:
                return
            self._database = None  # Until the journal has been applied too.
            lines = self._journal.read()
            self._snapshot = self._journal.replay(lines, database.snapshot)
            self._database = database
            self._journal_stamp = journal_stamp
            self._journal_length = len(lines)
            # Another process may have moved the journal into `store.json` meanwhile: look again.

    def _load_database(self) -> Database:
        path = self.home.store
        try:
            # We replace the store before its backup, so read the two in the opposite order.
            last_written = self._revision_of_backup()
            with path.open("rb") as file:
                # The head holds the revision, which tells apart writes within one clock tick.
                version = files.Stamp.of(os.fstat(file.fileno())), file.read(HEAD_BYTES)
                if self._database and version == self._database_version:
                    return self._database
                database = Database(version[1] + file.read(), self._database)
        except FileNotFoundError:
            return self._empty_database()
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
        if database.snapshot.revision < last_written:
            raise StoreError(
                f"{path} is an outdated copy, as when an editor saves it after later verdicts. "
                f"Nothing was overwritten: those are in {self.backup}. Copy that over it and make "
                "your edit again, or delete that backup to give them up."
            )
        self._database_version = version
        self._matches_backup = False
        return database

    def _revision_of_backup(self) -> int:
        try:
            with self.backup.open("rb") as file:
                return revision_in(file.read(HEAD_BYTES))
        except OSError:
            return 0

    def _empty_database(self) -> Database:
        if self.backup.exists():
            if self.home.store.exists():  # Another process has just made its first commit.
                return self._load_database()
            raise StoreError(
                f"{self.home.store} is missing. Copy {self.backup} there to get your memories "
                "back, or delete that backup to start afresh."
            )
        if self._database is None or self._database_version is not None:
            self._database_version = None
            return Database(None)
        return self._database
