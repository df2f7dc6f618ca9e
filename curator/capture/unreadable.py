"""Keeps a list of the transcripts that could not be read in full, until they can be."""

from importlib.metadata import version
from pathlib import Path

from curator.base import files
from curator.memory.base import Model
from curator.store import state_files


class UnreadableFile(Model):
    path: Path
    cause: str
    """In words that follow the file's name."""
    is_partly_read: bool
    size: int
    modified_ns: int
    tried_by: str
    """The version of memcurator that last tried."""


class _Stored(Model):
    version: int = 1
    files: list[UnreadableFile] = []


class UnreadableFiles:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._saved = state_files.load(path, _Stored).files
        self._files = {file.path: file for file in self._saved}

    def __contains__(self, transcript: Path) -> bool:
        return transcript in self._files

    def all(self) -> list[UnreadableFile]:
        """Oldest first."""
        return sorted(self._files.values(), key=lambda file: file.modified_ns)

    def add(self, transcript: Path, stamp: files.Stamp, cause: str, is_partly_read: bool) -> None:
        self._files[transcript] = UnreadableFile(
            path=transcript,
            cause=cause,
            is_partly_read=is_partly_read,
            size=stamp.size,
            modified_ns=stamp.modified_ns,
            tried_by=version("memcurator"),
        )

    def discard(self, transcript: Path) -> None:
        self._files.pop(transcript, None)

    def would_fail_again(self, transcript: Path, stamp: files.Stamp) -> bool:
        """Whether neither the file nor memcurator has changed since the last try."""
        file = self._files.get(transcript)
        if file is None or (file.size, file.modified_ns) != (stamp.size, stamp.modified_ns):
            return False
        return file.tried_by == version("memcurator")

    def save(self) -> None:
        if self.all() != self._saved:
            self._saved = self.all()
            files.replace({self._path: _Stored(files=self._saved).model_dump_json().encode()})
