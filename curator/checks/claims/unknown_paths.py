"""Paths that are missing although recent history shows no removal.

Most of these are no claim at all: routes, placeholders, build output, other people's files.
"""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

from curator.base import globs, log
from curator.base.errors import GitTimeoutError
from curator.base.git import Git
from curator.checks import git_objects
from curator.checks.claims.checker import Statement
from curator.checks.claims.cited_paths import CitedPath, Form, has_extension
from curator.checks.file_roles import is_source
from curator.checks.history import commit_phrase
from curator.checks.path_index import PathIndex
from curator.checks.tree import Tree
from curator.checks.wording import is_placeholder
from curator.memory.concern import Cause, Concern

_HISTORY_TIMEOUT_SECONDS = 10
_PERSONAL = re.compile(r"\b(?:local|override|private|secrets?|env)\b")
_IN_A_TOOLS_FOLDER = re.compile(r"\.(?!github/)[\w-]+/.*\.\w+")
_POINTER = r"(?:\b(?:[Ss]ee|[Rr]ead) [`\[@]*|\]\((?:mdc:)?)"


def find(
    tree: Tree, missing: Sequence[tuple[Statement, CitedPath]]
) -> Iterator[tuple[Statement, CitedPath, Concern]]:
    claimed = [
        (statement, cited)
        for statement, cited in missing
        if _is_claim(tree, statement, cited) and not os.path.lexists(tree.root / cited.path)
    ]
    if not claimed:
        return
    in_any_case = PathIndex(file.lower() for file in tree.files)
    deletions = _deletions(tree.root, tree.commit)
    deleted = PathIndex(deletions or ())
    for statement, cited in claimed:
        if in_any_case.has(cited.path.lower(), cited.is_partial):
            continue
        candidates = deleted.completions(cited.path) if cited.is_partial else [cited.path]
        files = {file for candidate in candidates for file in deleted.matching(candidate)}
        if not files and cited.is_partial and _may_be_made_up(tree, statement, cited):
            continue
        if deletions is None:
            sentence = f"{cited.path} is not in the checkout now."
        elif files:
            sentence = f"{cited.path} was removed {_latest(deletions, files)}."
        else:
            sentence = f"{cited.path} has never existed in this repository."
            if meant := _probably_meant(tree, cited.path):
                sentence += f" There is {meant}."
        concern = Concern(cause=Cause.NO_SUCH_PATH, sentence=sentence, subject=cited.path)
        yield statement, cited, concern


def _is_claim(tree: Tree, statement: Statement, cited: CitedPath) -> bool:
    if globs.is_glob(cited.path):
        return False
    if cited.form is Form.FILES:
        return not statement.is_reviewed
    is_asserted = cited.written in statement.wording.asserted
    if not (is_asserted and statement.insists_on(cited.written)):
        return False
    if is_placeholder(cited.path) or " " in cited.path or "[" in cited.path:
        return False
    if "/" not in cited.path:
        return cited.path.endswith(".md") and _is_pointed_to(statement, cited)
    looks_like_a_path = (
        has_extension(cited.path) or cited.written.startswith("./") or cited.written.endswith("/")
    )
    return looks_like_a_path and _starts_in_the_repository(tree, statement, cited.path)


def _is_pointed_to(statement: Statement, cited: CitedPath) -> bool:
    return re.search(_POINTER + re.escape(cited.path), statement.wording.asserted) is not None


def _may_be_made_up(tree: Tree, statement: Statement, cited: CitedPath) -> bool:
    """Whether it may be an illustration, or a file that a person or a tool makes when needed."""
    if statement.wording.is_only_in_code_blocks(cited.written) or _PERSONAL.search(cited.path):
        return True
    is_pointed_to = _is_pointed_to(statement, cited)
    if _IN_A_TOOLS_FOLDER.fullmatch(cited.path) and not is_pointed_to:
        return True
    extension = os.path.splitext(cited.path)[1]  # noqa: PTH122
    return is_source(cited.path) and not any(file.endswith(extension) for file in tree.files)


def _starts_in_the_repository(tree: Tree, statement: Statement, path: str) -> bool:
    """Whether its first folder exists, and the rest does not lead into a link or a submodule."""
    first = path.partition("/")[0]
    for folder in ("", *(f"{globs.bare(file)}/" for file in (*statement.files, *statement.scope))):
        if tree.paths.is_folder(folder + first):
            return not any(stem in tree.files for stem in globs.stems(folder + path))
    return False


def _probably_meant(tree: Tree, path: str) -> str | None:
    """The only file or folder of that name, in the same top folder or else anywhere."""
    same_name = tree.paths.completions(path.rpartition("/")[2])
    top_folder = path.partition("/")[0]
    nearby = [each for each in same_name if each.startswith(f"{top_folder}/")] or same_name
    return nearby[0] if len(nearby) == 1 else None


def _deletions(root: Path, commit: str) -> dict[str, str] | None:
    """When each file was last removed, latest first. None if the history is not all there."""
    if git_objects.is_shallow(root):
        return None
    options = ("--format=%x01%H %s", "--name-only", "--no-renames", "--diff-filter=D", "-z")
    with log.ignoring(GitTimeoutError, because="the history may be too long to read"):
        command = Git(root, "log", "--no-show-signature", *options, commit, "--")
        deletions: dict[str, str] = {}
        for entry in command.text(_HISTORY_TIMEOUT_SECONDS).split("\x01")[1:]:
            heading, *paths = entry.split("\0")
            deleting_commit, _, title = heading.partition(" ")
            for path in paths:
                deletions.setdefault(path.strip("\n"), commit_phrase(deleting_commit, title))
        return deletions
    return None


def _latest(deletions: dict[str, str], files: Collection[str]) -> str:
    return next(when for file, when in deletions.items() if file in files)
