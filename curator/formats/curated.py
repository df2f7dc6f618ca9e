"""The curated set's format, and how to read it without trusting hand edits."""

import json
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from curator.base.errors import InputError
from curator.base.hashing import checksum
from curator.base.home import Home
from curator.base.words import all_of

_DOUBT_REASONS = {
    "reported": "a later session found it wrong",
    "deleted": "a file that it names has been deleted",
    "renamed": "a file that it names has been renamed",
    "name_gone": "a name, script or target in it is gone from the repository",
    "dropped": "a dependency or server that it names has been dropped",
    "changed": "a task, version or value in it has changed",
    "no_such_path": "a path that it names does not exist",
    "no_such_name": "a name, script or target in it is not in the repository",
    "rewritten": "a file that it is about has been largely rewritten",
    "branch_ended": "its branch is merged or gone",
}


def doubt_warning(causes: Iterable[str]) -> str | None:
    """A warning for agents, in fixed words: a report or a new file name has not been reviewed."""
    reasons = [_DOUBT_REASONS[cause] for cause in dict.fromkeys(causes) if cause in _DOUBT_REASONS]
    if not reasons:
        return None
    return f"Warning: this may no longer be true, as {all_of(reasons)}."


FORMAT_VERSION = 1
INDEX_NAME = "index.json"
JSON_NAME = "memories.json"
MARKDOWN_NAME = "MEMORY.md"
GLOBAL = "global"
ITEM_MARKER = r"<!-- (?P<id>\S+) (?:expires \S+|pinned) (?P<checksum>[0-9a-f]{8}) -->"
"""Ends each memory in Markdown that we write."""

Entry = Mapping[str, Any]
"""A memory in its public form."""

_LEGACY_SEAL_FIELDS = (
    "id kind status project_id branch commit text files tags expires_at pinned withheld"
)


def entry_checksum(entry: Entry) -> str:
    """The value of an entry's `seal`. It tells a published entry from one that was edited."""
    fields = {name: value for name, value in entry.items() if name != "seal"}
    return f"{checksum(json.dumps(fields, sort_keys=True)):08x}"


def verified(entry: Entry) -> Entry | None:
    """The entry as it may be served, or None if somebody has added or changed it by hand."""
    if entry.get("seal") == entry_checksum(entry):
        return entry
    # Earlier versions sealed only some fields, and not others that agents are shown too.
    values = [entry.get(name) for name in _LEGACY_SEAL_FIELDS.split()]
    if entry.get("seal") == f"{checksum(json.dumps(values)):08x}":
        return {**entry, "details": {}, "gist": None, "line": None}
    return None


def is_missing(home: Home) -> bool:
    """Whether there are memories, but this version has yet to publish them."""
    return home.store.exists() and not home.project_keys.exists()


def read_entries(path: Path) -> dict[str, bytes]:
    """Each memory of a `memories.json` that may be served, as JSON, by its id."""
    entries = filter(None, map(verified, read_list(path, "memories")))
    return {entry["id"]: json.dumps(entry).encode() for entry in entries}


def read_list(path: Path, name: str) -> list[Entry]:
    """The objects in a curated file's one list. A file that is missing has none."""
    try:
        document = json.loads(path.read_bytes())
    except FileNotFoundError:
        return []
    except (ValueError, RecursionError):
        document = None
    match document:
        case {"version": int(version)} if version > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer memcurator.")
        case {"version": int()} if isinstance(document.get(name), list):
            return [entry for entry in document[name] if isinstance(entry, dict)]
    raise InputError(f"{path} is damaged. `memcurator sync` repairs it.")


def item_checksums(markdown: bytes) -> dict[str, str]:
    """The checksum of each memory that was exported into some Markdown, by the memory's id."""
    if b"<!-- " not in markdown:  # Saves most hooks the time to compile the pattern.
        return {}
    return dict(re.findall(ITEM_MARKER, markdown.decode(errors="replace")))
