"""What every distiller is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

from curator.base.errors import CuratorError
from curator.memory.model import Kind, Memory
from curator.transcripts.turn import Turn


class Task(NamedTuple):
    """What a model is told to do, and the shape in which it is to answer."""

    instructions: str
    schema: dict[str, Any]


class DistillError(CuratorError):
    """A model gave no usable answer. The session can be tried again."""


class UnavailableError(DistillError):
    """The model cannot be used just now, for this session or any other."""


@dataclass(frozen=True)
class Finding:
    """Neither masked nor checked against the transcript yet."""

    kind: Kind
    text: str
    quote: str
    turn: int | None = None
    files: Sequence[str] = ()
    recall_when: Sequence[str] = ()
    replaces: str | None = None
    weight: float = 0
    """Which to keep when there are too many: the heavier, and then the later."""


@dataclass(frozen=True)
class Portion:
    """The findings of a session as far as one turn."""

    findings: Sequence[Finding]
    last_turn: int


@dataclass(frozen=True)
class DistillJob:
    turns: Callable[[], Iterable[Turn]]
    """Reads the session from its start."""
    first_new: int
    """The number of the first turn that has not been distilled before."""
    known: Sequence[Memory]
    """What the project already has, in any status."""
    mask: Callable[[str], str]


class Distiller(Protocol):
    def distil(self, job: DistillJob) -> Iterator[Portion]:
        """Work through the new turns. What was yielded before a DistillError stands."""
        ...

    def tokens(self, job: DistillJob) -> int:
        """About how much this job would send to a model."""
        ...
