"""A shared memory as a file: small, stable, and without anything of its session."""

import json

from curator.memory import lifecycle, when
from curator.memory.model import Memory


def document(memory: Memory) -> str:
    """Each list item has its own line, so that two people's changes seldom conflict."""
    lines = [f"kind: {memory.kind}"]
    for name, items in (("files", memory.files), ("tags", memory.tags)):
        quoted = (json.dumps(item, ensure_ascii=False) for item in items)
        lines += (f"{name}:", *(f"  - {item}" for item in quoted)) if items else ()
    if (expiry := lifecycle.expiry_of(memory)) != when.DEFAULT:
        lines.append(f"expires_at: {expiry if isinstance(expiry, str) else expiry.isoformat()}")
    if memory.commit and memory.commit.isalnum():
        lines.append(f"commit: {memory.commit}")
    return "\n".join(("---", *lines, "---", "", memory.text, ""))
