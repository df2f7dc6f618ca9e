"""Exports to a file for each topic under `.cursor/rules/`."""

from curator.agents.cursor import paths
from curator.formats.export_target import ExportTarget
from curator.formats.rule_folders import Patterns, RuleFormat, comma_separated


def _front_matter(patterns: Patterns) -> str:
    """Cursor ignores `globs` while `alwaysApply` is true, and writes them without quotes."""
    if not patterns:
        return "---\nalwaysApply: true\n---\n"
    return f"---\nglobs: {comma_separated(patterns)}\nalwaysApply: false\n---\n"


RULES = RuleFormat(paths.RULES, ".mdc", _front_matter)
TARGETS = (ExportTarget("cursor-rules", f"{paths.RULES}/", RULES.exported_files),)
