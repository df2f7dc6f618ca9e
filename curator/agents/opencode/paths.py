"""Where OpenCode keeps its files."""

import os
from pathlib import Path


def folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "opencode")


def database() -> Path:
    """It holds every session. We give each the path `database() / id`."""
    data = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share", "opencode")
    return data / (os.environ.get("OPENCODE_DB") or "opencode.db")
