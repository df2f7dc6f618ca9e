"""Writes the demo's sessions as Claude Code would have."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any


def write(path: Path, turns: Sequence[Sequence[str]]) -> None:
    """Each turn is who or what it is, its text, and for a command its output."""
    records = ({**record, "sessionId": path.stem} for turn in turns for record in _records(*turn))
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records), encoding="utf-8")


def _records(kind: str, text: str, output: str = "") -> Iterator[dict[str, Any]]:
    if kind in ("user", "agent"):
        yield _message("user" if kind == "user" else "assistant", type="text", text=text)
        return
    name, field = {"edit": ("Edit", "file_path"), "fetch": ("WebFetch", "url")}.get(
        kind, ("Bash", "command")
    )
    yield _message("assistant", type="tool_use", id="call", name=name, input={field: text})
    yield _message(
        "user", type="tool_result", tool_use_id="call", content=output, is_error=kind == "fail"
    )


def _message(role: str, **block: object) -> dict[str, Any]:
    return {"type": role, "message": {"content": [block]}}
