"""Where memcurator keeps its files."""

import os
from pathlib import Path

from curator.base import files
from curator.base.errors import InputError

HOME_VARIABLE = "MEMCURATOR_HOME"
DISTILLING_VARIABLE = "MEMCURATOR_DISTILLING"
"""Set for a command that we run to distil a session, so that it cannot start another capture."""


class Home:
    DEFAULT = "~/.memcurator"

    def __init__(self, root: Path) -> None:
        self.root = root
        self.config = root / "config.toml"
        self.pending = root / "pending"
        self.curated = root / "curated"
        self.project_keys = self.curated / "marks.json"
        self.store = root / "store.json"
        self.journal = root / "journal.jsonl"
        self.history = root / "history.jsonl"
        self.watched = root / "watched.json"
        self.imported = root / "imported.json"
        self.seen = root / "seen"
        self.excerpts = root / "excerpts"
        self.applied = root / "applied"
        self.queue = root / "queue"
        self.captured = root / "captured.json"
        self.unreadable = root / "unreadable.json"
        self.usage = root / "usage.json"
        self.served = root / "served.sqlite"
        self.hook_log = root / "hooks.log"
        self.backups = root / "backups"
        self.cache = root / "cache"
        self.scanner_cache = self.cache / "scanner"
        self.indexes = self.cache / "index"
        self.model = self.cache / "model"
        self.checkouts = self.cache / "checkouts.json"
        self.distiller_scratch = self.cache / "memcurator-distiller"
        self.distiller_offered = self.cache / "distiller-offered"
        self.checked = self.cache / "checked.json"
        self.published = self.cache / "published.json"
        self.status = self.cache / "status.json"
        self.worker_lock = root / ".worker.lock"
        self.lock = root / ".lock"
        self.capture_lock = root / ".capture.lock"
        self.seen_lock = root / ".seen.lock"

    @classmethod
    def find(cls, chosen: str | Path | None = None) -> "Home":
        """The chosen folder, else the one in the environment, else `~/.memcurator`."""
        place = chosen or os.environ.get(HOME_VARIABLE) or cls.DEFAULT
        return cls(expanded(place).absolute())

    @property
    def is_default(self) -> bool:
        return self.root == expanded(self.DEFAULT)

    def seen_of(self, agent_name: str) -> Path:
        """Digests of what an agent's built-in memory held at the last scan."""
        return self.seen / f"{agent_name}.json"

    def is_derived(self, path: Path) -> bool:
        """Whether a file holds only digests and numbers, or is rebuilt from the store."""
        records = (self.watched, self.imported, self.captured, self.usage)
        is_served_database = path.parent == self.root and path.name.startswith(self.served.name)
        caches = (self.scanner_cache, self.indexes, self.model, self.checkouts, self.checked)
        is_cache = path in (self.published, self.status) or any(map(path.is_relative_to, caches))
        return path in records or path.parent == self.seen or is_served_database or is_cache

    def create(self) -> None:
        with files.writing(self.pending):
            files.make_folder(self.pending)


def expanded(path: Path | str) -> Path:
    """A path that the user gave, with its `~` spelled out."""
    try:
        if "\0" not in str(path):
            return Path(path).expanduser()
    except RuntimeError:
        pass
    raise InputError(f"{path} is not a path that this machine can have.")


def abbreviate(path: Path | str) -> str:
    """A path as people write it, with `~` for their own folder."""
    path = Path(path)
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)
