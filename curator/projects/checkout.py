"""Asks git what a folder is a checkout of."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from curator.base import files, log
from curator.base.errors import GitError, GitTimeoutError
from curator.base.git import FATAL, SAID_NO, git, git_or_none, head_commit, is_repository

_MAX_CLONE_HOPS = 4
_URL = re.compile(
    r"[a-z][a-z0-9+]*://(?:[^/]*@)?(?P<host>[^/:]+)(?::\d*)?/(?P<path>.*)", re.IGNORECASE
)
_SCP = re.compile(r"(?:[^/@]+@)?(?P<host>[^/:]{2,}):(?!//)(?P<path>.*)")


@dataclass(frozen=True)
class Checkout:
    """A working folder, and what its project can be recognised by."""

    root: Path
    main: Path
    """The root of the main worktree, which all worktrees of a repository share."""
    remote: str | None = None
    first_commit: str | None = None
    fingerprint: str | None = None
    """Tells a repository that has no commit yet from any other, even after a move."""
    branch: str | None = None
    commit: str | None = None

    @property
    def name(self) -> str:
        return self.main.name.removesuffix(".git") or self.main.parent.name or str(self.main)

    def has_commit(self, commit: str) -> bool:
        question = ("cat-file", "-e", "--end-of-options", commit)
        return git_or_none(self.root, *question, no=(SAID_NO, FATAL)) is not None

    def relative(self, file: str, cwd: Path) -> str:
        """A path given from `cwd`, as seen from the root. One outside the root is kept as it is."""
        path = Path(file)
        if not path.is_absolute():
            if not (file.startswith(("./", "../")) or _matches(cwd, file)):
                return file
            path = cwd / path
        for candidate in (Path(os.path.normpath(path)), Path(os.path.realpath(path))):
            if candidate.is_relative_to(self.root):
                return candidate.relative_to(self.root).as_posix()
        return file


def read_checkout(folder: Path) -> Checkout:
    """The checkout that holds `folder`. Outside git, that is the folder itself.

    Raises GitTimeoutError if git is too slow, as a guess could give it to the wrong project.
    """
    folder = folder.resolve()
    root = files.checkout_root(folder)
    if not is_repository(root):
        return Checkout(root, root)
    try:
        answer = git(folder, "rev-parse", "--show-toplevel", "--git-common-dir")
    except GitTimeoutError:
        raise
    except GitError as error:  # Git may be missing, or distrust the folder's owner.
        log.debug("a checkout is known by its folder alone", error)
        return Checkout(root, root)
    top, _, common_dir = answer.partition("\n")
    root = Path(top).resolve()
    common = (folder / common_dir).resolve()
    remote, first_commit = _origin(root, _MAX_CLONE_HOPS)
    return Checkout(
        root=root,
        main=common.parent if common.name in (".git", ".bare") else common,
        remote=remote,
        first_commit=first_commit,
        fingerprint=None if first_commit else _file_identity(common / "description"),
        branch=git_or_none(root, "symbolic-ref", "--quiet", "--short", "HEAD"),
        commit=head_commit(root),
    )


def existing_folder(path: Path | str | None) -> Path | None:
    """The real path of a folder that is there, with `~` spelled out."""
    with suppress(OSError, RuntimeError, ValueError):
        if path and (folder := Path(path).expanduser()).is_dir():
            return folder.resolve()
    return None


def _origin(root: Path, hops: int) -> tuple[str | None, str | None]:
    """A repository's remote, in one spelling and without credentials, and its first commit."""
    first_commit = None
    if head_commit(root) and git(root, "rev-parse", "--is-shallow-repository") == "false":
        first_commit = git(root, "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
    names = git(root, "remote").split()
    if not names:
        return None, first_commit
    url = git(root, "remote", "get-url", "--", "origin" if "origin" in names else names[0])
    if found := _URL.fullmatch(url) or _SCP.fullmatch(url):
        path = found["path"].strip("/").removesuffix(".git")
        return f"{found['host']}/{path}".lower(), first_commit
    local = (root / (unquote(url[7:]) if url.startswith("file://") else url)).resolve()
    local = local.parent if local.name == ".git" else local
    if hops and os.path.lexists(local / ".git"):
        # A clone of another checkout is whatever that checkout is.
        with log.ignoring(GitError, because="the checkout that was cloned may be unreadable"):
            remote, its_first_commit = _origin(local, hops - 1)
            return remote, first_commit or its_first_commit
        return None, first_commit
    return (str(local) if os.path.lexists(local) else None), first_commit


def checkout_fingerprint(root: Path) -> str | None:
    """An id for this checkout that survives a move, and that no clone or worktree shares."""
    link = root / ".git"
    in_git = _file_identity(link if link.is_file() else link / "description")
    return in_git or (str(folder.inode) if (folder := files.stamp(root)) else None)


def _file_identity(file: Path) -> str | None:
    """A name for a file that is never written again."""
    return f"{stamp.inode}:{stamp.modified_ns}" if (stamp := files.stamp(file)) else None


def _matches(folder: Path, pattern: str) -> bool:
    """Whether a path, or the fixed part of a glob, exists in `folder`."""
    fixed = re.split(r"[^/]*[*?]", pattern)[0]
    return bool(fixed) and os.path.lexists(folder / fixed)
