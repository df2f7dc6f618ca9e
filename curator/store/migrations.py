"""The store's format version, and the steps that bring an older store up to it."""

from collections.abc import Callable
from typing import Any

Tables = dict[str, dict[str, dict[str, Any]]]

# The step at index N turns version N + 1 into version N + 2, in place. Steps are only ever added.
STEPS: list[Callable[[Tables], None]] = [
    lambda tables: None,  # Version 2 only adds fields, which version 1 would take for damage.
    lambda tables: None,  # Version 3 adds the birthmark of an export.
    lambda tables: None,  # Version 4 adds the journal, which version 3 would overlook.
]


def current_version() -> int:
    return len(STEPS) + 1


def migrate(tables: Tables, version: int) -> None:
    for step in STEPS[version - 1 :]:
        step(tables)
