"""Imports instruction files, any other Markdown that is named, and `PROGRESS.md`."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from curator.agents.claude import paths as claude
from curator.agents.codex import paths as codex
from curator.agents.gemini import paths as gemini
from curator.agents.sessions import personal_instructions
from curator.base import log
from curator.base.errors import GitError
from curator.base.git import git
from curator.formats.importer import File, Importer
from curator.formats.markdown_rules import Document
from curator.memory.model import Kind, Scope
from curator.memory.proposal import Proposal

_LOADERS = {
    "claude.md": "Claude Code",
    "claude.local.md": "Claude Code",
    "agents.md": "Codex",
    "agents.override.md": "Codex",
    "gemini.md": "Gemini CLI",
}


class InstructionFiles(Importer):
    name, title = "instructions", "Instruction files"

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        yield from filter(Path.is_file, personal_instructions())
        for root in roots:
            listed = ""
            with log.ignoring(GitError, because="outside git only the top folder is searched"):
                listed = git(root, "ls-files", "-z", "-co", "--exclude-standard", "--", "*.md")
            near = (*root.glob("*.md"), *root.glob(".claude/*.md"))  # These may be ignored by git.
            named = (
                p
                for p in (*near, *map(root.joinpath, listed.split("\0")))
                if p.name.lower() in _LOADERS
            )
            yield from (
                p for p in (*named, *root.glob(".claude/rules/**/*.md")) if is_inside(p, root)
            )

    def recognises(self, file: File) -> bool:
        return file.is_markdown

    def read(self, file: File) -> Iterable[Proposal]:
        is_rule_file = file.is_under(".claude") and file.is_under("rules")
        loader = (
            "Claude Code" if is_rule_file else _LOADERS.get(file.path.name.lower(), file.loaded_by)
        )
        paths = file.fields().words("paths", "globs", "applyTo")
        root, folder = _root(file), file.path.parent
        if not paths and file.path.name.lower() in _LOADERS and root and folder.name != ".claude":
            # One in a subfolder is loaded only for what is in there.
            paths = (f"{folder.relative_to(root).as_posix()}/",) if folder != root else ()
        return file.rules(
            file.parts[1],
            loader,
            files=paths,
            is_private=".local." in file.path.name,
            **placed(file),
        )

    def linked(self, file: File) -> Iterator[Path]:
        limit = _root(file) or _personal_folder(file) or file.path.parent
        for name in Document(file.parts[1]).imports():
            path = Path(os.path.normpath(file.path.parent / os.path.expanduser(name)))  # noqa: PTH111
            if File(path).is_markdown and is_inside(path, limit):
                yield path


def placed(file: File) -> dict[str, Any]:
    """The fields that place a proposal: everywhere, in the file's checkout, or by its folder."""
    if _personal_folder(file):
        return {"place": Scope.GLOBAL}
    above = next((f.parent for f in file.path.parents if f.name == ".claude"), file.path.parent)
    return {"cwd": _root(file) or above}


def _personal_folder(file: File) -> Path | None:
    return next(
        filter(file.path.is_relative_to, (claude.folder(), codex.folder(), gemini.folder())), None
    )


def _root(file: File) -> Path | None:
    if _personal_folder(file):
        return None
    return next(
        (f for f in file.path.parents if os.path.lexists(f / ".git") or f in file.roots), None
    )


def is_inside(path: Path, folder: Path) -> bool:
    """A repository must not have us read the user's other files, by an import or by a link."""
    try:
        return path.is_file() and path.resolve().is_relative_to(folder.resolve())
    except (OSError, ValueError):
        return False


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
