"""Which memories stand for a shared file."""

from collections.abc import Mapping

from curator.memory.model import Memory, Status
from curator.projects.project import TeamFile
from curator.review import replacement


def approved(link: TeamFile, memories: Mapping[str, Memory]) -> Memory | None:
    """The approved memory that came from a file or was written to it, or else its successor."""
    for memory_id in reversed(link.ids):
        if memory := replacement.successor(memories, memory_id):
            return memory
    return None


def pending(link: TeamFile, memories: Mapping[str, Memory]) -> list[Memory]:
    """What a file has proposed that awaits review."""
    known = (memories[memory_id] for memory_id in link.ids if memory_id in memories)
    return [memory for memory in known if memory.status is Status.PENDING]
