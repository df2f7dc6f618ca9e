"""The few turns of a session that are kept as a memory's evidence."""

from collections.abc import Callable
from enum import StrEnum
from typing import Self

from curator.memory.base import Model


class Role(StrEnum):
    """Who or what a turn of a session is from."""

    USER = "user"
    """Only what the human typed."""
    AGENT = "agent"
    COMMAND = "command"
    EDIT = "edit"
    TOOL = "tool"
    PLAN = "plan"
    CONTEXT = "context"
    """Text that stands where the user's would: a summary, a subagent's brief, a notice."""


class Passage(Model):
    """One turn, masked and cut down to its prose, its command or its paths."""

    number: int
    role: Role
    text: str
    failed: bool | None = None
    is_cited: bool = False


class Excerpt(Model):
    passages: tuple[Passage, ...]
    is_match: bool = False
    """True if nothing was quoted, and these are merely the turns most like the memory."""

    def rewritten(self, rewrite: Callable[[str], str]) -> Self:
        return self.replace(passages=tuple(p.replace(text=rewrite(p.text)) for p in self.passages))
