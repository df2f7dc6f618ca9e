"""What a check of the doctor's gives."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

SYNC = "memcurator sync"


class Finding(NamedTuple):
    state: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


Findings = Iterator[Finding]
