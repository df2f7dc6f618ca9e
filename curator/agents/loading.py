"""Finds the instruction files that an agent loads in a folder. Hooks use this, so it is light."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import NamedTuple

from curator.base import globs, log
from curator.base.lazy_regex import lazy_compile

_MAX_FILE_BYTES = 4 * 1024 * 1024
_FRONT_MATTER = lazy_compile(r"(?s)\A\ufeff?---[ \t]*\r?\n(.*?)^---", re.MULTILINE)
_EXTENSION = lazy_compile(r"\w\.[a-z]+$")
_FIELD = lazy_compile(r"(?m)^(\w+):(.*(?:\n[ \t-].*)*)")
_LIST_ITEM = lazy_compile(r"(?:\{[^{}\n]*\}|[^,\n])+")
_CODE_OR_IMPORT = lazy_compile(
    r"(?ms)^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)|`[^`\n]*`|<!--.*?-->"
    r"|(?<!\S)@(?P<path>(?:\\ |[^\s`])*[^\s`.,;:!?)])"
)

FrontMatter = Mapping[str, Sequence[str]]
"""A rule file's front matter. Each value is split at its commas."""
Patterns = tuple[str, ...]
RuleScope = Callable[[FrontMatter], Patterns | None]
"""Tells when a rule file is loaded: with files that match, always (empty), or never (None)."""


class LoadedFile(NamedTuple):
    path: Path
    content: bytes
    """The part that reaches the model."""
    dropped: int = 0
    """How many bytes at its end are past the agent's limit."""
    patterns: Patterns = ()
    """If there are any, it is loaded only once the agent touches a file that matches one."""

    @property
    def text(self) -> str:
        return self.content.decode(errors="replace")


def at_start(files: Iterable[LoadedFile]) -> list[LoadedFile]:
    """The files that every session begins with."""
    return [file for file in files if not file.patterns]


def size(files: Iterable[LoadedFile]) -> int:
    return sum(len(file.content) for file in files)


def folders_among(root: Path, files: Iterable[str]) -> list[Path]:
    """The folders that some memories' files name. Each may have an instruction file."""
    # A plain name with an extension is taken for a file, which saves asking the disk about most.
    candidates = (file for file in set(files) if "*" in file or not _EXTENSION.search(file))
    paths = (f"{root}/{globs.stem(globs.bare(file))}" for file in candidates)
    return [Path(path) for path in paths if os.path.isdir(path)]  # noqa: PTH112 (it is quicker)


