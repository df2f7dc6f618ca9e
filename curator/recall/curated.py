"""Reads the curated set, and believes only those entries that were published."""

import json
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from curator.errors import InputError
from curator.home import Home

FORMAT_VERSION = 1
INDEX_NAME = "index.json"
MARKS_NAME = "marks.json"
JSON_NAME = "memories.json"
GLOBAL = "global"

Entry = Mapping[str, Any]
"""A memory in its public form."""

_SEALED = "id kind status project_id branch commit text files tags expires_at pinned withheld"


def checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))


def seal(entry: Entry) -> str:
    """Tells a published entry from one that was added or changed by hand, and so never reviewed."""
    return f"{checksum(json.dumps([entry.get(name) for name in _SEALED.split()])):08x}"


def is_missing(home: Home) -> bool:
    """Whether there are memories, but this version has yet to publish them."""
    return home.store.exists() and not (home.curated / MARKS_NAME).exists()


def entries(path: Path) -> dict[str, bytes]:
    """Each sealed memory of a `memories.json`, as JSON, by its id."""
    return {
        entry["id"]: json.dumps(entry).encode()
        for entry in listed(path, "memories")
        if entry.get("seal") == seal(entry)
    }


def listed(path: Path, name: str) -> list[Entry]:
    """The objects in a curated file's one list. A file that is missing has none."""
    try:
        document = json.loads(path.read_bytes())
        if document["version"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer memcurator.")
        return [entry for entry in document[name] if isinstance(entry, dict)]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. `memcurator sync` repairs it.") from None
