"""Where Claude Code keeps its files."""

import os
from pathlib import Path

INSTRUCTION_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
LINKED_EXPORT = ".claude/memcurator.md"
RULES = ".claude/rules"
SUBAGENT_MEMORY = ("agent-memory", "agent-memory-local")


def folder() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude")


def state_file() -> Path:
    """The file that lists the user's MCP servers."""
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"


def settings_files(root: Path | None) -> list[Path]:
    """The settings that apply in a checkout. Each file overrides those after it."""
    user = folder() / "settings.json"
    if root is None:
        return [user]
    return [root / ".claude/settings.local.json", root / ".claude/settings.json", user]
