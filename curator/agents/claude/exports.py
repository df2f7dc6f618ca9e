"""Exports to `CLAUDE.md`, and to a file for each topic under `.claude/rules/`."""

from curator.agents.claude import paths
from curator.base.user_files import UserFile
from curator.formats import managed_block
from curator.formats.export_target import (
    ExportedFile,
    ExportRequest,
    ExportTarget,
    inline_or_linked,
)
from curator.formats.rule_folders import RuleFormat, paths_front_matter

RULES = RuleFormat(paths.RULES, ".md", paths_front_matter, export_prefix="memcurator/")


def claude_md(request: ExportRequest) -> list[ExportedFile]:
    """Claude Code reads AGENTS.md only while there is no CLAUDE.md, so a new one imports it."""
    file = request.file("CLAUDE.md")
    if not _hides_agents_md(request, file):
        return inline_or_linked(request, file, paths.LINKED_EXPORT)
    if request.is_removal:
        own, linked = inline_or_linked(request, file, paths.LINKED_EXPORT)
        warning = (
            "CLAUDE.md stays for your own text, and hides AGENTS.md unless you add @AGENTS.md."
        )
        return [own._replace(warning=warning), linked]
    if "agents-md" in request.others:  # The import brings the memories.
        request = request._replace(memories=())
    return inline_or_linked(request, file, paths.LINKED_EXPORT, imports=["AGENTS.md"])


def _hides_agents_md(request: ExportRequest, file: UserFile) -> bool:
    """Whether it is only because we made CLAUDE.md that AGENTS.md is no longer read."""
    other_files = (request.file(name) for name in paths.INSTRUCTION_FILES if name != "CLAUDE.md")
    if not request.export.made_file or any(other.exists for other in other_files):
        return False
    has_memories = bool(request.lasting) or request.has_repeats
    has_content = has_memories or bool(managed_block.without(file.text).strip())
    return has_content and request.file("AGENTS.md").exists


TARGETS = (
    ExportTarget("claude-md", "CLAUDE.md", claude_md, is_linkable=True),
    ExportTarget("claude-rules", ".claude/rules/", RULES.exported_files),
)
