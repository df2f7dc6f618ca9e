"""The way out to a team: writes shared memories into the repository, and keeps them current."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from curator.base import user_files
from curator.base.errors import InputError, RefusedError
from curator.base.hashing import digest
from curator.base.home import abbreviate
from curator.base.user_files import Rewrite
from curator.memory import lifecycle
from curator.memory.model import Flag, Memory, Status, Via
from curator.memory.proposal import Proposal
from curator.projects.folders import checkouts_of
from curator.projects.project import Project, TeamFile
from curator.review import replacement
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.team import folder as team
from curator.team.folder import TeamFolder

_UNUSABLE = "unusable"


def version(said: Memory | Proposal) -> str:
    """A digest of what a memory or a team file says."""
    expiry = lifecycle.expiry_of(said) if isinstance(said, Memory) else said.expiry
    moment = expiry if isinstance(expiry, str) else f"{expiry:%F}"
    return digest((said.text, said.kind.value, said.files, said.tags, moment))


def current(link: TeamFile, memories: Mapping[str, Memory]) -> Memory | None:
    """The approved memory that stands for a file: one that came from it, or its successor."""
    return next(
        filter(None, (replacement.successor(memories, key) for key in reversed(link.ids))), None
    )


def waiting(link: TeamFile, memories: Mapping[str, Memory]) -> list[Memory]:
    return [m for key in link.ids if (m := memories.get(key)) and m.status is Status.PENDING]


def share(curator: Curator, shown: Sequence[Memory], removes: bool = False) -> list[Path]:
    """Write or delete each memory's file. Take in the team's changes first."""
    known = curator.store.read().projects
    folders = {m.project_id: _folder(curator, known, m, removes) for m in shown}
    rewrites = []
    with curator.store.locked():
        with curator.change() as transaction:
            for memory in (transaction.memories[each.id] for each in shown):
                folder = folders[memory.project_id]
                rewrites.append((folder.root, _shared(transaction, memory, folder, removes)))
        for root, rewrite in rewrites:
            rewrite.apply(root)
    return [rewrite.file.path for _, rewrite in rewrites]


def _shared(transaction: Transaction, memory: Memory, folder: TeamFolder, removes: bool) -> Rewrite:
    project = transaction.projects[memory.place]
    links = project.team.items()
    named = (
        n for n, it in links if memory.id in it.ids or current(it, transaction.memories) is memory
    )
    name = next(named, f"{memory.id}.md")
    link = project.team.get(name) or TeamFile(ids=(memory.id,))
    file, there = user_files.read(folder.path / name), _version_of(folder, name, transaction)
    if waiting(link, transaction.memories):
        raise RefusedError(f"A teammate's change to {memory.id} awaits your review.")
    if there == _UNUSABLE:
        raise RefusedError(f"{abbreviate(file.path)} cannot be read, so it was left as it is.")
    if removes and there is None:
        raise RefusedError(f"{memory.id} has no file in {abbreviate(folder.path)}.")
    link = link.replace(
        seen=None if removes else version(memory), is_kept=not removes, is_behind=False
    )
    transaction.projects[project.id] = project.replace(team=project.team | {name: link})
    return Rewrite(file, None if removes else team.document(memory))


def follow(
    curator: Curator, transaction: Transaction, project: Project
) -> Iterator[tuple[Path, Rewrite]]:
    """Carry this change's verdicts to the files that the user has shared."""
    for name, link in project.team.items():
        before, after = (
            _shareable(link, project, m) for m in (transaction.base.memories, transaction.memories)
        )
        wanted = version(after) if after else None
        is_news = wanted != (before and version(before)) and not _has_lapsed(before, transaction)
        if not (link.is_kept and (is_news or link.is_behind)):
            continue
        folders = (
            ()
            if waiting(link, transaction.memories)
            else map(TeamFolder, checkouts_of(curator.home, project))
        )
        folder = next((f for f in folders if _version_of(f, name, transaction) == link.seen), None)
        revised = link.replace(
            seen=wanted if folder else link.seen, is_behind=not folder and wanted != link.seen
        )
        transaction.projects[project.id] = project = project.replace(
            team=project.team | {name: revised}
        )
        if folder and wanted != link.seen:
            file = user_files.read(folder.path / name)
            yield folder.root, Rewrite(file, team.document(after) if after else None)
        elif is_news and revised.is_behind:
            transaction.notices.append(
                f"The shared file {name} is missing or changed here, so it was left alone for now."
            )


def _shareable(link: TeamFile, project: Project, memories: Mapping[str, Memory]) -> Memory | None:
    memory = current(link, memories)
    is_fit = memory and memory.project_id == project.id and Flag.PERSONAL not in memory.flags
    return memory if is_fit else None


def _has_lapsed(before: Memory | None, transaction: Transaction) -> bool:
    """One person's copy running out is no reason to take a memory from the team."""
    now = transaction.memories.get(before.id) if before else None
    return bool(
        now and now.status is Status.EXPIRED and now.verdict and now.verdict.via is Via.AUTO
    )


def _version_of(folder: TeamFolder, name: str, transaction: Transaction) -> str | None:
    if folder.path.is_symlink() or (folder.path / name).is_symlink():
        return _UNUSABLE
    with suppress(InputError):
        return (
            version(folder.read(name, transaction.now)) if (folder.path / name).exists() else None
        )
    return _UNUSABLE


def _folder(
    curator: Curator, known: Mapping[str, Project], memory: Memory, removes: bool
) -> TeamFolder:
    if (project := known.get(memory.project_id or "")) is None:
        raise RefusedError(
            f"{memory.id} is {memory.scope}, and only a project's memories are shared."
        )
    if not removes and memory.status is not Status.APPROVED:
        raise RefusedError(f"{memory.id} is {memory.status}. Only approved memories are shared.")
    if not removes and Flag.PERSONAL in memory.flags:
        raise RefusedError(f"{memory.id} holds personal data. Edit that out first.")
    if not (roots := checkouts_of(curator.home, project)):
        raise RefusedError(f"No checkout of {project.name} was found. Run this in one.")
    folder = TeamFolder(roots[0])
    if folder.path.is_symlink() or folder.path == curator.home.root.resolve():
        raise RefusedError(
            f"{folder.path} is a link or memcurator's own home, and not for sharing."
        )
    return folder
