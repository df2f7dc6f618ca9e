"""Sessions that wait to be distilled, each as a small file."""

from datetime import datetime, timedelta
from pathlib import Path

from pydantic import ValidationError

from curator.base import files
from curator.base.hashing import digest
from curator.memory.base import Model, Moment
from curator.memory.model import Place

_FIRST_WAIT = timedelta(minutes=5)
_LONGEST_WAIT = timedelta(hours=12)


class Queued(Model):
    transcript: Path
    place: Place | None = None
    cause: str | None = None
    """Why the last try failed."""
    failures: int = 0
    """Tries that failed for something about this session, and so may have been paid for."""
    retry_at: Moment | None = None


class Queue:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def all(self) -> list[Queued]:
        return list(filter(None, map(_read, sorted(self._folder.glob("*.json")))))

    def defer(
        self, transcript: Path, place: Place | None, cause: str, now: datetime, is_its_fault: bool
    ) -> None:
        """Keep a session for later, and wait longer after each failure of its own."""
        path = self._file(transcript)
        failures = (earlier.failures if (earlier := _read(path)) else 0) + is_its_fault
        retry_at = now + min(_FIRST_WAIT * 4 ** min(failures, 5), _LONGEST_WAIT)
        queued = Queued(
            transcript=transcript, place=place, cause=cause, failures=failures, retry_at=retry_at
        )
        files.replace({path: queued.model_dump_json(indent=2).encode()})

    def remove(self, transcript: Path) -> None:
        with files.writing(path := self._file(transcript)):
            path.unlink(missing_ok=True)

    def _file(self, transcript: Path) -> Path:
        return self._folder / f"{digest(transcript)}.json"


def _read(path: Path) -> Queued | None:
    try:
        return Queued.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        return None
