"""Reads the value that one of Claude Code's settings has in a checkout."""

from pathlib import Path
from typing import NamedTuple

from curator.agents.claude import paths
from curator.base import log, user_files
from curator.base.errors import InputError
from curator.formats.json_editor import JsonEditor


class Setting(NamedTuple):
    value: object
    file: Path | None
    """The file that sets it."""


def lookup(name: str, root: Path | None) -> Setting:
    for file in paths.settings_files(root):
        with log.ignoring(InputError, because="Claude Code skips settings that it cannot read"):
            value = JsonEditor(user_files.read(file).text).get(name)
            if value is not None:
                return Setting(value, file)
    return Setting(None, None)
