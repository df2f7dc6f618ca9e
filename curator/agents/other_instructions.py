"""Instruction files that `Agent.instruction_files` and `Agent.rules_folder` do not describe."""

from typing import NamedTuple


class OtherInstructions(NamedTuple):
    pattern: str
    """A glob from a project's top folder."""
    loaded_by: str | None
    """The tool that loads them by itself. A memory bank is read only when a rule says so."""
    is_notes: bool = False
    """Whether they describe the project, so that a section is one memory."""


OTHER_INSTRUCTIONS = (
    OtherInstructions(".cursorrules", "Cursor"),
    OtherInstructions(".cursor/rules/**/*.mdc", "Cursor"),
    OtherInstructions(".cursor/rules/**/*.md", "Cursor"),
    OtherInstructions(".github/copilot-instructions.md", "GitHub Copilot"),
    OtherInstructions(".github/instructions/**/*.instructions.md", "GitHub Copilot"),
    OtherInstructions(".windsurfrules", "Windsurf"),
    OtherInstructions(".windsurf/rules/**/*.md", "Windsurf"),
    OtherInstructions(".clinerules", "Cline"),
    OtherInstructions(".clinerules/*.md", "Cline"),
    OtherInstructions("memory-bank/*.md", None, is_notes=True),
)
