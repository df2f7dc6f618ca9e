"""What an export target is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from curator import user_files
from curator.memory.model import Kind, Memory
from curator.memory.projects import Export
from curator.publish import markdown
from curator.user_files import UserFile


class Request(NamedTuple):
    export: Export
    memories: Sequence[Memory]
    others: Sequence[str] = ()
    """The other targets that are exported to this checkout."""
    is_removal: bool = False

    def file(self, name: str) -> UserFile:
        return user_files.read(Path(self.export.root, name))

    @property
    def lasting(self) -> list[Memory]:
        return [memory for memory in self.memories if memory.kind is not Kind.PROGRESS]


class Part(NamedTuple):
    """What one file is to hold of ours."""

    file: UserFile
    body: str
    """Empty if the file is to have no block."""
    front_matter: str | None = None
    """Given, if only as an empty text, for a file that is ours as a whole."""
    at_top: bool = False
    warning: str | None = None


Target = Callable[[Request], list[Part]]


def listed(memories: Sequence[Memory]) -> str:
    """A block's body. Oldest first, so that a new memory is an added line."""
    items: dict[Kind, list[str]] = defaultdict(list)
    for memory in memories:
        items[memory.kind].append(markdown.item(memory, warns=True))
    return markdown.block(items) if memories else ""
