"""Keeps each memory's excerpt in a small file of its own, beside the store."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from curator.base import log
from curator.memory.excerpt import Excerpt


class Excerpts:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def file(self, memory_id: str, excerpt: Excerpt) -> dict[Path, bytes]:
        """The file to write for an excerpt."""
        return {self.folder / f"{memory_id}.json": excerpt.model_dump_json(indent=2).encode()}

    def of(self, memory_id: str) -> Excerpt | None:
        try:
            return Excerpt.model_validate_json((self.folder / f"{memory_id}.json").read_bytes())
        except FileNotFoundError:
            return None
        except (OSError, ValidationError) as error:
            log.debug("an excerpt cannot be read, and is not shown", error)
            return None

    def all(self) -> Iterator[tuple[str, Excerpt]]:
        for path in self.folder.glob("*.json"):
            if excerpt := self.of(path.stem):
                yield path.stem, excerpt
