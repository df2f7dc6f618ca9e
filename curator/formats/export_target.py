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
        """The memories other than progress notes."""
        return [memory for memory in self.memories if memory.kind is not Kind.PROGRESS]


class ExportedFile(NamedTuple):
    """What we want to write into one file."""

    file: UserFile
    body: str
    """Empty if the file is to have no block."""
    front_matter: str | None = None
    """None for a user's file with a block of ours. Otherwise the whole file is ours."""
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
        items[memory.kind].append(memory_markdown.item(memory, with_warning=True))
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

    repeats = {memory.id for memory in imported if _is_stated_in(own_text, memory)}
    if not repeats:
        return request, []
    others = [memory for memory in request.memories if memory.id not in repeats]
    warning = f"Left out {count(len(repeats))} that {file.path.name} says already."
    return request._replace(memories=others), [warning]


def _is_stated_in(file_wording: str, memory: Memory) -> bool:
    first_line, *pieces = memory.text.split("\n")
    if wording(first_line) not in file_wording:
        # Importing puts a rule's headings in front of it, so look for each piece separately.
        headings, _, rule = first_line.partition(":")
        pieces += [*headings.split(" › "), rule]
    return all(wording(piece) in file_wording for piece in pieces)
