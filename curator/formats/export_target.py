"""What an export target is given, and what it gives back."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.base import user_files
from curator.base.user_files import UserFile
from curator.base.words import count
from curator.formats import managed_block, memory_markdown
from curator.memory.model import Kind, Memory, wording
from curator.projects.project import Export


class ExportRequest(NamedTuple):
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


class ExportedFile(NamedTuple):
    """What one file is to hold of ours."""

    file: UserFile
    body: str
    """Empty if the file is to have no block."""
    front_matter: str | None = None
    """Given, if only as an empty text, for a file that is ours as a whole."""
    at_top: bool = False
    warning: str | None = None


class ExportTarget(NamedTuple):
    name: str
    """Its name on the command line and in the store."""
    label: str
    """The file or folder that it writes."""
    files: Callable[[ExportRequest], list[ExportedFile]]
    is_linkable: bool = False
    """Whether the memories can go into a file of ours, which the block only imports."""


def block_body(memories: Sequence[Memory]) -> str:
    """A block's body. Oldest first, so that a new memory is an added line."""
    items: dict[Kind, list[str]] = defaultdict(list)
    for memory in memories:
        items[memory.kind].append(memory_markdown.item(memory, warns=True))
    return memory_markdown.block(items) if memories else ""


def inline_or_linked(
    request: ExportRequest, file: UserFile, linked_name: str, imports: Sequence[str] = ()
) -> list[ExportedFile]:
    """A block that holds the memories, or that imports them from the file `linked_name`."""
    request, warnings = without_repeats(request, file)
    memories = block_body(request.lasting)
    paragraphs = [f"@{name}" for name in imports]
    linked_body = ""
    if memories and request.export.is_linked:
        paragraphs.append(f"@./{linked_name}")
        linked_body = memories
    elif memories:
        paragraphs.append(memories)
    return [
        ExportedFile(file, "\n\n".join(paragraphs), warning=" ".join(warnings) or None),
        ExportedFile(request.file(linked_name), linked_body, front_matter=""),
    ]


def without_repeats(request: ExportRequest, file: UserFile) -> tuple[ExportRequest, list[str]]:
    """Leave out what was imported from this very file, while both still have the same words."""
    path = str(file.path)
    imported = [m for m in request.memories if m.original and m.original.path == path]
    own_text = wording(managed_block.without(file.text)) if imported else ""

    def is_repeat(memory: Memory) -> bool:
        first, *rest = memory.text.split("\n")
        heading, _, after = first.partition(":")  # Import puts a rule's headings in front of it.
        start = [first] if wording(first) in own_text else [*heading.split(" › "), after]
        return all(wording(words) in own_text for words in (*start, *rest))

    repeats = {memory.id for memory in imported if is_repeat(memory)}
    others = [memory for memory in request.memories if memory.id not in repeats]
    warning = f"Left out {count(len(repeats))} that {file.path.name} says already."
    return request._replace(memories=others), [warning] if repeats else []
