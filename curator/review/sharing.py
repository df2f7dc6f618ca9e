"""The way out to a team: writes shared memories into the repository, and keeps them current."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from curator import user_files
from curator.digest import digest
from curator.errors import InputError, RefusedError
from curator.home import abbreviate
from curator.intake.team import TeamFolder
from curator.memory import lifecycle
from curator.memory.model import Flag, Memory, Status, Via
from curator.memory.projects import Project, TeamFile
from curator.memory.proposal import Proposal
from curator.publish import team
from curator.publish.exports import Rewrite
from curator.review import checkouts, succession
from curator.review.draft import Draft

if TYPE_CHECKING:
    from curator.review.curator import Curator


def version(said: Memory | Proposal) -> str:
    """A digest of what a memory or a team file says."""
    expiry = lifecycle.expiry_of(said) if isinstance(said, Memory) else said.expiry
    moment = expiry if isinstance(expiry, str) else f"{expiry:%F}"
    return digest((said.text, said.kind.value, said.files, said.tags, moment))


def current(link: TeamFile, memories: Mapping[str, Memory]) -> Memory | None:
    """The approved memory that stands for a file: one that came from it, or its successor."""
    return next(filter(None, (succession.heir(memories, key) for key in reversed(link.ids))), None)


def waiting(link: TeamFile, memories: Mapping[str, Memory]) -> list[Memory]:
    return [m for key in link.ids if (m := memories.get(key)) and m.status is Status.PENDING]


def share(curator: Curator, shown: Sequence[Memory], removes: bool = False) -> list[Path]:
    """Write or delete each memory's file. Take in the team's changes first."""
    known = curator.store.read().projects
    folders = {m.project_id: _folder(curator, known, m, removes) for m in shown}
    rewrites = []
    with curator.store.locked():
        with curator.change() as draft:
            for memory in (draft.memories[each.id] for each in shown):
                folder, project = folders[memory.project_id], draft.projects[memory.place]
                named = (
                    n
                    for n, link in project.team.items()
                    if memory in (current(link, draft.memories), *map(draft.memories.get, link.ids))
                )
                name = next(named, f"{memory.id}.md")
                link = project.team.get(name) or TeamFile(ids=(memory.id,))
                if waiting(link, draft.memories):
                    raise RefusedError(f"A teammate's change to {memory.id} awaits your review.")
                file = user_files.read(folder.path / name)
                if file.path.is_symlink() or (removes and not file.exists):
                    raise RefusedError(f"{memory.id} has no file in {abbreviate(folder.path)}.")
                link = link.but(seen=None if removes else version(memory), is_kept=not removes)
                draft.projects[project.id] = project.but(team=project.team | {name: link})
                rewrites.append(
                    (folder.root, Rewrite(file, None if removes else team.document(memory)))
                )
        for root, rewrite in rewrites:
            rewrite.apply(root)
    return [rewrite.file.path for _, rewrite in rewrites]


def follow(curator: Curator, draft: Draft, project: Project) -> Iterator[tuple[Path, Rewrite]]:
    """Carry this change's verdicts to the files that the user has shared."""
    for name, link in project.team.items():
        before, after = (current(link, m) for m in (draft.base.memories, draft.memories))
        after = (
            after
            if after and after.project_id == project.id and Flag.PERSONAL not in after.flags
            else None
        )
        wanted = version(after) if after else None
        if (
            not link.is_kept
            or wanted in (link.seen, before and version(before))
            or _has_lapsed(before, draft)
        ):
            continue
        for folder in map(TeamFolder, checkouts.of(curator, project)):
            if _version_of(folder, name, draft) == link.seen and not waiting(link, draft.memories):
                project = project.but(team=project.team | {name: link.but(seen=wanted)})
                draft.projects[project.id] = project
                file = user_files.read(folder.path / name)
                yield folder.root, Rewrite(file, team.document(after) if after else None)
                break
        else:
            draft.notices.append(
                f"The team's file {name} is not as you shared it, so it was left alone."
            )


def _has_lapsed(before: Memory | None, draft: Draft) -> bool:
    """One person's copy running out is no reason to take a memory from the team."""
    now = draft.memories.get(before.id) if before else None
    return bool(
        now and now.status is Status.EXPIRED and now.verdict and now.verdict.via is Via.AUTO
    )


def _version_of(folder: TeamFolder, name: str, draft: Draft) -> str | None:
    if folder.path.is_symlink() or (folder.path / name).is_symlink():
        return "a link"
    with suppress(InputError):
        return version(folder.read(name, draft.now)) if (folder.path / name).exists() else None
    return "unreadable"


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
    if not (roots := checkouts.of(curator, project)):
        raise RefusedError(f"No checkout of {project.name} was found. Run this in one.")
    folder = TeamFolder(roots[0])
    if folder.path.is_symlink() or folder.path == curator.home.root.resolve():
        raise RefusedError(
            f"{folder.path} is a link or memcurator's own home, and not for sharing."
        )
    return folder