class Loader:
    """Collects the files that an agent names in `Agent.load_instructions`, each one once."""

    def __init__(
        self,
        root: Path,
        cwd: Path | None = None,
        touched: Collection[Path] = (),
        planned: Mapping[Path, bytes | None] | None = None,
    ) -> None:
        """`touched` are folders that the agent may come to work in, besides `cwd`.

        `planned` stands in for the disk: new content by real path, or None for a deleted file.
        """
        self.root = root
        self.folders = _folders_down_to(cwd or root, root) or [root]
        """From the checkout's root down to the working folder."""
        entered = {folder for each in touched for folder in _folders_down_to(each, root)}
        self.subfolders = sorted(entered.difference(self.folders))
        """The other folders, whose files some agents load when they first touch something there."""
        self._planned = planned or {}
        self._loaded: dict[Path, LoadedFile] = {}

    @property
    def files(self) -> list[LoadedFile]:
        return list(self._loaded.values())

    def exists(self, path: Path) -> bool:
        return self._read(path) is not None

    def load(
        self, path: Path, import_depth: int = 0, patterns: Patterns = (), limit: int | None = None
    ) -> int:
        """Load a file if it exists, and its `@` imports that many levels deep.

        Returns how many bytes of the file itself were loaded, which is at most `limit`.
        """
        content = self._read(path)
        if content is None:
            return 0
        real = _real(path)
        known = self._loaded.get(real)
        if known and (patterns or not known.patterns):
            return 0
        kept = content[:limit]
        file = LoadedFile(path, kept, len(content) - len(kept), patterns)
        self._loaded[real] = file
        if import_depth and b"@" in kept:
            for imported in self._imports_of(file):
                self.load(imported, import_depth - 1, patterns)
        return len(kept)

    def load_named(
        self, names: Sequence[str], import_depth: int = 0, in_subfolders: bool = False
    ) -> None:
        """Load the files of these names from each of `folders`, and perhaps of `subfolders`."""
        for folder in self.folders:
            for name in names:
                self.load(folder / name, import_depth)
        for folder in self.subfolders if in_subfolders else ():
            for name in names:
                self.load(folder / name, import_depth, self.patterns_of(folder))

    def load_rules(
        self, folder: Path, name_pattern: str, scope: RuleScope, import_depth: int = 0
    ) -> None:
        """Load the rule files in a folder and below it."""
        on_disk = folder.rglob(name_pattern) if folder.is_dir() else ()
        planned = (path for path in self._planned if path.is_relative_to(folder))
        for path in sorted({*on_disk, *planned}):
            content = self._read(path) if fnmatch(path.name, name_pattern) else None
            if content is None:
                continue
            patterns = scope(front_matter_fields(content.decode(errors="replace")))
            if patterns is not None:
                self.load(path, import_depth, patterns)

    def patterns_of(self, subfolder: Path) -> Patterns:
        return (f"{subfolder.relative_to(self.root).as_posix()}/**",)

    def _imports_of(self, file: LoadedFile) -> list[Path]:
        """A repository's imports from outside it are left out: agents ask before they load one."""
        names = (found["path"] for found in _CODE_OR_IMPORT.finditer(file.text) if found["path"])
        expanded = (os.path.expanduser(name.replace("\\ ", " ")) for name in names)  # noqa: PTH111
        paths = [Path(os.path.normpath(file.path.parent / name)) for name in expanded]
        if not file.path.is_relative_to(self.root):
            return paths
        return [path for path in paths if _real(path).is_relative_to(_real(self.root))]

    def _read(self, path: Path) -> bytes | None:
        if self._planned and _real(path) in self._planned:
            return self._planned[_real(path)]
        return read_file(path)


def read_file(path: Path) -> bytes | None:
    """The content of one of an agent's files. None if the agent could not read it either."""
    with log.ignoring(OSError, ValueError, because="the agent does without that file too"):
        if path.is_file():
            with path.open("rb") as file:
                return file.read(_MAX_FILE_BYTES)
    return None


def markdown_below(folder: Path) -> list[Path]:
    """The Markdown files in a folder of rules. A link to a folder is followed at the top."""
    return sorted({*folder.glob("*.md"), *folder.glob("*/**/*.md")})


def by_paths_field(fields: FrontMatter) -> Patterns:
    """The usual scope of a rule file: what `paths:` lists, or else everything."""
    return unless_everything(fields.get("paths", ()))


def unless_everything(patterns: Sequence[str]) -> Patterns:
    """No patterns, if one of them matches every file."""
    return () if {"**", "**/*", "**/**"}.intersection(patterns) else tuple(patterns)


def front_matter_fields(text: str) -> FrontMatter:
    """Reads lists as YAML has them, and bare globs with commas between them, which it refuses."""
    front_matter = _FRONT_MATTER.match(text)
    if not front_matter:
        return {}
    return {name: _items(value.strip()) for name, value in _FIELD.findall(front_matter[1])}


def _items(value: str) -> list[str]:
    if value.startswith("[") and value.endswith("]"):
        value = value[1:-1]
    without_dashes = re.sub(r"(?m)^[ \t]*-[ \t]+", "", value)
    items = (item.strip(" \t\r\"'") for item in _LIST_ITEM.findall(without_dashes))
    return [item.replace("\\\\", "\\") for item in items if item]


def _folders_down_to(folder: Path, root: Path) -> list[Path]:
    return [each for each in (*reversed(folder.parents), folder) if each.is_relative_to(root)]


def _real(path: Path) -> Path:
    with log.ignoring(ValueError, because="no file has such a name"):
        return Path(os.path.realpath(path))
    return path
