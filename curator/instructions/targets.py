"""The files in a repository that a project's memories can be exported to."""

from collections.abc import Sequence
from itertools import takewhile

from curator.agents import registry
from curator.agents.agent import Agent
from curator.base.errors import InputError
from curator.formats.export_target import (
    ExportedFile,
    ExportRequest,
    ExportTarget,
    block_body,
)
from curator.memory import dates
from curator.memory.model import Kind, Memory


def _progress_files(request: ExportRequest) -> list[ExportedFile]:
    """`PROGRESS.md`, with the latest progress note of each branch."""
    notes = [memory for memory in request.memories if memory.kind is Kind.PROGRESS]
    notes.sort(key=lambda note: note.created_at)
    latest = {note.branch: note for note in notes}
    body = block_body([_with_date(note) for note in latest.values()])
    return [ExportedFile(request.file("PROGRESS.md"), body)]


def _with_date(note: Memory) -> Memory:
    branch = f", on {note.branch}" if note.branch else ""
    commit = f" at {note.commit[:8]}" if note.commit else ""
    advice = "Check git and the tests before going on."
    return note.replace(
        text=f"{note.text}\nAs of {dates.day(note.created_at)}{branch}{commit}. {advice}"
    )


def all_targets() -> dict[str, ExportTarget]:
    """Every target, in the order of their names."""
    targets = [target for agent in registry.all_agents() for target in agent.export_targets()]
    targets.append(ExportTarget("progress-md", "PROGRESS.md", _progress_files))
    return {target.name: target for target in sorted(targets, key=lambda target: target.name)}


def reader_of(name: str) -> Agent | None:
    """The agent that a target is for."""
    for agent in registry.all_agents():
        if any(target.name == name for target in agent.export_targets()):
            return agent
    return None


def preceding(name: str, others: Sequence[str]) -> list[str]:
    """Those of the other targets that get a memory first, if one agent reads both.

    Single files come before folders of rules, as more agents read them.
    """
    known = all_targets().values()
    order = [each.name for each in sorted(known, key=lambda each: each.label.endswith("/"))]
    earlier = takewhile(lambda each: each != name, order)
    return [each for each in earlier if each in others]


def files_of(request: ExportRequest) -> list[ExportedFile]:
    """What each file of an export is to hold."""
    target = all_targets().get(request.export.target)
    if target is None:
        raise InputError(f"There is no export target {request.export.target}.")
    return target.files(request)
