"""Where Copilot CLI keeps its files."""

import os
from pathlib import Path

RULES = ".github/instructions"
RULE_SUFFIX = ".instructions.md"
TRANSCRIPT_NAME = "events.jsonl"


def folder() -> Path:
    return Path(os.environ.get("COPILOT_HOME") or Path.home() / ".copilot")


def server_file() -> Path:
    return folder() / "mcp-config.json"


def sessions_folder() -> Path:
    return folder() / "session-state"


def transcript(session_id: str) -> Path:
    return sessions_folder() / session_id / TRANSCRIPT_NAME
