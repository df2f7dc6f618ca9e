"""Whether the tool that a memory was imported from still gives it to agents, unreviewed."""

from functools import lru_cache
from pathlib import Path

from curator.base import files, log
from curator.base.decoding import decode
from curator.base.errors import InputError
from curator.base.home import abbreviate
from curator.formats import managed_block
from curator.formats.importer import FileToImport
from curator.guard.spans import MARKER
from curator.memory.model import Memory, Original
from curator.memory.text import wording

_MAX_FILE_BYTES = 2 * 1024 * 1024


def still_loaded(memory: Memory) -> str | None:
    """A warning, if the tool still loads the file that this memory came from."""
    original = memory.original
    if original is None or not original.loaded_by or not _is_still_in_file(original):
        return None
    path = abbreviate(original.path)
    is_editable = original.words and FileToImport(Path(original.path)).is_markdown
    until = "until you apply your verdicts" if is_editable else "whatever you decide here"
    return f"{original.loaded_by} still loads the original, {until}: {path}"


def _is_still_in_file(original: Original) -> bool:
    """If the file exists but cannot be checked, the memory is assumed to be in it."""
    path = Path(original.path)
    stamp = files.stamp(path)
    if not stamp:
        return False
    text = _read_wording(path, stamp) if original.words else None
    if text is None:
        return True
    unmasked_parts = MARKER.split(original.words)
    return all(wording(part) in text for part in unmasked_parts)


@lru_cache(maxsize=8)
def _read_wording(path: Path, stamp: files.Stamp) -> str | None:
    with log.ignoring(OSError, InputError, because="the memory is assumed to be in it"):
        if path.is_file() and stamp.size <= _MAX_FILE_BYTES:
            return wording(managed_block.without(decode(path.read_bytes())))
    return None
