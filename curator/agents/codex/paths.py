"""Where Codex keeps its files."""

import os
from pathlib import Path

MAX_INSTRUCTION_BYTES = 32 * 1024
"""Codex drops the rest of `AGENTS.md`."""


def folder() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
