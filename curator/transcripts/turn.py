"""What every transcript reader gives."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from curator.memory.excerpt import Role

__all__ = ["Progress", "Record", "Role", "Session", "Step", "Turn", "clipped", "plan", "text_of"]

Record = dict[str, Any]

_KEPT_AT_EACH_END = 1500


class Progress(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"


class Step(NamedTuple):
    text: str
    progress: Progress


@dataclass(slots=True)
class Turn:
    """It has not passed the guard."""

    role: Role
    text: str
    """Words, a command, or for an edit its paths, one a line."""
    at: str | None = None
    output: str = ""
    failed: bool | None = None
    """None if it never ran, or its outcome is unknown."""
    is_correction: bool = False
    """Whether the user said this to turn down something that the agent was about to do."""
    steps: tuple[Step, ...] = ()
    number: int = 0


@dataclass
class Session:
    """What a transcript says of itself. It fills as the turns are read."""

    agent: str | None = None
    id: str | None = None
    cwd: str | None = None
    branch: str | None = None
    commit: str | None = None
    is_subagent: bool = False


def text_of(content: Any) -> str:
    """The text of a message, which every format gives as a string or as a list of parts."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    is_text = isinstance(content, dict) and not content.get("thought")
    return text if is_text and isinstance(text := content.get("text"), str) else ""


def clipped(output: str) -> str:
    """The two ends of a tool's output. Only whole words are kept, so that no secret is halved."""
    if len(output) <= 2 * _KEPT_AT_EACH_END:
        return output
    head, tail = output[:_KEPT_AT_EACH_END], output[-_KEPT_AT_EACH_END:]
    head = head[: max(head.rfind("\n"), head.rfind(" "), 0)]
    return f"{head}\n…\n{tail.partition(chr(10))[2]}"


def plan(items: Any, at: str | None) -> Turn:
    """A to-do list, under whichever names an agent's tool gives its fields."""
    steps = tuple(
        Step(text, Progress(item["status"]))
        for item in items
        if item.get("status") in tuple(Progress)
        and (text := text_of(item.get("content") or item.get("step") or item.get("description")))
    )
    marks = {Progress.COMPLETED: "x", Progress.IN_PROGRESS: "~", Progress.PENDING: " "}
    text = "\n".join(f"[{marks[step.progress]}] {step.text}" for step in steps)
    return Turn(Role.PLAN, text or "(no steps)", at, steps=steps)
