"""Imports instruction files, any other Markdown that is named, and `PROGRESS.md`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from curator.agents import registry
from curator.formats.importer import File, Importer
from curator.formats.markdown_rules import Document
from curator.instructions import locations
from curator.memory.model import Kind, Scope
from curator.memory.proposal import Proposal


class InstructionFiles(Importer):
    name = "instructions"
    title = "Instruction files"
    recognises_broadly = True

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        yield from filter(Path.is_file, locations.personal_files())
        for root in roots:
            yield from locations.instruction_files(root)

    def recognises(self, file: File) -> bool:
        return file.is_markdown

    def read(self, file: File) -> Iterable[Proposal]:
        loader = locations.loader_by_folder(file.path) or locations.loader_by_name(file.path)
        return file.rules(
            file.body,
            loader.title if loader else file.loaded_by,
            files=file.fields().words("paths", "globs", "applyTo") or _subfolder(file),
            is_private=".local." in file.path.name,
            **_place_fields(file),
        )

    def linked(self, file: File) -> Iterator[Path]:
        limit = _checkout_root(file) or _personal_folder(file) or file.path.parent
        for name in Document(file.body).imports():
            path = Path(os.path.normpath(file.path.parent / os.path.expanduser(name)))  # noqa: PTH111
            if File(path).is_markdown and locations.is_inside(path, limit):
                yield path


def _subfolder(file: File) -> tuple[str, ...]:
    """An instruction file in a subfolder applies only to what is in there."""
    root = _checkout_root(file)
    folder = file.path.parent
    if root is None or folder == root or folder.name in locations.agent_folders():
        return ()
    if not locations.loader_by_name(file.path):
        return ()
    return (f"{folder.relative_to(root).as_posix()}/",)


def _place_fields(file: File) -> dict[str, Any]:
    """The fields that place a proposal: everywhere, in the file's checkout, or by its folder."""
    if _personal_folder(file):
        return {"place": Scope.GLOBAL}
    if root := _checkout_root(file):
        return {"cwd": root}
    for folder in file.path.parents:
        if folder.name in locations.agent_folders():
            return {"cwd": folder.parent}
    return {"cwd": file.path.parent}


def _personal_folder(file: File) -> Path | None:
    folders = (agent.folder() for agent in registry.all_agents())
    return next(filter(file.path.is_relative_to, folders), None)


def _checkout_root(file: File) -> Path | None:
    if _personal_folder(file):
        return None
    for folder in file.path.parents:
        if os.path.lexists(folder / ".git") or folder in file.roots:
            return folder
    return None


class ProgressFile(Importer):
    name = "progress"
    title = "PROGRESS.md"
    recognises_broadly = True

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        for root in roots:
            named = (path for path in root.glob("*.md") if path.name.lower() == "progress.md")
            yield from (path for path in named if locations.is_inside(path, root))

    def recognises(self, file: File) -> bool:
        return file.path.name.lower() == "progress.md"

    def read(self, file: File) -> Iterator[Proposal]:
        if body := file.body.strip():
            yield file.proposal(body, None, kind=Kind.PROGRESS, **_place_fields(file))
