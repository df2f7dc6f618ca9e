"""What a project is recognised by, and the file in which hooks read that."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

from curator.base import files
from curator.base.errors import InputError
from curator.base.hashing import digest
from curator.projects.checkout import Checkout, folders_at

_FORMAT_VERSION = 1
_TEXT_LISTS = ("names", "paths", "folders", "remotes", "first_commits")


@dataclass(frozen=True)
class Clone:
    """One of a project's repositories, as it was last seen. Every field is a digest."""

    folder: str | None
    """None once another project's repository has been seen there."""
    origin: str | None = None
    fingerprint: str | None = None
    created: str | None = None
    """When git created it. Unlike the fingerprint, this survives a move to another disk."""

    @classmethod
    def of(cls, checkout: Checkout) -> "Clone":
        return cls(
            folder=digest(checkout.main),
            origin=digest(checkout.origin) if checkout.origin else None,
            fingerprint=digest(checkout.fingerprint) if checkout.fingerprint else None,
            created=digest(checkout.stamp.modified_ns) if checkout.stamp else None,
        )


class ProjectKeys(NamedTuple):
    """The fields of a `Project` that identify it."""

    id: str
    names: Sequence[str]
    paths: Sequence[str]
    folders: Sequence[str]
    remotes: Sequence[str]
    first_commits: Sequence[str]
    clones: Sequence[Clone]
    has_split: bool

    def recorded_checkouts(self) -> list[Path]:
        """The folders at its stored paths, whatever they hold today."""
        return [
            folder
            for path in self.paths
            for folder in folders_at(path)
            # A redacted path can match other folders than the one that was recorded.
            if str(folder) == path or digest(folder) in self.folders
        ]


def read_project_keys(path: Path) -> list[ProjectKeys]:
    """The keys that were published for the hooks. A missing file has none."""
    content = files.read_if_present(path)
    if content is None:
        return []
    damaged = InputError(f"{path} is damaged. `memcurator sync` repairs it.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        raise damaged from None
    match document:
        case {"version": int(version)} if version > _FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer memcurator.")
        case {"version": int(), "projects": list(entries)} if all(map(_is_project, entries)):
            return [_parse_project(entry) for entry in entries]
    raise damaged


def _is_project(entry: object) -> bool:
    if not (isinstance(entry, dict) and isinstance(entry.get("id"), str)):
        return False
    has_lists = all(_is_list_of(str, entry.get(name)) for name in _TEXT_LISTS)
    return has_lists and _is_list_of(dict, entry.get("clones", []))


def _is_list_of(kind: type, value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, kind) for item in value)


def _parse_project(entry: dict[str, Any]) -> ProjectKeys:
    names = [field.name for field in fields(Clone)]
    return ProjectKeys(
        id=entry["id"],
        clones=[Clone(*map(clone.get, names)) for clone in entry.get("clones", [])],
        has_split=bool(entry.get("has_split")),
        **{name: entry[name] for name in _TEXT_LISTS},
    )
