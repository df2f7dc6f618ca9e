"""Where Gemini CLI keeps its files."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path


def folder() -> Path:
    return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"


def project_root(project: Path, project_hash: str | None = None) -> str | None:
    """The working folder that one of Gemini CLI's own project folders stands for."""
    with suppress(OSError, ValueError):
        return (project / ".project_root").read_text("utf-8-sig").strip()
    with suppress(OSError, ValueError, KeyError, TypeError, AttributeError):
        known = json.loads((project.parent.parent / "projects.json").read_bytes())["projects"]
        for root, slug in known.items():
            if slug == project.name or hashlib.sha256(root.encode()).hexdigest() == project_hash:
                return str(root)
    return None
