"""The files in a repository that a project's memories can be exported to."""

from curator.agents.claude import exports as claude
from curator.agents.codex import exports as codex
from curator.agents.gemini import exports as gemini
from curator.formats.export_target import ExportedFile, ExportRequest, Target, block_body
from curator.memory import dates
from curator.memory.model import Kind, Memory


def progress_md(request: ExportRequest) -> list[ExportedFile]:
    notes = sorted(
        (m for m in request.memories if m.kind is Kind.PROGRESS), key=lambda m: m.created_at
    )
    latest = {note.branch: note for note in notes}
    return [
        ExportedFile(
            request.file("PROGRESS.md"), block_body([_dated(note) for note in latest.values()])
        )
    ]


def _dated(note: Memory) -> Memory:
    where = f", on {note.branch}" if note.branch else ""
    commit = f" at {note.commit[:8]}" if note.commit else ""
    advice = "Check git and the tests before going on."
    return note.replace(
        text=f"{note.text}\nAs of {dates.day(note.created_at)}{where}{commit}. {advice}"
    )


TARGETS: dict[str, Target] = {
    "agents-md": codex.agents_md,
    "claude-md": claude.claude_md,
    "gemini-md": gemini.gemini_md,
    "claude-rules": claude.claude_rules,
    "progress-md": progress_md,
}
LINKABLE = ("claude-md", "gemini-md")
