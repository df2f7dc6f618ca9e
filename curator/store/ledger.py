"""Remembers what has been taken from watched folders and imports, whose files we may not remove."""

from collections.abc import Iterable
from pathlib import Path

from curator.base import files
from curator.base.hashing import digest
from curator.memory.base import Model
from curator.memory.proposal import Proposal
from curator.memory.text import wording
from curator.store import state_files


class _Content(Model):
    version: int = 1
    taken: list[str] = []


class Ledger:
    """Holds only digests. Without it, editing a memory would bring its old wording back."""

    def __init__(self, path: Path) -> None:
        self._path = path

    def taken(self) -> set[str]:
        return set(state_files.load(self._path, _Content).taken)

    def add(self, keys: Iterable[str]) -> None:
        content = _Content(taken=sorted({*self.taken(), *keys}))
        files.replace({self._path: content.model_dump_json().encode()})


def import_key(path: Path, proposal: Proposal) -> str:
    """For a memory in another tool's file."""
    return digest((str(path.resolve()), proposal.project, wording(proposal.text), proposal.files))


def watch_key(path: Path, proposal: Proposal) -> str:
    """For a proposal in a watched folder."""
    source = proposal.source
    return digest((str(path), proposal.project, proposal.text, source.session_id, str(source.date)))
