"""Where Cursor keeps its files."""

from pathlib import Path

RULES = ".cursor/rules"
TRANSCRIPTS = "agent-transcripts"
"""The folder of sessions in its folder for each project."""


def folder() -> Path:
    return Path.home() / ".cursor"
