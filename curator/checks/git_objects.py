"""Asks git about many objects or paths in one call."""

import io
import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from curator.base import globs
from curator.base.git import SAID_NO, Git

_OBJECT_HEADER = re.compile(r"([0-9a-f]+) (\w+) (\d+)")


class GitObject(NamedTuple):
    id: str
    type: str
    size: int


def objects(root: Path, names: Collection[str]) -> dict[str, GitObject]:
    """The objects that exist, by the name that was given. A name may be `commit:path`."""
    names = [name for name in names if name.isprintable()]
    if not names:
        return {}
    answers = Git(root, "cat-file", "--batch-check", stdin=_as_lines(names)).text().splitlines()
    existing = {}
    for name, answer in zip(names, answers, strict=False):
        if header := _OBJECT_HEADER.fullmatch(answer):
            existing[name] = GitObject(header[1], header[2], int(header[3]))
    return existing


def contents(root: Path, blobs: Collection[str]) -> dict[str, bytes]:
    """Each blob's content, by its id. Those that a partial clone has not fetched are left out."""
    if not blobs:
        return {}
    # `git cat-file` may give up at a blob that is not here, so those are sifted out first.
    sifting = ("--objects", "--missing=allow-any", "--ignore-missing", "--stdin")
    present = Git(root, "rev-list", *sifting, stdin=_as_lines(blobs)).text().split()
    output = io.BytesIO(Git(root, "cat-file", "--batch", stdin=_as_lines(present)).output() or b"")
    by_id = {}
    while line := output.readline():
        if header := _OBJECT_HEADER.fullmatch(line.decode().rstrip()):
            by_id[header[1]] = output.read(int(header[3]))
            output.readline()  # Git adds a line end after the content.
    return by_id


def ignored(root: Path, paths: Collection[str]) -> set[str]:
    """Those of the paths that git ignores, as a file or as a folder."""
    questions = []
    for path in paths:
        if _can_be_asked_about(root, path):
            questions.append(f"./{path}\0")
            if not os.path.islink(root / path):  # noqa: PTH114
                questions.append(f"./{path}/\0")
    if not questions:
        return set()
    stdin = os.fsencode("".join(questions))
    output = Git(root, "check-ignore", "--no-index", "-z", "--stdin", stdin=stdin).output(
        no=(SAID_NO,)
    )
    return {globs.bare(path) for path in os.fsdecode(output or b"").split("\0") if path}


def _can_be_asked_about(root: Path, path: str) -> bool:
    """`git check-ignore` gives up at a path that leaves the checkout or goes through a link."""
    relative = PurePosixPath(path)
    if "\0" in path or ".." in relative.parts:
        return False
    return not any(os.path.islink(root / folder) for folder in relative.parents[:-1])  # noqa: PTH114


def _as_lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))


def is_shallow(root: Path) -> bool:
    return Git(root, "rev-parse", "--is-shallow-repository").text() == "true"
