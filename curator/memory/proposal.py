"""A memory as it is offered, before it has an id or a place."""

import math
from pathlib import Path
from typing import Any

from pydantic import Field

from curator.base.errors import InputError
from curator.memory.base import Model
from curator.memory.dates import DEFAULT, Expiry
from curator.memory.excerpt import Excerpt
from curator.memory.model import MAX_MEMORY_BYTES, Flag, Kind, Original, Place, Source


class Proposal(Model):
    text: str
    kind: Kind = Kind.FACT
    place: Place | None = None
    """Where it applies, if that is settled. Otherwise `cwd` decides, and then `project`."""
    cwd: Path | None = None
    project: str | None = None
    branch: str | None = None
    commit: str | None = None
    files: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    recall_when: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    stop: bool = False
    """Only for what a person types. No reader of a file or of an agent's words may set it."""
    replaces: str | None = None
    absorbs: tuple[str, ...] = ()
    observed: str | None = None
    retires: bool = False
    reopens_archived: bool = False
    """Whether it goes to review even if its text is in the archive, as a hand edit does."""
    original: Original | None = None
    flags: tuple[Flag, ...] = ()
    excerpt: Excerpt | None = None
    expiry: Expiry = DEFAULT
    source: Source = Field(default_factory=Source)
    extra: dict[str, Any] = Field(default_factory=dict)

    def check(self) -> None:
        """Refuse what is empty or past the size limit."""
        if not self.text.strip():
            raise InputError("the text is empty")
        _check_size("its text takes", self.text)
        _check_size("its other fields take", self.model_dump_json(exclude={"text", "excerpt"}))


def _check_size(subject: str, text: str) -> None:
    size = len(text.encode())
    if size > MAX_MEMORY_BYTES:
        limit = MAX_MEMORY_BYTES // 1024
        raise InputError(f"{subject} {math.ceil(size / 1024):,} KB, and the limit is {limit} KB")
