"""Takes in a team's shared files. New files, changes and deletions all become proposals."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from curator.base import files
from curator.base.errors import GitError
from curator.memory import dates
from curator.memory.model import Memory, Source, Status, new_id
from curator.memory.proposal import Proposal
from curator.projects.checkout import existing_folder
from curator.projects.folders import recorded_checkouts
from curator.projects.location import locate
from curator.projects.project import TEAM_FOLDER, Project, TeamFile
from curator.review import ingest, projects, replacement
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.store.snapshot import Snapshot
from curator.team import links, shared_file
from curator.team.folder import LastCommit, TeamFolder


@dataclass
class TeamArrivals:
    new: list[Memory] = field(default_factory=list)
    unreadable: list[tuple[Path, str]] = field(default_factory=list)


class _FileChange(NamedTuple):
    name: str
    proposal: Proposal | None
    """None if the file was deleted."""
    last_commit: LastCommit | None
    """None while the change is not committed."""

    @property
    def version(self) -> str | None:
        return shared_file.version(self.proposal) if self.proposal else None

    @property
    def source(self) -> Source:
        path = f"{TEAM_FOLDER}/{self.name}"
        if self.last_commit is None:
            return Source(origin=f"{path}, which is not committed")
        commit, author, date = self.last_commit
        origin = f"{path}, by {author} in {commit[:8]}"
        return Source(origin=origin, speaker=author, date=min(date, dates.now()))


def roots_with_team_files(curator: Curator) -> list[Path]:
    """The checkouts that have or had team files. The current one counts even if it is new."""
    roots = [
        root
        for project in curator.store.read().projects.values()
        for root in recorded_checkouts(project)
        if project.team or (root / TEAM_FOLDER).is_dir()
    ]
    here = existing_folder(".")
    if here and TeamFolder(files.checkout_root(here)).names():
        roots.append(files.checkout_root(here))
    homes = (curator.home.root.resolve(), Path.home() / TEAM_FOLDER)
    return [
        root for root in dict.fromkeys(roots) if root.is_dir() and root / TEAM_FOLDER not in homes
    ]


def fingerprint(roots: Sequence[Path]) -> object:
    """A value that changes whenever a team file in these checkouts does."""
    return [
        (folder.root, [files.stamp(folder.path / name) for name in folder.names()])
        for folder in map(TeamFolder, roots)
    ]


def take_in(curator: Curator) -> TeamArrivals:
    arrivals = TeamArrivals()
    for root in roots_with_team_files(curator):
        folder = TeamFolder(root)
        try:
            place = locate(curator.home, root).project_id
            if place is None and folder.names():
                place = projects.register(curator, str(root))
            if project := curator.store.read().projects.get(place or ""):
                _take_in_folder(curator, project, folder, arrivals)
        except GitError as error:
            arrivals.unreadable.append((folder.path, str(error)))
    return arrivals


def pending(snapshot: Snapshot) -> list[Memory]:
    """Everything from team files that awaits review."""
    by_id = {
        memory.id: memory
        for project in snapshot.projects.values()
        for link in project.team.values()
        for memory in links.pending(link, snapshot.memories)
    }
    return list(by_id.values())


def _take_in_folder(
    curator: Curator, project: Project, folder: TeamFolder, arrivals: TeamArrivals
) -> None:
    present, unreadable = folder.read_all(curator.now())
    arrivals.unreadable += unreadable
    changes = list(_changes(project, folder, present))
    if not changes:
        return
    proposals = {
        change.name: change.proposal.replace(place=project.id, source=change.source)
        for change in changes
        if change.proposal
    }
    candidates = dict(zip(proposals, curator.prepare(proposals.values()), strict=True))
    with curator.change() as transaction:
        stored = transaction.projects.get(project.id)
        if stored is None or stored.team != project.team:
            return  # Another process has just taken them in.
        team = dict(project.team)
        for change in changes:
            link = team.get(change.name) or TeamFile()
            if change.version != link.seen:
                memory = _propose(curator, transaction, link, change, candidates.get(change.name))
                link = link.replace(seen=change.version, is_behind=False)
                if memory:
                    link = link.replace(ids=tuple(dict.fromkeys((*link.ids, memory.id))))
                if memory and memory.status is Status.PENDING:
                    arrivals.new.append(memory)
            if change.last_commit:
                link = link.replace(commit=change.last_commit.commit)
            team[change.name] = link
        transaction.projects[project.id] = stored.replace(team=team)


def _changes(
    project: Project, folder: TeamFolder, present: dict[str, Proposal]
) -> Iterator[_FileChange]:
    """What is new since each file was last seen. The files of an older branch are no change."""
    deleted = project.team.keys() - set(folder.names())
    for name in (*present, *sorted(deleted)):
        link = project.team.get(name) or TeamFile()
        last_commit = None if name in folder.uncommitted else folder.last_commits.get(name)
        change = _FileChange(name, present.get(name), last_commit)
        if last_commit is None:
            is_new = change.proposal is not None and change.version != link.seen
        elif link.commit is None:
            is_new = True
        else:
            commit = last_commit.commit
            is_new = commit != link.commit and not folder.is_ancestor(commit, link.commit)
        if is_new:
            yield change


def _propose(
    curator: Curator,
    transaction: Transaction,
    link: TeamFile,
    change: _FileChange,
    candidate: ingest.Candidate | None,
) -> Memory | None:
    """Propose a file's change, in place of any earlier one that is still pending."""
    transaction.expire_automatically(links.pending(link, transaction.memories))
    old = links.approved(link, transaction.memories)
    if candidate is None:
        if old is None:
            return None
        reason = "It was taken out of the team's files."
        (candidate,) = curator.prepare([replacement.retirement(old, reason, change.source)])
    elif old is None and not link.ids:
        return ingest.admit(transaction, [candidate])[0].memory
    elif old and shared_file.version(old) == shared_file.version(candidate.memory):
        return old
    # Skip the check for repeats: the change may be only to its files, or back to an older text.
    fresh = ingest.place_candidate(transaction, candidate)
    fresh = fresh.replace(id=new_id(transaction.memories), absorbs=(old.id,) if old else ())
    return ingest.put(transaction, fresh, candidate)
