"""Where Codex keeps its files."""

import os
from pathlib import Path

MAX_INSTRUCTION_BYTES = 32 * 1024
"""Codex drops the rest of `AGENTS.md`."""


NOTES = "extensions/ad_hoc/notes"
"""Where in its memory folder it notes what the user asks it to remember."""


def folder() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")


def memory_folder() -> Path:
    return folder() / "memories"
