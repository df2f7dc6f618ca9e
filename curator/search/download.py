"""Fetches the embedding model, when the user asks for it. Nothing else here uses the network."""

import hashlib
import http.client
import os
import ssl
import urllib.error
import urllib.request
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

import truststore

from curator.base import files, log
from curator.base.errors import InputError, RefusedError, cause
from curator.search import model_files

_HUB = "https://huggingface.co"
_TIMEOUT_SECONDS = 20
_CHUNK_BYTES = 256 * 1024


class UnreachableError(RefusedError):
    """There was no answer, as opposed to a refusal or a wrong file."""


def hub() -> str:
    return (os.environ.get("HF_ENDPOINT") or _HUB).rstrip("/")


def is_intact(folder: Path) -> bool:
    return all(_is_intact_file(folder, part) for part in model_files.FILES)


def fetch(
    folder: Path, advance: Callable[[int], object] = lambda _: None, copy_from: Path | None = None
) -> None:
    """Get each file that is missing or damaged. `advance` is told how many bytes came."""
    for part in model_files.FILES:
        if _is_intact_file(folder, part):
            advance(part.size)
            continue
        origin = _local_copy(copy_from, part) if copy_from else _address(part)
        content = _read(origin, part, advance)
        if hashlib.sha256(content).hexdigest() != part.sha256:
            raise InputError(f"{origin} is cut short, or is not the file that was expected.")
        files.replace({folder / part.name: content})


def _is_intact_file(folder: Path, part: model_files.ModelFile) -> bool:
    with log.ignoring(OSError, because="a model file that cannot be read is fetched again"):
        return hashlib.sha256((folder / part.name).read_bytes()).hexdigest() == part.sha256
    return False


def _address(part: model_files.ModelFile) -> str:
    return f"{hub()}/{model_files.REPOSITORY}/resolve/{model_files.REVISION}/{part.remote}"


def _local_copy(folder: Path, part: model_files.ModelFile) -> Path:
    return folder / part.remote if (folder / part.remote).exists() else folder / part.name


def _read(
    origin: Path | str, part: model_files.ModelFile, advance: Callable[[int], object]
) -> bytes:
    content = bytearray()
    try:
        with _open(origin) as stream:
            while len(content) <= part.size and (piece := stream.read(_CHUNK_BYTES)):
                content += piece
                advance(len(piece))
    except urllib.error.HTTPError as error:
        raise RefusedError(f"Could not get {origin}: the server answered {error.code}.") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        reason = error.reason if isinstance(error, urllib.error.URLError) else error
        words = cause(reason) if isinstance(reason, OSError) else reason
        raise UnreachableError(f"Could not get {origin}: {words}.") from None
    return bytes(content)


def _open(origin: Path | str) -> BinaryIO:
    if isinstance(origin, Path):
        return origin.open("rb")
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "true", "yes", "on"):
        raise ValueError("HF_HUB_OFFLINE is set")
    timeout = float(os.environ.get("HF_HUB_DOWNLOAD_TIMEOUT") or _TIMEOUT_SECONDS)
    # The system's certificates include those of a company's proxy, and some Pythons have no others.
    context = truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    stream: BinaryIO = urllib.request.urlopen(origin, timeout=timeout, context=context)
    return stream
