"""Remembers what has been taken from watched folders, whose files we may not remove."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import orjson

from curator.base import files
from curator.base.hashing import digest
from curator.memory.proposal import Proposal


class Ledger:
    """Holds only digests. Without it, editing a memory would bring its old wording back."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def taken(self) -> set[str]:
        with suppress(OSError, ValueError, TypeError, KeyError):
            return set(orjson.loads(self._path.read_bytes())["taken"])
        return set()

    def add(self, keys: Iterable[str]) -> None:
        content = {"version": 1, "taken": sorted({*self.taken(), *keys})}
        files.replace({self._path: orjson.dumps(content)})


def key_of(path: Path, proposal: Proposal) -> str:
    source = proposal.source
    return digest((str(path), proposal.project, proposal.text, source.session_id, str(source.date)))
