"""What every distiller is given, and what it gives back."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from curator.base.errors import CuratorError
from curator.memory.model import Kind, Memory
from curator.transcripts.turn import Session, Turn


class Task(NamedTuple):
    """What a model is told to do, and the shape in which it is to answer."""

    instructions: str
    schema: dict[str, Any]


class DistillError(CuratorError):
    """A model gave no usable answer. The session can be tried again."""


class UnavailableError(DistillError):
    """The model cannot be used just now, for this session or any other."""

    def __init__(self, message: str, only_for: str | None = None) -> None:
        super().__init__(message)
        self.only_for = only_for
        """The agent whose sessions this holds for, if others can still be distilled."""


class PostponedError(CuratorError):
    """Another process must distil the session. The message completes "Not distilled, as …"."""


@dataclass(frozen=True)
class Origin:
    """The session that a question is about. It is empty for a question about none."""

    session: Session = field(default_factory=Session)
    transcript: Path | None = None
    provider: Mapping[str, int] | None = None
    """The `providers.fingerprint` that its hooks took, if any did."""


Ask = Callable[[str, Origin], str]
"""Puts a question to a model, and returns the answer. Raises DistillError."""


@dataclass(frozen=True)
class Finding:
    """Something worth remembering. It is not yet masked, or checked against the transcript."""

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
    overturned: Sequence[Finding] = ()
    """Findings of earlier portions that these take the place of."""


@dataclass(frozen=True)
class DistillJob:
    turns: Callable[[], Iterable[Turn]]
    """Reads the session from its start."""
    first_new: int
    """The number of the first turn that has not been distilled before."""
    known: Sequence[Memory]
    """What the project already has, in any status."""
    mask: Callable[[str], str]
    origin: Origin = field(default_factory=Origin)


class Distiller(Protocol):
    def distil(self, job: DistillJob) -> Iterator[Portion]:
        """Work through the new turns. What was yielded before a DistillError stands."""
        ...

    def tokens(self, job: DistillJob) -> int:
        """About how much this job would send to a model."""
        ...
