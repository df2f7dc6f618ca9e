"""Fetches the embedding model, when the user asks for it. Nothing else here uses the network."""

import hashlib
import http.client
import os
import urllib.error
import urllib.request
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from curator.base import files
from curator.base.errors import InputError, RefusedError, cause
from curator.search import model_files

_HUB = "https://huggingface.co"
_TIMEOUT = 20
_CHUNK = 256 * 1024


def hub() -> str:
    return (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")


def is_intact(folder: Path) -> bool:
    return all(_has(folder, part) for part in model_files.FILES)


def fetch(
    folder: Path, advance: Callable[[int], object] = lambda _: None, copy_from: Path | None = None
) -> None:
    """Get each file that is missing or damaged. `advance` hears of every piece, in bytes."""
    for part in model_files.FILES:
        if _has(folder, part):
            advance(part.size)
            continue
        origin = (
            _copy(copy_from, part)
            if copy_from
            else f"{hub()}/{model_files.REPOSITORY}/resolve/main/{part.remote}"
        )
        content = _read(origin, part, advance)
        if hashlib.sha256(content).hexdigest() != part.sha256:
            raise InputError(f"{origin} is cut short, or is not the file that was expected.")
        files.replace({folder / part.name: content})


def _has(folder: Path, part: model_files.ModelFile) -> bool:
    with suppress(OSError):
        return hashlib.sha256((folder / part.name).read_bytes()).hexdigest() == part.sha256
    return False


def _copy(folder: Path, part: model_files.ModelFile) -> Path:
    return folder / part.remote if (folder / part.remote).exists() else folder / part.name


def _read(
    origin: Path | str, part: model_files.ModelFile, advance: Callable[[int], object]
) -> bytes:
    content = bytearray()
    try:
        with _open(origin) as stream:
            while len(content) <= part.size and (piece := stream.read(_CHUNK)):
                content += piece
                advance(len(piece))
    except urllib.error.HTTPError as error:
        raise RefusedError(f"Could not get {origin}: the server answered {error.code}.") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        reason = error.reason if isinstance(error, urllib.error.URLError) else error
        words = cause(reason) if isinstance(reason, OSError) else reason
        raise RefusedError(f"Could not get {origin}: {words}.") from None
    return bytes(content)


def _open(origin: Path | str) -> BinaryIO:
    if isinstance(origin, Path):
        return origin.open("rb")
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise ValueError("HF_HUB_OFFLINE is set")
    timeout = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or _TIMEOUT)
    stream: BinaryIO = urllib.request.urlopen(origin, timeout=timeout)
    return stream
