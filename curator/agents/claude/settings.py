"""Reads the value that one of Claude Code's settings has in a checkout."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from curator.agents.claude import paths
from curator.base import log, user_files
from curator.base.errors import InputError
from curator.base.home import expanded
from curator.formats.json_editor import JsonEditor


class Setting(NamedTuple):
    value: object
    file: Path | None
    """The file that sets it."""


def lookup(name: str, root: Path | None) -> Setting:
    return next(lookup_all(name, root), Setting(None, None))


def lookup_all(name: str, root: Path | None) -> Iterator[Setting]:
    """Its value in each file that has one, starting with the file that wins."""
    for file in paths.settings_files(root):
        with log.ignoring(InputError, because="Claude Code skips settings that it cannot read"):
            text = user_files.read(file).text
            value = JsonEditor(text).get(name) if name in text else None  # Parsing is slow.
            if value is not None:
                yield Setting(value, file)


def moved_memory_folder(root: Path | None) -> Path | None:
    """The folder that `autoMemoryDirectory` names. Claude Code ignores a relative path."""
    folder = lookup("autoMemoryDirectory", root).value
    if isinstance(folder, str) and folder.startswith(("/", "~/")):
        return expanded(folder)
    return None
