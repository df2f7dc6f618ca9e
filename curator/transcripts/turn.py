"""What every transcript reader gives."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

from curator.memory.excerpt import Role
from curator.transcripts.gaps import Gaps

__all__ = ["Progress", "Record", "Role", "Session", "Step", "Turn", "clipped", "plan", "text_of"]

Record = dict[str, Any]

_CHARACTERS_AT_EACH_END = 1500


class Progress(StrEnum):
    PENDING = "pending"
    IN_PROGRESS = "in_progress"
    COMPLETED = "completed"


class Step(NamedTuple):
    text: str
    progress: Progress


@dataclass(slots=True)
class Turn:
    """One step of a conversation. Its text is not yet masked."""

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

    def mark_not_applied(self) -> None:
        """An edit or a plan that was refused changed nothing, so it counts as any other call."""
        self.role = Role.TOOL
        self.text = f"Not applied: {self.text}"


@dataclass
class Session:
    """A transcript's metadata, which is filled in as the turns are read."""

    agent: str | None = None
    id: str | None = None
    cwd: str | None = None
    branch: str | None = None
    commit: str | None = None
    is_subagent: bool = False
    provider: str | None = None
    model: str | None = None
    """Whose model the agent talked to, and which, if it can be chosen for each session."""
    gaps: Gaps = field(default_factory=Gaps, compare=False, repr=False)
    """What was not understood."""

    @property
    def named_branch(self) -> str | None:
        """Agents record `HEAD` where no branch is checked out."""
        return self.branch if self.branch and self.branch != "HEAD" else None


def text_of(content: Any) -> str:
    """The text of a message, which every format gives as a string or as a list of parts."""
    if isinstance(content, str):
        return content
    if isinstance(content, list):
        return "\n".join(filter(None, map(text_of, content)))
    if not isinstance(content, dict) or content.get("thought"):
        return ""
    text = content.get("text")
    return text if isinstance(text, str) else ""


def clipped(output: str) -> str:
    """The two ends of a tool's output. Only whole words are kept, so that no secret is halved."""
    if len(output) <= 2 * _CHARACTERS_AT_EACH_END:
        return output
    head = output[:_CHARACTERS_AT_EACH_END]
    head = head[: max(head.rfind("\n"), head.rfind(" "), 0)]
    _, _, tail = output[-_CHARACTERS_AT_EACH_END:].partition("\n")
    return f"{head}\n…\n{tail}"


def plan(items: Any, at: str | None) -> Turn:
    """A to-do list, under whichever names an agent's tool gives its fields."""
    steps = []
    for item in items:
        if item.get("status") in tuple(Progress):
            text = text_of(item.get("content") or item.get("step") or item.get("description"))
            if text:
                steps.append(Step(text, Progress(item["status"])))
    marks = {Progress.COMPLETED: "x", Progress.IN_PROGRESS: "~", Progress.PENDING: " "}
    text = "\n".join(f"[{marks[step.progress]}] {step.text}" for step in steps)
    return Turn(Role.PLAN, text or "(no steps)", at, steps=tuple(steps))
