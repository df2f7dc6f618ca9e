"""The files in a repository that a project's memories can be exported to."""

from curator.agents import registry
from curator.base.errors import InputError
from curator.formats.export_target import (
    ExportedFile,
    ExportRequest,
    ExportTarget,
    block_body,
)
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


def all_targets() -> dict[str, ExportTarget]:
    """Every target, in the order of their names."""
    targets = [target for agent in registry.all_agents() for target in agent.export_targets()]
    targets.append(ExportTarget("progress-md", "PROGRESS.md", progress_md))
    return {target.name: target for target in sorted(targets, key=lambda target: target.name)}


def files_of(request: ExportRequest) -> list[ExportedFile]:
    """What each file of an export is to hold."""
    target = all_targets().get(request.export.target)
    if target is None:
        raise InputError(f"There is no export target {request.export.target}.")
    return target.files(request)
