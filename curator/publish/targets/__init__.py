"""The files in a repository that a project's memories can be exported to."""

from curator.publish.targets import claude_rules, instructions, progress
from curator.publish.targets.target import Target

TARGETS: dict[str, Target] = {
    "agents-md": instructions.agents_md,
    "claude-md": instructions.claude_md,
    "gemini-md": instructions.gemini_md,
    "claude-rules": claude_rules.claude_rules,
    "progress-md": progress.progress_md,
}
LINKABLE = ("claude-md", "gemini-md")
