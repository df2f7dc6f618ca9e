"""Finds `@imports` that lead nowhere, and globs that match no file."""

import os
from collections.abc import Iterator
from pathlib import Path

from curator.audit.audited_files import AuditedFile
from curator.audit.finding import Fault, Finding
from curator.base import globs
from curator.base.words import either
from curator.checks import git_objects
from curator.checks.tree import Tree
from curator.checks.wording import is_placeholder
from curator.formats.rules.document import Document
from curator.instructions import scopes

_DOCUMENT_ENDINGS = (".md", ".mdc", ".markdown", ".txt")


def broken_imports(file: AuditedFile, root: Path, tree: Tree | None) -> Iterator[Finding]:
    """Only what is plainly a file counts: `@name` is as often a package, a person or a decorator.

    A file that is personal or that git ignores may rightly be missing from this machine.
    """
    for name, line in Document(file.source.body).import_lines():
        is_file = name.lower().endswith(_DOCUMENT_ENDINGS) or name.startswith(("./", "../"))
        if not is_file or name.startswith(("~", "/")) or is_placeholder(name):
            continue
        target = Path(os.path.normpath(file.path.parent / name))
        if not target.is_relative_to(root) or os.path.lexists(target):
            continue
        if os.path.lexists(root / name):  # Some agents look there.
            continue
        if tree:
            is_cited_by_name = "/" not in name and file.path.suffix == ".mdc"
            if is_cited_by_name and tree.paths.has(name, is_partial=True):
                continue
            if git_objects.ignored(root, [target.relative_to(root).as_posix()]):
                continue
        sentence = f"@{name} is imported, but there is no such file."
        yield file.finding(line, Fault.BROKEN, sentence, subject=globs.bare(name))


def idle_globs(file: AuditedFile, tree: Tree) -> Iterator[Finding]:
    """A list of globs often covers kinds of file that the project may get later.

    So one is reported only if its folder is missing, or if the whole list matches nothing.
    """
    patterns = [pattern.strip("'\"") for pattern in scopes.declared(file.source.fields())]
    stems = {
        pattern: globs.stem(_from_root(pattern))
        for pattern in patterns
        if not _matches_a_file(pattern, tree)
    }
    ignored = git_objects.ignored(tree.root, set(filter(None, stems.values())))
    idle = [
        pattern
        for pattern, stem in stems.items()
        if stem not in ignored
        and (len(stems) == len(patterns) or (stem and not tree.paths.is_folder(stem)))
    ]
    if idle:
        sentence = f"No file matches {either(f'`{pattern}`' for pattern in idle)}."
        yield file.finding(file.line_with(idle[0]), Fault.BROKEN, sentence)


def _matches_a_file(pattern: str, tree: Tree) -> bool:
    return pattern.startswith("!") or tree.paths.has(_from_root(pattern), is_partial=True)


def _from_root(pattern: str) -> str:
    return globs.bare(pattern).lstrip("/")
