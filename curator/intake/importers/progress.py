"""A `PROGRESS.md`, which is one progress note."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.intake.importers.importer import File, Importer
from curator.intake.importers.instructions import is_inside, placed
from curator.memory.model import Kind
from curator.memory.proposal import Proposal


class ProgressFile(Importer):
    name, title = "progress", "PROGRESS.md"

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        for root in roots:
            named = (path for path in root.glob("*.md") if path.name.lower() == "progress.md")
            yield from (path for path in named if is_inside(path, root))

    def recognises(self, file: File) -> bool:
        return file.path.name.lower() == "progress.md"

    def read(self, file: File) -> Iterator[Proposal]:
        if body := file.parts[1].strip():
            yield file.proposal(body, None, kind=Kind.PROGRESS, **placed(file))
