"""The memory as other programs read it, in the curated set and from `--json`."""

from datetime import datetime
from typing import Any

from curator.memory import kinds, lifecycle
from curator.memory.model import Memory

INTERNAL = {"received_at", "renewed_at", "fixed_expiry", "waived", "original"}


def as_json(memory: Memory, project_name: str | None, now: datetime) -> dict[str, Any]:
    """The stored fields, and those that follow from them and from the time."""
    stored = memory.model_dump(mode="json", exclude=INTERNAL)
    first_fields = {name: stored[name] for name in ("id", "kind", "status", "scope")}
    return {
        **first_fields,
        "project": project_name,
        **stored,
        "flags": [flag.value for flag in lifecycle.flags_of(memory, now)],
        "stale": lifecycle.stale_reasons(memory, now) or lifecycle.cautions(memory),
        "in_doubt": bool(memory.doubts),
        "details": kinds.details_of(memory.kind, memory.text),
    }
