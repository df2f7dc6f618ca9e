"""Which project and branch a folder is in, as a rule without starting git."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from curator.base import files
from curator.base.errors import WriteError
from curator.base.hashing import checksum
from curator.base.home import Home

_MOST_REMEMBERED = 200
_ASK_AGAIN_AFTER = 300
_BRANCH = "ref: refs/heads/"


class Location(NamedTuple):
    project_id: str | None
    folder: Path | None = None
    root: Path | None = None
    branch: str | None = None

    def relative(self, path: str) -> str | None:
        """A path given in this folder, as seen from the root. None if it is outside."""
        if self.folder is None or self.root is None or "\0" in path:
            return None
        inside = os.path.join(self.root, "")  # noqa: PTH118
        for spell_out in (os.path.normpath, os.path.realpath):
            if (whole := spell_out(self.folder / path)).startswith(inside):
                return whole[len(inside) :].replace(os.sep, "/")
        return None


def locate(home: Home, folder: Path) -> Location:
    folder = Path(os.path.realpath(folder))
    root = files.checkout_root(folder)
    own, common = _git_folders(root)
    project_id = _project(home, root, files.stamp(common / "config"))
    return Location(project_id, folder, root, _branch(root, own))


def _git_folders(root: Path) -> tuple[Path, Path]:
    """A worktree's own git folder, and the one that all worktrees of its repository share."""
    own = root / ".git"
    if pointer := _first_line(own):
        own = root / pointer.removeprefix("gitdir: ")
    return own, own / _first_line(own / "commondir")


def _branch(root: Path, git_folder: Path) -> str | None:
    head = _first_line(git_folder / "HEAD")
    if head == f"{_BRANCH}.invalid":  # The references are kept in a table that only git reads.
        from curator.base.git import git_or_none

        return git_or_none(root, "symbolic-ref", "--quiet", "--short", "HEAD")
    return head.removeprefix(_BRANCH) if head.startswith(_BRANCH) else None


def _project(home: Home, root: Path, config: files.Stamp | None) -> str | None:
    """Git is asked once, and again when the repository's settings or the known projects change.

    Another repository in the same folder has another settings file, so it is never mistaken.
    """
    if (published := files.stamp(home.project_keys)) is None:
        return None
    key, known = str(checksum(repr((root, config, published)))), {}
    with suppress(OSError, ValueError, TypeError, KeyError):
        known = dict(json.loads(home.checkouts.read_bytes()))
        project_id, asked_at = known[key]
        if project_id or time.time() - asked_at < _ASK_AGAIN_AFTER:
            return str(project_id) if project_id else None
    project_id = _ask_git(home, root)
    known = dict([*known.items(), (key, [project_id, time.time()])][-_MOST_REMEMBERED:])
    with suppress(WriteError):
        files.write_unsynced(home.checkouts, json.dumps(known).encode())
    return str(project_id) if project_id else None


def _ask_git(home: Home, root: Path) -> str | None:
    from curator.projects.checkout import read_checkout
    from curator.projects.identity import identify, read_project_keys

    projects = read_project_keys(home.project_keys)
    return identify(projects, read_checkout(root)) if projects else None


def _first_line(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except (OSError, ValueError):
        return ""


TRUNKS = ("main", "master", "trunk", "develop")
