"""Finds the project that an agent has named a folder after, with dashes for all punctuation."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from curator.base import log


def dashed(path: Path) -> str:
    """`/srv/.my_shop` becomes `-srv--my-shop`."""
    return re.sub(r"[^A-Za-z0-9]", "-", str(path))


def on_disk(name: str, naming: Callable[[Path], str] = dashed) -> list[Path]:
    """The existing folders to which `naming` gives this name."""

    def below(folder: Path) -> Iterator[Path]:
        with log.ignoring(OSError, because="not every folder can be listed"):
            for child in folder.iterdir():
                start = naming(child)
                if not (f"{name}-".startswith(f"{start}-") and child.is_dir()):
                    continue
                if start == name:
                    yield child
                # A folder's name may add nothing, and a link with such a name could loop.
                if start != naming(folder) or not child.is_symlink():
                    yield from below(child)

    return list(below(Path("/")))
