"""Finds the folder in what Codex's model wrote, such as `cwd=$HOME/shop and similar work`."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from curator.base.files import checkout_root

_HOME = re.compile(r"(?i)\$HOME\b|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE|(?<![\w/])~(?=[/\\])")
_WINDOWS_LONG_PATH_PREFIX = re.compile(r"\\\\\?\\|//\?/")
_PATH_AND_MORE = re.compile(
    r"(?<![\w./\\:>-])(?:/|[A-Za-z]:[\\/])(?:(?! (?:and|or|plus|with|\||/|\w:[\\/]))[^,;`\"()\n])+"
)
_WILDCARD_END = re.compile(r"[/\\]?[*<{].*|[/\\.]+$")


def project_folder(*texts: str) -> str | None:
    """The first folder that the texts name. The user's home folder is no project."""
    named = (folder for text in texts for folder in _folders_in(text))
    return next((folder for folder in named if Path(folder) != Path.home()), None)


def checkout_named(text: str, roots: Sequence[Path]) -> str | None:
    """The one checkout that a text names, by its path or by its name in backticks."""
    named = {root for root in roots if f"`{root.name}`" in text}
    for folder in _folders_in(text):
        root = checkout_root(Path(folder)) if os.path.isdir(folder) else None  # noqa: PTH112
        if root and root != Path.home() and (root in roots or (root / ".git").exists()):
            named.add(root)
    return str(named.pop()) if len(named) == 1 else None


def _folders_in(text: str) -> Iterator[str]:
    plain = _HOME.sub(lambda _: str(Path.home()), _WINDOWS_LONG_PATH_PREFIX.sub("", text))
    for found in _PATH_AND_MORE.findall(plain):
        if folder := _WILDCARD_END.sub("", _without_prose(found.strip())):
            yield folder


def _without_prose(text: str) -> str:
    """A path may have spaces. It ends where a folder exists, or else with its last separator."""
    words = text.split(" ")
    for end in range(len(words), 0, -1):
        if os.path.isdir(start := " ".join(words[:end])):  # noqa: PTH112 (it never raises)
            is_continued = end < len(words) and _has_separator(words[end])
            if not is_continued:
                return start
    end = max(i for i, word in enumerate(words[:4], 1) if _has_separator(word))
    # Names with spaces are capitalised, as in `My Shop`, and prose is not.
    while end < len(words) and not words[end].islower():
        end += 1
    return " ".join(words[:end])


def _has_separator(word: str) -> bool:
    return "/" in word or "\\" in word
