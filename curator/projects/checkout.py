"""Asks git what a folder is a checkout of."""

import glob
import os
import re
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import unquote

from curator.base import files, log
from curator.base.errors import GitError, GitTimeoutError
from curator.base.git import git, git_or_none, head_commit, is_repository
from curator.base.words import REDACTED

_MAX_CLONE_HOPS = 4
_MAX_COMMITS_WALKED = 500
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
    origin: str | None = None
    """What git fetches from: a URL in one spelling and without credentials, or a local path."""
    source: "Checkout | None" = None
    """The checkout at `origin`, if this is a clone of another checkout."""
    remote: str | None = None
    """The server or bare repository that `origin` leads to, through any `source`."""
    early_commit: str | None = None
    """The first commit. In a long history, one that lies some hundred commits back."""
    stamp: files.Stamp | None = None
    """Of a file that git writes once, when it creates a repository."""
    branch: str | None = None
    commit: str | None = None
    git_error: GitError | None = None
    """Why git could not read this repository. Nothing but its folder is known then."""

    @property
    def name(self) -> str:
        return self.main.name.removesuffix(".git") or self.main.parent.name or str(self.main)

    @property
    def address(self) -> str:
        """Where its history comes from. A repository and its clones have the same address."""
        if self.source:
            return self.source.address
        return self.origin or str(self.main)

    @property
    def fingerprint(self) -> str | None:
        """Tells the repository from its clones and copies. It survives a move within a disk."""
        return _fingerprint(self.stamp)

    def has_commit(self, commit: str) -> bool:
        if commit == self.early_commit:
            return True
        if self.commit is None:
            return False
        question = ("rev-parse", "--quiet", "--verify", "--end-of-options", f"{commit}^{{commit}}")
        return git_or_none(self.root, *question) is not None

    def relative(self, file: str, cwd: Path) -> str:
        """A path given from `cwd`, as seen from the root. One outside the root is kept as it is."""
        path = Path(file)
        if not path.is_absolute():
            if not (file.startswith(("./", "../")) or _exists_in(cwd, file)):
                return file
            path = cwd / path
        for candidate in (Path(os.path.normpath(path)), Path(os.path.realpath(path))):
            if candidate.is_relative_to(self.root):
                return candidate.relative_to(self.root).as_posix()
        return file


def read_checkout(folder: Path, hops: int = _MAX_CLONE_HOPS) -> Checkout:
    """The checkout that holds `folder`. Outside git, that is the folder itself.

    Raises GitTimeoutError if git is too slow. Any other failure is returned in `git_error`.
    """
    root = files.checkout_root(folder.resolve())
    if not is_repository(root):
        return Checkout(root, root)
    try:
        return _ask_git(root, hops)
    except GitTimeoutError:
        raise
    except GitError as error:  # Git may be missing, or distrust the folder's owner.
        if (root / ".git").is_dir() and not os.path.lexists(root / ".git" / "HEAD"):
            return Checkout(root, root)  # Not a repository, just a folder called ".git".
        log.debug("git could not read a checkout", error)
        return Checkout(root, root, git_error=error)


def _ask_git(folder: Path, hops: int) -> Checkout:
    answer = git(folder, "rev-parse", "--show-toplevel", "--git-common-dir")
    top, _, common_dir = answer.partition("\n")
    root = Path(top).resolve()
    common = (folder / common_dir).resolve()
    commit = head_commit(root)

    origin = _origin(root)
    source = None
    remote = None
    if isinstance(origin, str):
        remote = origin
    elif origin and is_repository(origin):
        source = read_checkout(origin, hops - 1) if hops else None
        remote = source.remote if source else None
    elif origin and os.path.lexists(origin):
        remote = str(origin)

    return Checkout(
        root=root,
        main=common.parent if common.name in (".git", ".bare") else common,
        origin=str(origin) if origin else None,
        source=source,
        remote=remote,
        early_commit=_early_commit(root) if commit else None,
        stamp=files.stamp(common / "description"),
        branch=git_or_none(root, "symbolic-ref", "--quiet", "--short", "HEAD"),
        commit=commit,
    )


def _origin(root: Path) -> str | Path | None:
    """The host and path of the remote called "origin", or else of the first. A Path if local."""
    names = git(root, "remote").split()
    if not names:
        return None
    url = git(root, "remote", "get-url", "--", "origin" if "origin" in names else names[0])
    parts = _URL.fullmatch(url) or _SCP.fullmatch(url)
    if parts:
        path = parts["path"].strip("/").removesuffix(".git")
        return f"{parts['host']}/{path}".lower()
    if url.startswith("file://"):
        url = unquote(url.removeprefix("file://"))
    local = Path(os.path.realpath(root / url))
    return local.parent if local.name == ".git" else local


def _early_commit(root: Path) -> str:
    # The limit matters: walking a million commits takes longer than a hook may run.
    limit = f"--max-count={_MAX_COMMITS_WALKED}"
    return git(root, "rev-list", "--first-parent", limit, "HEAD", "--").rpartition("\n")[2]


def checkout_fingerprint(root: Path) -> str | None:
    """An id for this checkout that survives a move, and that no clone or worktree shares."""
    link = root / ".git"
    fingerprint = _fingerprint(files.stamp(link if link.is_file() else link / "description"))
    if fingerprint:
        return fingerprint
    folder = files.stamp(root)
    return str(folder.inode) if folder else None


def _fingerprint(stamp: files.Stamp | None) -> str | None:
    return f"{stamp.inode}:{stamp.modified_ns}" if stamp else None


def existing_folder(path: Path | str | None) -> Path | None:
    """The real path of a folder, with `~` spelled out. None if there is no such folder."""
    if not path:
        return None
    with log.ignoring(OSError, RuntimeError, ValueError, because="it is not a usable path"):
        folder = Path(path).expanduser()
        if folder.is_dir():
            return folder.resolve()
    return None


def folders_at(path: str) -> list[Path]:
    """The folder at a stored path. If part of the path was redacted, every folder that fits."""
    matches = [path]
    if REDACTED in path:
        pattern = "*".join(map(glob.escape, path.split(REDACTED)))
        matches = glob.glob(pattern, include_hidden=True)  # noqa: PTH207
    return [Path(match) for match in matches if os.path.isdir(match)]  # noqa: PTH112


def _exists_in(folder: Path, pattern: str) -> bool:
    """Whether a path, or the fixed part of a glob, exists in `folder`."""
    fixed = re.split(r"[^/]*[*?]", pattern)[0]
    return bool(fixed) and os.path.lexists(folder / fixed)
