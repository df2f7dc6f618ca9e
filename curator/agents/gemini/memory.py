"""Gemini CLI's private memories of each project, and those that wait in its own inbox."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from curator.agents.gemini import paths
from curator.formats import memory_index
from curator.formats.importer import FileToImport, Importer, located, read_skill
from curator.memory.model import Scope, Source
from curator.memory.proposal import Proposal

_LOADED_BY = "Gemini CLI"


class GeminiMemory(Importer):
    name, title = "gemini", "Gemini CLI's memories"

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        for project in paths.project_folders():
            folder = project / "memory"
            for path in folder.rglob("*.md"):
                if path.relative_to(folder).parts[0] not in ("skills", ".inbox"):
                    yield path
            yield from folder.glob("skills/*/SKILL.md")
            yield from folder.glob(".inbox/*/*.patch")

    def recognises(self, file: FileToImport) -> bool:
        project = _project(file)
        if project is None or not (file.is_markdown or file.path.suffix == ".patch"):
            return False
        is_its_folder = project.parent.name == "tmp" or (project / ".project_root").exists()
        return is_its_folder or file.is_under(".inbox")

    def is_topic(self, file: FileToImport) -> bool:
        return file.is_markdown and file.path.name != memory_index.NAME

    def read(self, file: FileToImport) -> Iterable[Proposal]:
        place, source = _place(file), Source(agent="gemini")
        if file.path.suffix == ".patch":
            return file.notes(_added_lines(file.text), None, source=source, **place)
        if file.path.name == "SKILL.md":
            return read_skill(file, _LOADED_BY, **place)
        body = file.body
        if file.path.name == memory_index.NAME:
            body = memory_index.without_pointers(body, file.path.parent)
        return file.notes(body, _LOADED_BY, source=source, **place)


def _added_lines(patch: str) -> str:
    """With empty lines in place of the others. Its hunks' counts are often wrong, and not read."""
    lines = []
    for line in patch.split("\n"):
        is_added = line.startswith("+") and not line.startswith("+++ ")
        lines.append(line[1:] if is_added else "")
    return "\n".join(lines)


def _project(file: FileToImport) -> Path | None:
    return next((folder.parent for folder in file.path.parents if folder.name == "memory"), None)


def _place(file: FileToImport) -> dict[str, Any]:
    if file.path.parent.match(".inbox/global"):
        return {"place": Scope.GLOBAL}
    return located(paths.project_root(_project(file) or file.path))
