"""Where Qwen Code keeps its files."""

import os
from pathlib import Path

from curator.agents.agent import parts_below


def folder() -> Path:
    return Path(os.environ.get("QWEN_HOME") or "~/.qwen").expanduser().absolute()


def runtime_folder() -> Path:
    """Where its sessions and memories are."""
    return Path(os.environ.get("QWEN_RUNTIME_DIR") or folder()).expanduser().absolute()


def settings_file() -> Path:
    return folder() / "settings.json"


def is_memory_file(path: Path) -> bool:
    """A project's team memory is not: it belongs to the repository."""
    match parts_below(path, runtime_folder()):
        case ("memories", _, *_) | ("projects", _, "memory", _, *_):
            return path.suffix == ".md"
    return False
