"""Takes dropped files into the store, and keeps track of those that cannot be read."""

import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from curator.base import log
from curator.base.errors import InputError, RefusedError, cause
from curator.formats import pending
from curator.inbox import scanning
from curator.inbox.scanning import InboxFile
from curator.memory.model import Memory
from curator.memory.proposal import Proposal
from curator.memory.text import normalise
from curator.review import evidence, ingest
from curator.review.curator import Curator
from curator.store import ledger

_BATCH_PROPOSALS = 1000


@dataclass(frozen=True)
class Unreadable:
    name: str
    cause: str
    is_session: bool = False
    """Whether this is a session that a model could not distil, rather than a file."""


@dataclass
class Arrivals:
    """What one scan of the folders brought."""

    new: list[Memory] = field(default_factory=list)
    repeats: int = 0
    unreadable: list[Unreadable] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)
    """Files that are still being written."""


@dataclass(frozen=True)
class _ReadFile:
    file: InboxFile
    proposals: list[Proposal]
    is_ours: bool
    """True in our own pending folder, where a file is deleted once it is taken in."""


class Inbox:
    """Reads a file again only once it has changed, so that looking often is cheap."""

    def __init__(self, curator: Curator) -> None:
        self._curator = curator
        self._ledger = ledger.Ledger(curator.home.watched)
        self._handled: dict[InboxFile, Unreadable | None] = {}
        """Files that are not read again until they change, each with its problem, if any."""

    def changes(
        self, stop: threading.Event, is_store_known: Callable[[], bool] = lambda: False
    ) -> Iterator[None]:
        """Yields when another look may find something, or somebody else has changed the store."""
        from curator.inbox import watcher

        home = self._curator.home

        def matters(name: str) -> bool:
            """Ignore the files that we write. The periodic rescan finds hand edits of them."""
            path = Path(name)
            if path in (home.store, home.journal):
                return not is_store_known()
            return path.is_relative_to(home.pending) or not path.is_relative_to(home.root)

        return watcher.changes([home.root, *self._curator.watched], matters, stop)

    def take_in(self) -> Arrivals:
        """Take in the files that are ready, expire the memories that are due, and publish."""
        self._curator.store.read()  # If the store cannot be used, fail before touching a file.
        self._curator.home.create()
        found = self._scan()
        if delay := max((file.settles_in() for file in found), default=0):
            time.sleep(delay)
        self._handled = {file: why for file, why in self._handled.items() if file in found}
        arrivals = Arrivals()
        batch: list[_ReadFile] = []
        size = 0
        for file, is_ours in found.items():
            if file not in self._handled and (read := self._read(file, is_ours, arrivals)):
                batch.append(read)
                size += len(read.proposals)
            if size >= _BATCH_PROPOSALS:
                self._store(batch, arrivals)
                batch = []
                size = 0
        self._store(batch, arrivals)
        self._curator.refresh()
        for folder in self._curator.watched:
            if not folder.is_dir():
                arrivals.unreadable.append(Unreadable(str(folder), "is not a folder"))
        arrivals.unreadable += [problem for problem in self._handled.values() if problem]
        return arrivals

    def _scan(self) -> dict[InboxFile, bool]:
        """Every file, and whether it is ours to remove."""
        home = self._curator.home
        found = dict.fromkeys(scanning.scan(home.pending), True)
        for folder in self._curator.watched:
            home_root = home.root.resolve()
            for file in scanning.scan_watched(folder):
                if not file.path.is_relative_to(home_root):
                    found[file] = False
        return found

    def _read(self, file: InboxFile, is_ours: bool, arrivals: Arrivals) -> _ReadFile | None:
        try:
            content = file.read()
            if content is not None:
                proposals = pending.read(file.path.name, content, self._curator.now())
                return _ReadFile(file, proposals, is_ours)
        except InputError as error:
            self._mark_unreadable(file, str(error))
        except Exception as error:  # noqa: BLE001 (one odd file must not stop every start)
            log.debug("a pending file could not be read", error)
            self._mark_unreadable(file, f"ran into a bug in memcurator ({type(error).__name__})")
        else:
            if file.path.exists():
                arrivals.waiting.append(self._name(file.path))
        return None

    def _store(self, batch: list[_ReadFile], arrivals: Arrivals) -> None:
        proposals = [proposal for read in batch if read.is_ours for proposal in read.proposals]
        watched = {
            ledger.watch_key(read.file.path, proposal): proposal
            for read in batch
            if not read.is_ours
            for proposal in read.proposals
        }
        taken = self._ledger.taken() if watched else set()
        proposals += (proposal for key, proposal in watched.items() if key not in taken)
        try:
            admitted = self._propose(proposals) if proposals else []
        except RefusedError as error:
            for read in batch:
                self._mark_unreadable(read.file, str(error))
            return
        arrivals.new += (each.memory for each in admitted if not each.is_repeat)
        arrivals.repeats += sum(each.is_repeat for each in admitted)
        if watched.keys() - taken:
            with self._curator.store.locked():
                self._ledger.add(watched)
        for read in batch:
            self._finish(read)

    def _propose(self, proposals: list[Proposal]) -> list[ingest.Admitted]:
        return self._curator.propose(evidence.look_up(self._curator, proposals))

    def _finish(self, read: _ReadFile) -> None:
        if not read.is_ours:
            self._handled[read.file] = None
            return
        try:
            read.file.remove()
        except (OSError, InputError) as error:
            why = cause(error) if isinstance(error, OSError) else error
            self._mark_unreadable(read.file, f"was taken in, but cannot be removed: {why}")

    def _mark_unreadable(self, file: InboxFile, why: str) -> None:
        # The cause may quote the file, and so may hold a secret.
        mask = self._curator.mask
        self._handled[file] = Unreadable(mask(self._name(file.path)), mask(why))

    def _name(self, path: Path) -> str:
        folder = self._curator.home.pending
        return normalise(str(path.relative_to(folder) if path.is_relative_to(folder) else path))
