"""Where Codex keeps its files."""

import os
from pathlib import Path


def folder() -> Path:
    return Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex")
