"""Looks paths up in a list of files, as people cite them."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from curator.base import globs


class PathIndex:
    """Files, found by a whole path, a folder, a glob, or the end of a path."""

    def __init__(self, files: Iterable[str]) -> None:
        self._files = set(files)

    def is_folder(self, path: str) -> bool:
        return path in self._folders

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
        inside = self._files_in(globs.stem(path))
        if globs.is_glob(path):
            return (file for file in inside if globs.matches(path, file))
        return inside

    def has(self, path: str, is_partial: bool) -> bool:
        """`is_partial` says that the path may be only the end of a longer one."""
        if path in self._files:
            return True
        if globs.is_glob(path):
            return any(self.matching(path))
        return bool(self.completions(path)) if is_partial else self.is_folder(path)

    def _files_in(self, folder: str) -> list[str]:
        """At any depth. The root is the empty string."""
        if not folder:
            return self._sorted_files
        if not self.is_folder(folder):
            return []
        start = bisect_left(self._sorted_files, f"{folder}/")
        end = bisect_left(self._sorted_files, f"{folder}0")  # The character after the slash.
        return self._sorted_files[start:end]

    @cached_property
    def _sorted_files(self) -> list[str]:
        return sorted(self._files)

    @cached_property
    def _folders(self) -> set[str]:
        parents = {file.rpartition("/")[0] for file in self._files}
        return {folder for parent in parents for folder in globs.stems(parent)}

    @cached_property
    def _paths_by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in (*self._files, *self._folders):
            by_name[path.rpartition("/")[2]].append(path)
        return by_name
