"""Exports to a file for each topic under `.github/instructions/`."""

from curator.agents.copilot import paths
from curator.formats.export_target import ExportTarget
from curator.formats.rule_folders import Patterns, RuleFormat, comma_separated, quoted


def _front_matter(patterns: Patterns) -> str:
    """A file without `applyTo` is never loaded by itself."""
    return f"---\napplyTo: {quoted(comma_separated(patterns) or '**')}\n---\n"


RULES = RuleFormat(paths.RULES, paths.RULE_SUFFIX, _front_matter)
TARGETS = (ExportTarget("copilot-instructions", f"{paths.RULES}/", RULES.exported_files),)
