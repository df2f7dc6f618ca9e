"""Starts and ends the sharing of a memory, by writing or deleting its file in the repository."""

from collections.abc import Sequence
from pathlib import Path

from curator.base.errors import RefusedError
from curator.base.home import abbreviate
from curator.base.user_files import Rewrite
from curator.memory.model import Flag, Memory, Status
from curator.projects.folders import require_checkout
from curator.projects.project import TeamFile
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.team import links, shared_file
from curator.team.folder import UNUSABLE, TeamFolder


def privacy_warning(memories: Sequence[Memory]) -> str | None:
    """What the user must agree to first, if some of these were meant for them alone."""
    lines = [
        f"{memory.id} is from {abbreviate(memory.original.path)}, which your team does not see."
        for memory in memories
        if memory.original and memory.original.is_private
    ]
    return "\n".join(lines) or None


def share(curator: Curator, memories: Sequence[Memory], remove: bool = False) -> list[Path]:
    """Write or delete each memory's file. Take in the team's changes before calling this."""
    if not remove:
        for memory in memories:
            _check_shareable(memory)
    folders = {memory.place: _team_folder(curator, memory) for memory in memories}
    rewrites = []
    with curator.store.locked():
        with curator.change() as transaction:
            for memory in memories:
                folder = folders[memory.place]
                rewrite = _record_sharing(
                    transaction, transaction.memories[memory.id], folder, remove
                )
                rewrites.append((folder.root, rewrite))
        for root, rewrite in rewrites:
            rewrite.apply(root)
    return [rewrite.file.path for _, rewrite in rewrites]


def _record_sharing(
    transaction: Transaction, memory: Memory, folder: TeamFolder, remove: bool
) -> Rewrite:
    """Record that a memory is shared, or no longer is. Returns the change to its file."""
    project = transaction.projects[memory.place]
    name = _file_name(transaction, memory)
    link = project.team.get(name) or TeamFile(ids=(memory.id,))
    on_disk = folder.version_of(name, transaction.now)
    if links.pending(link, transaction.memories):
        raise RefusedError(f"A teammate's change to {memory.id} awaits your review.")
    if on_disk == UNUSABLE:
        path = abbreviate(folder.path / name)
        raise RefusedError(f"{path} cannot be read, so it was left as it is.")
    if remove and on_disk is None:
        raise RefusedError(f"{memory.id} has no file in {abbreviate(folder.path)}.")
    seen = None if remove else shared_file.version(memory)
    link = link.replace(seen=seen, is_kept=not remove, is_behind=False)
    transaction.projects[project.id] = project.replace(team=project.team | {name: link})
    return folder.rewrite(name, None if remove else memory)


def _file_name(transaction: Transaction, memory: Memory) -> str:
    """The file that holds this memory or one that it replaced, or else a name for a new file."""
    for name, link in transaction.projects[memory.place].team.items():
        if memory.id in link.ids or links.approved(link, transaction.memories) is memory:
            return name
    return f"{memory.id}.md"


def _check_shareable(memory: Memory) -> None:
    if memory.status is not Status.APPROVED:
        raise RefusedError(f"{memory.id} is {memory.status}. Only approved memories are shared.")
    if Flag.PERSONAL in memory.flags:
        raise RefusedError(f"{memory.id} holds personal data. Edit that out first.")


def _team_folder(curator: Curator, memory: Memory) -> TeamFolder:
    project = curator.store.read().projects.get(memory.place)
    if project is None:
        raise RefusedError(
            f"{memory.id} is {memory.scope}, and only a project's memories are shared."
        )
    folder = TeamFolder(require_checkout(curator.home, project))
    if folder.path.is_symlink() or folder.path == curator.home.root.resolve():
        raise RefusedError(
            f"{folder.path} is a link or memcurator's own home, and not for sharing."
        )
    return folder
