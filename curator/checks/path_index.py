"""Looks paths up in a list of files, as people cite them."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from curator.base import globs


class PathIndex:
    """Files, found by a whole path, a folder, a glob, or the end of a path."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = set(files)

    @cached_property
    def _files_by_folder(self) -> dict[str, list[str]]:
        """Each folder's files, at any depth. The root is the empty string."""
        by_folder = defaultdict(list)
        for file in self._files:
            folder = file
            while folder:
                folder = folder.rpartition("/")[0]
                by_folder[folder].append(file)
        return by_folder

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in (*self._files, *self._files_by_folder):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name

    def is_folder(self, path: str) -> bool:
        return path in self._files_by_folder

    def completions(self, path: str) -> list[str]:
        """The files and folders that the end of a path may stand for."""
        if path in self._files or self.is_folder(path) or globs.is_glob(path):
            return [path]
        same_name = self._paths_by_name.get(path.rpartition("/")[2], ())
        return sorted(candidate for candidate in same_name if candidate.endswith(f"/{path}"))

    def matching(self, path: str) -> Iterable[str]:
        """The file itself, the files in a folder, or those that fit a glob."""
        if path in self._files:
            return [path]
        inside = self._files_by_folder.get(globs.stem(path), ())
        if globs.is_glob(path):
            return (file for file in inside if globs.matches(path, file))
        return inside

    def has(self, path: str, is_partial: bool) -> bool:
        """`is_partial` says that the path may be only the end of a longer one."""
        candidates = self.completions(path) if is_partial else [path]
        return any(any(self.matching(candidate)) for candidate in candidates)
