"""Where Gemini CLI keeps its files."""

import json
import os
from pathlib import Path

from curator.base import log

LINKED_EXPORT = ".gemini/memcurator.md"


def folder() -> Path:
    return _home() / ".gemini"


def sandbox_folder() -> Path:
    """Where its sessions go when it runs in its macOS sandbox."""
    return _home() / ".cache" / ".gemini"


def project_folders() -> list[Path]:
    """Its own folder for each project that it has been used in."""
    return [*folder().glob("tmp/*"), *sandbox_folder().glob("tmp/*")]


def project_root(project_folder: Path, project_hash: str | None = None) -> str | None:
    """The working folder that one of its project folders stands for."""
    import hashlib  # Slow to import, and hooks never call this.

    with log.ignoring(OSError, ValueError, because="older versions list projects elsewhere"):
        return (project_folder / ".project_root").read_text("utf-8-sig").strip()
    with log.ignoring(OSError, ValueError, because="a session can do without its folder"):
        listing = json.loads((project_folder.parent.parent / "projects.json").read_bytes())
        projects = listing.get("projects") if isinstance(listing, dict) else None
        if not isinstance(projects, dict):
            return None
        for root, folder_name in projects.items():
            root_hash = hashlib.sha256(root.encode()).hexdigest()
            if folder_name == project_folder.name or root_hash == project_hash:
                return str(root)
    return None


def _home() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
