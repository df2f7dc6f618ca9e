"""What an export target is given, and what it gives back."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from curator.base import user_files
from curator.base.user_files import UserFile
from curator.formats import memory_markdown
from curator.formats.memory_markdown import Context
from curator.formats.rules.rule import rule_of
from curator.memory.model import Kind, Memory
from curator.projects.project import Export


class ExportRequest(NamedTuple):
    export: Export
    memories: Sequence[Memory]
    others: Sequence[str] = ()
    """The other targets that are exported to this checkout."""
    is_removal: bool = False
    has_repeats: bool = False
    """Whether memories have been left out because its agent loads them from other files."""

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
    rules = {memory.id: rule_of(memory) for memory in memories}
    uses = Counter(rule.headings for rule in rules.values())
    by_kind: dict[Kind, list[str]] = defaultdict(list)
    by_context: dict[Context, list[str]] = defaultdict(list)
    for memory in memories:
        rule = rules[memory.id]
        is_shared = bool(rule.headings) and uses[rule.headings] > 1
        if shortened := is_shared and memory_markdown.shortened_item(memory, rule):
            context, item = shortened
            by_context[context].append(item)
        else:
            by_kind[memory.kind].append(memory_markdown.item(memory))
    return memory_markdown.block(by_kind, by_context) if memories else ""


def inline_or_linked(
    request: ExportRequest, file: UserFile, linked_name: str, imports: Sequence[str] = ()
) -> list[ExportedFile]:
    """A block that holds the memories, or that imports them from the file `linked_name`."""
    memories = block_body(request.lasting)
    paragraphs = [f"@{name}" for name in imports]
    linked_body = ""
    if memories and request.export.is_linked:
        paragraphs.append(f"@./{linked_name}")
        linked_body = memories
    elif memories:
        paragraphs.append(memories)
    return [
        ExportedFile(file, "\n\n".join(paragraphs)),
        ExportedFile(request.file(linked_name), linked_body, front_matter=""),
    ]
