"""Imports instruction files, what they bring in with `@`, and any other Markdown that is named."""

import os
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

from curator.agents import registry
from curator.base.home import abbreviate
from curator.base.words import count
from curator.formats.importer import FileToImport, Importer, Link, PassedOver
from curator.formats.rules.classifier import kinds_of
from curator.formats.rules.document import Document
from curator.instructions import locations, scopes
from curator.memory.model import Kind, Scope
from curator.memory.proposal import Proposal

_FOLDER_OF_A_SAMPLE = re.compile(
    r"(?:^|/)_*(?:examples?|samples|fixtures|testdata)_*/[^/]+/|-template/"
)
_MAX_PARTS_OF_A_NOTE = 12
_MIN_SHARE_OF_RULES = 0.5
"""A longer imported file with fewer rules than this is a document, such as a README."""


class InstructionFiles(Importer):
    name = "instructions"
    title = "Instruction files"
    recognises_broadly = True

    def discover(self, roots: Sequence[Path]) -> Iterator[Path]:
        yield from filter(Path.is_file, locations.personal_files())
        for root in roots:
            paths = locations.instruction_files(root)
            yield from (path for path in paths if not _is_a_sample(path, root))

    def passed_over(self, roots: Sequence[Path]) -> Iterator[PassedOver]:
        for root in roots:
            yield from _passed_over_samples(root)
            for path in locations.links_out_of(root):
                yield PassedOver(path, "it is a link that leads out of the project")
            for path in locations.files_above(root):
                yield PassedOver(path, "it is for every project below it", "--global")

    def recognises(self, file: FileToImport) -> bool:
        return file.is_markdown

    def read(self, file: FileToImport) -> Iterator[Proposal]:
        is_on_one_subject = not locations.is_main_file(file.path) and file.link is None
        document = Document(file.body, keeps_title=is_on_one_subject)
        rules = list(document.passages() if locations.is_notes(file.path) else document.rules())
        kinds = kinds_of(rules)
        if file.link and _is_a_document(file, kinds):
            why = f"{abbreviate(file.link.source)} imports it, but it is not mainly rules"
            file.passed_over.append(PassedOver(file.path, why))
            return
        place = place_fields(file)
        file_scope = scopes.declared(file.fields())
        loaded_by = _loaded_by(file)
        subfolder = _subfolder(file)
        scope_by_headings = cache(partial(_scope_by_headings, file))
        for rule, kind in zip(rules, kinds, strict=True):
            yield file.proposal(
                rule.text,
                loaded_by,
                rule,
                kind=kind,
                files=file_scope or scope_by_headings(rule.headings) or subfolder,
                is_private=_is_private(file),
                **place,
            )

    def linked(self, file: FileToImport) -> Iterator[FileToImport]:
        """The user's own files may import any file. A repository's may not leave it."""
        is_global = _is_global(file)
        limit = Path(file.path.anchor) if is_global else _checkout_root(file) or file.path.parent
        link = Link(file.path, _loaded_by(file), _is_private(file), is_global)
        importer = abbreviate(file.path)
        for name in Document(file.body).imports():
            path = Path(os.path.normpath(file.path.parent / os.path.expanduser(name)))  # noqa: PTH111
            imported = FileToImport(path, file.roots, link)
            if not os.path.isfile(path):  # noqa: PTH113 (it never raises)
                continue
            if not imported.is_markdown:
                why = f"{importer} imports it, but it is not Markdown"
                file.passed_over.append(PassedOver(path, why, options=None))
            elif not locations.is_inside(path, limit):
                why = f"{importer} imports it from outside the project"
                file.passed_over.append(PassedOver(path, why))
            else:
                yield imported


def place_fields(file: FileToImport) -> dict[str, Any]:
    """The fields that place a proposal: everywhere, in the file's checkout, or by its folder."""
    if _is_global(file):
        return {"place": Scope.GLOBAL}
    if root := _checkout_root(file):
        return {"cwd": root}
    for folder in file.path.parents:
        if folder.name in locations.agent_folders():
            return {"cwd": folder.parent}
    return {"cwd": file.path.parent}


def _passed_over_samples(root: Path) -> Iterator[PassedOver]:
    """Only the first is named, as a repository may have dozens."""
    samples = [path for path in locations.instruction_files(root) if _is_a_sample(path, root)]
    if samples:
        first, *others = samples
        why = "it seems to be part of an example or of test data"
        yield PassedOver(first, f"{why}, like {count(len(others), 'other')}" if others else why)


def _is_a_sample(path: Path, root: Path) -> bool:
    """`examples/AGENTS.md` is about the examples, and `examples/shop/AGENTS.md` is part of one."""
    return bool(_FOLDER_OF_A_SAMPLE.search(path.relative_to(root).as_posix()))


def _is_a_document(file: FileToImport, kinds: Sequence[Kind]) -> bool:
    if locations.tool_that_loads(file.path) or len(kinds) <= _MAX_PARTS_OF_A_NOTE:
        return False
    orders = [kind for kind in kinds if kind in (Kind.DIRECTIVE, Kind.PROCEDURE)]
    return len(orders) < _MIN_SHARE_OF_RULES * len(kinds)


def _loaded_by(file: FileToImport) -> str | None:
    return locations.tool_that_loads(file.path) or (file.link.loaded_by if file.link else None)


def _is_private(file: FileToImport) -> bool:
    return ".local." in file.path.name or bool(file.link and file.link.is_private)


def _is_global(file: FileToImport) -> bool:
    if file.link and file.link.is_global:
        return True
    folders = [agent.folder() for agent in registry.all_agents()]
    if any(file.path.is_relative_to(folder / "worktrees") for folder in folders):
        return False  # Agents keep checkouts of projects there.
    return any(map(file.path.is_relative_to, folders))


def _scope_by_headings(file: FileToImport, headings: tuple[str, ...]) -> tuple[str, ...]:
    root = _checkout_root(file) if headings else None
    if root is None:
        return ()
    return scopes.named_by_headings(headings, root.joinpath(*_subfolder(file)), root)


def _subfolder(file: FileToImport) -> tuple[str, ...]:
    """An instruction file in a subfolder applies only to what is in there."""
    root = _checkout_root(file)
    folder = file.path.parent
    if root is None or folder == root or folder.name in locations.agent_folders():
        return ()
    if not locations.agent_by_file_name(file.path):
        return ()
    return (f"{folder.relative_to(root).as_posix()}/",)


def _checkout_root(file: FileToImport) -> Path | None:
    return None if _is_global(file) else file.checkout_root
