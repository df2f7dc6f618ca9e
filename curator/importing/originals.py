"""Whether the tool that a memory was imported from still gives it to agents, unreviewed."""

from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from curator.base import files
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.base.home import abbreviate
from curator.formats import managed_block
from curator.guard.spans import MARKER
from curator.memory.model import Memory, wording

_LARGEST = 2 * 1024 * 1024


def still_loaded(memory: Memory) -> str | None:
    """A sentence that says so."""
    original = memory.original
    if (
        original is None
        or not original.loaded_by
        or not (stamp := files.stamp(Path(original.path)))
    ):
        return None
    text = _text(Path(original.path), stamp) if original.words else None
    if text is not None and not all(wording(part) in text for part in MARKER.split(original.words)):
        return None
    path = abbreviate(original.path)
    return f"{original.loaded_by} still loads the original, whatever you decide here: {path}"


@lru_cache(maxsize=8)
def _text(path: Path, stamp: files.Stamp) -> str | None:
    with suppress(OSError, InputError):
        if path.is_file() and stamp.size <= _LARGEST:
            return wording(managed_block.without(decode(path.read_bytes())))
    return None
