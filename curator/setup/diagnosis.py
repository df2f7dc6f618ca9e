"""What one of `doctor`'s checks finds."""

from collections.abc import Iterator
from typing import Literal, NamedTuple


class Diagnosis(NamedTuple):
    state: Literal["ok", "note", "problem"]
    detail: str
    fix: str | None = None


Diagnoses = Iterator[Diagnosis]
