"""Which project and branch a folder is in. Answers are cached, so that hooks seldom start git."""

import json
import os
import time
from pathlib import Path
from typing import NamedTuple

from curator.base import files, log
from curator.base.errors import WriteError
from curator.base.hashing import checksum
from curator.base.home import Home

TRUNKS = ("main", "master", "trunk", "develop")

_MAX_CACHED_ANSWERS = 200
_UNKNOWN_RETRY_SECONDS = 300
_BRANCH_PREFIX = "ref: refs/heads/"


class Location(NamedTuple):
    project_id: str | None
    folder: Path | None = None
    root: Path | None = None
    branch: str | None = None
    warnings: tuple[str, ...] = ()

    def relative(self, path: str) -> str | None:
        """A path given in this folder, as seen from the root. None if it is outside."""
        if self.folder is None or self.root is None or "\0" in path:
            return None
        prefix = os.path.join(self.root, "")  # noqa: PTH118
        for resolve in (os.path.normpath, os.path.realpath):
            absolute = resolve(self.folder / path)
            if absolute.startswith(prefix):
                return absolute.removeprefix(prefix).replace(os.sep, "/")
        return None


class _Answer(NamedTuple):
    project_id: str | None = None
    levels_up: int = 0
    """Outside git, how far above the folder its project's root is."""
    warnings: tuple[str, ...] = ()


def locate(home: Home, folder: Path) -> Location:
    folder = Path(os.path.realpath(folder))
    root = files.checkout_root(folder)
    own, common = _git_folders(root)
    answer = _find_project(home, root, files.stamp(common / "config"))
    if answer.levels_up:
        root = root.parents[answer.levels_up - 1]
    return Location(answer.project_id, folder, root, _branch(root, own), answer.warnings)


def _git_folders(root: Path) -> tuple[Path, Path]:
    """A worktree's own git folder, and the one that all worktrees of its repository share."""
    own = root / ".git"
    if pointer := _first_line(own):
        own = root / pointer.removeprefix("gitdir: ")
    return own, own / _first_line(own / "commondir")


def _branch(root: Path, git_folder: Path) -> str | None:
    head = _first_line(git_folder / "HEAD")
    if head == f"{_BRANCH_PREFIX}.invalid":  # A reftable repository, which only git can read.
        from curator.base.git import git_or_none

        return git_or_none(root, "symbolic-ref", "--quiet", "--short", "HEAD")
    return head.removeprefix(_BRANCH_PREFIX) if head.startswith(_BRANCH_PREFIX) else None


def _find_project(home: Home, root: Path, config: files.Stamp | None) -> _Answer:
    """An answer is cached until git's config file or the known projects change.

    Another repository in the same folder has another config file, so it does not inherit one.
    """
    published = files.stamp(home.project_keys)
    if published is None:
        return _Answer()
    key = str(checksum(repr((root, config, published))))
    answers = _read_cache(home)
    match answers.get(key):
        case [str(cached_id), int(levels), float()] if 0 <= levels <= len(root.parents):
            return _Answer(cached_id, levels)
        case [None, _, float(asked_at)] if 0 <= time.time() - asked_at < _UNKNOWN_RETRY_SECONDS:
            return _Answer()

    from curator.projects.checkout import read_checkout
    from curator.projects.identity import identify, widen_to_project
    from curator.projects.keys import read_project_keys

    projects = read_project_keys(home.project_keys)
    if not projects:
        return _Answer()
    checkout = widen_to_project(projects, read_checkout(root))
    project_id = identify(projects, checkout)
    if checkout.git_error:
        return _Answer(project_id, warnings=(str(checkout.git_error),))
    levels_up = len(root.parts) - len(checkout.root.parts) if checkout.root in root.parents else 0
    answers[key] = [project_id, levels_up, time.time()]
    _write_cache(home, answers)
    return _Answer(project_id, levels_up)


def _read_cache(home: Home) -> dict[str, object]:
    answers = None
    with log.ignoring(OSError, ValueError, RecursionError, because="git can be asked again"):
        answers = json.loads(files.read_if_present(home.checkouts) or b"{}")
    return answers if isinstance(answers, dict) else {}


def _write_cache(home: Home, answers: dict[str, object]) -> None:
    newest = dict(list(answers.items())[-_MAX_CACHED_ANSWERS:])
    with log.ignoring(WriteError, because="git can be asked again"):
        files.write_unsynced(home.checkouts, json.dumps(newest).encode())


def _first_line(path: Path) -> str:
    """Empty if the path is not a file that can be read, which is usual for git's optional files."""
    try:
        with path.open("rb") as file:
            return os.fsdecode(file.readline(4096)).strip()
    except (OSError, ValueError):
        return ""
