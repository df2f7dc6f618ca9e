"""Reads the curated set, and believes only those entries that were published."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from curator.base.errors import InputError
from curator.base.hashing import checksum
from curator.base.home import Home
from curator.base.words import either

_DOUBTS = {
    "reported": "a later session found it wrong",
    "deleted": "a file that it names has been deleted",
    "renamed": "a file that it names has been renamed",
    "name_gone": "a name, script or target in it is gone from the repository",
    "rewritten": "a file that it is about has been largely rewritten",
    "branch_ended": "its branch is merged or gone",
}


def doubt_warning(causes: Iterable[str]) -> str | None:
    """In our words alone: neither an agent's report nor a new file's name has been reviewed."""
    reasons = [_DOUBTS[cause] for cause in dict.fromkeys(causes) if cause in _DOUBTS]
    return f"Warning: this may no longer be true, as {either(reasons, 'and')}." if reasons else None


FORMAT_VERSION = 1
INDEX_NAME = "index.json"
JSON_NAME = "memories.json"
GLOBAL = "global"
ITEM_MARKER = r"<!-- (?P<id>\S+) (?:expires \S+|pinned) (?P<checksum>[0-9a-f]{8}) -->"
"""Ends each memory in Markdown that we write."""

Entry = Mapping[str, Any]
"""A memory in its public form."""

_CHECKSUMMED_FIELDS = (
    "id kind status project_id branch commit text files tags expires_at pinned withheld"
)


def entry_checksum(entry: Entry) -> str:
    """Tells a published entry from one that was added or changed by hand, and so never reviewed."""
    return f"{checksum(json.dumps([entry.get(name) for name in _CHECKSUMMED_FIELDS.split()])):08x}"


def is_missing(home: Home) -> bool:
    """Whether there are memories, but this version has yet to publish them."""
    return home.store.exists() and not home.project_keys.exists()


def read_entries(path: Path) -> dict[str, bytes]:
    """Each sealed memory of a `memories.json`, as JSON, by its id."""
    return {
        entry["id"]: json.dumps(entry).encode()
        for entry in read_list(path, "memories")
        if entry.get("seal") == entry_checksum(entry)
    }


def read_list(path: Path, name: str) -> list[Entry]:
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


def item_checksums(markdown: bytes) -> dict[str, str]:
    """The checksum of each memory that was exported into some Markdown, by the memory's id."""
    if b"<!-- " not in markdown:  # Spares most hooks the compiling of the pattern.
        return {}
    return dict(re.findall(ITEM_MARKER, markdown.decode(errors="replace")))
