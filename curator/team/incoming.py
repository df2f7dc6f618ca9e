"""The way in from a team: new files, changes and deletions all arrive as proposals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from curator.base import files
from curator.base.files import checkout_root
from curator.memory import dates
from curator.memory.model import Memory, Source, Status, new_id
from curator.memory.proposal import Proposal
from curator.projects.checkout import existing_folder
from curator.projects.folders import recorded_checkouts
from curator.projects.location import locate
from curator.projects.project import TEAM_FOLDER, Project, TeamFile
from curator.review import ingest, projects, replacement
from curator.review.curator import Curator, Snapshot
from curator.review.transaction import Transaction
from curator.team import sharing
from curator.team.folder import LastCommit, TeamFolder


@dataclass
class Offered:
    new: list[Memory] = field(default_factory=list)
    unreadable: list[tuple[Path, str]] = field(default_factory=list)


class _Change(NamedTuple):
    name: str
    said: Proposal | None
    """None if the file was deleted."""
    last_commit: LastCommit | None
    """None while it is not committed."""


def folders(curator: Curator) -> list[Path]:
    """The checkouts that have team files, or had. The current folder's need not be known yet."""
    known = curator.store.read().projects.values()
    roots = [
        root
        for project in known
        for root in recorded_checkouts(project)
        if project.team or (root / TEAM_FOLDER).is_dir()
    ]
    if here := existing_folder("."):
        root = checkout_root(here)
        roots += [root] if TeamFolder(root).names() else []
    own = curator.home.root.resolve()
    return [
        r
        for r in dict.fromkeys(roots)
        if r.is_dir() and r / TEAM_FOLDER not in (own, Path.home() / TEAM_FOLDER)
    ]


def fingerprint(roots: Sequence[Path]) -> object:
    """Changes when another look may find something."""
    return [
        (root, [files.stamp(root / TEAM_FOLDER / n) for n in TeamFolder(root).names()])
        for root in roots
    ]


def take_in(curator: Curator) -> Offered:
    offered = Offered()
    for root in folders(curator):
        folder = TeamFolder(root)
        place = locate(curator.home, root).project_id
        place = place or (projects.register(curator, str(root)) if folder.names() else None)
        if project := curator.store.read().projects.get(place or ""):
            _take_in(curator, project, folder, offered)
    return offered


def pending(snapshot: Snapshot) -> list[Memory]:
    links = (link for project in snapshot.projects.values() for link in project.team.values())
    return list(
        {m.id: m for link in links for m in sharing.waiting(link, snapshot.memories)}.values()
    )


def _take_in(curator: Curator, project: Project, folder: TeamFolder, offered: Offered) -> None:
    present, unreadable = folder.read_all(curator.now())
    offered.unreadable += unreadable
    if not (changes := list(_changes(project, folder, present))):
        return
    proposals = {c.name: _proposal(project, c) for c in changes if c.said}
    candidates = dict(zip(proposals, ingest.prepare(curator, proposals.values()), strict=True))
    with curator.change() as transaction:
        if (now := transaction.projects.get(project.id)) is None or now.team != project.team:
            return  # Another process has just taken them in.
        links = dict(project.team)
        for change in changes:
            link = links.get(change.name) or TeamFile()
            seen = sharing.version(change.said) if change.said else None
            if seen != link.seen and (
                memory := _propose(curator, transaction, link, change, candidates.get(change.name))
            ):
                link = link.replace(ids=tuple(dict.fromkeys((*link.ids, memory.id))))
                offered.new += [memory] if memory.status is Status.PENDING else []
            links[change.name] = link.replace(
                seen=seen,
                is_behind=link.is_behind and seen == link.seen,
                commit=change.last_commit.commit if change.last_commit else link.commit,
            )
        transaction.projects[project.id] = now.replace(team=links)


def _changes(
    project: Project, folder: TeamFolder, present: dict[str, Proposal]
) -> Iterator[_Change]:
    """What is new since each file was last seen. An older branch's files are no change."""
    gone = project.team.keys() - set(folder.names())
    for name in (*present, *sorted(gone)):
        link, said = project.team.get(name) or TeamFile(), present.get(name)
        last_commit = None if name in folder.uncommitted else folder.last_commits.get(name)
        is_same = link.seen == (sharing.version(said) if said else None)
        if last_commit is None:
            is_new = said is not None and not is_same
        elif link.commit is None:
            is_new = True
        else:
            commit = last_commit.commit
            is_new = commit != link.commit and not folder.is_ancestor(commit, link.commit)
        if is_new:
            yield _Change(name, said, last_commit)


def _proposal(project: Project, change: _Change) -> Proposal:
    assert change.said is not None
    return change.said.replace(place=project.id, source=_source(change))


def _source(change: _Change) -> Source:
    path, last_commit = f"{TEAM_FOLDER}/{change.name}", change.last_commit
    if last_commit is None:
        return Source(origin=f"{path}, which is not committed")
    return Source(
        origin=f"{path}, by {last_commit.author} in {last_commit.commit[:8]}",
        speaker=last_commit.author,
        date=min(last_commit.date, dates.now()),
    )


def _propose(
    curator: Curator,
    transaction: Transaction,
    link: TeamFile,
    change: _Change,
    candidate: ingest.Candidate | None,
) -> Memory | None:
    transaction.expire_automatically(
        sharing.waiting(link, transaction.memories)
    )  # They have been overtaken.
    old = sharing.current(link, transaction.memories)
    if candidate is None:
        if old is None:
            return None
        retiring = replacement.retirement(
            old, "It was taken out of the team's files.", _source(change)
        )
        (candidate,) = ingest.prepare(curator, [retiring])
    elif old is None and not link.ids:
        return ingest.admit(curator, transaction, [candidate])[0].memory
    elif old and sharing.version(old) == sharing.version(candidate.memory):
        return old
    # Not as a repeat: only its files may have changed, or its words may be old ones again.
    fresh = ingest.place_candidate(curator, transaction, candidate).replace(
        id=new_id(transaction.memories)
    )
    return ingest.put(
        curator, transaction, fresh.replace(absorbs=(old.id,) if old else ()), candidate
    )
