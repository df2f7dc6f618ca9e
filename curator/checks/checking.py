"""Runs the repository checks, and keeps their findings on the memories."""

import json
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from curator.base import files
from curator.base.errors import GitError, RefusedError, WriteError
from curator.base.hashing import digest
from curator.checks import repository
from curator.checks.branches import Branches
from curator.memory.concern import Concern
from curator.memory.model import Memory, Place, Status
from curator.projects.folders import checkouts_of
from curator.projects.project import Project
from curator.review.curator import Curator


@dataclass
class Checked:
    memories: int = 0
    newly_in_doubt: list[Memory] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    """Why, by the project's name. Its memories keep what an earlier check found."""


def check(curator: Curator, places: Container[Place] | None = None, again: bool = True) -> Checked:
    """Unless `again`, only memories that have changed, or whose branches have, since last time."""
    snapshot, checked, log = curator.store.read(), Checked(), _Log(curator)
    live: dict[str, list[Memory]] = defaultdict(list)
    for memory in snapshot.memories.values():
        if memory.project_id and memory.status in (Status.PENDING, Status.APPROVED):
            live[memory.project_id].append(memory)
    for place, memories in live.items():
        if (project := snapshot.projects.get(place)) and (places is None or place in places):
            try:
                _check_project(curator, project, memories, checked, None if again else log)
            except (RefusedError, GitError) as error:
                checked.passed_over[project.name] = str(error).rstrip(".")
    return checked


def _check_project(
    curator: Curator, project: Project, memories: list[Memory], checked: Checked, log: "_Log | None"
) -> None:
    roots = checkouts_of(curator.home, project) if project.paths else []
    if not roots:
        raise RefusedError("no checkout of it was found")
    if (branches := Branches.of(roots[0])) is None:
        raise RefusedError("it is not a git repository")
    due = log.unchecked(project.id, branches.listing, memories) if log else memories
    if not due:
        return
    found = repository.examine(branches, due, roots)
    checked.memories += len(due)
    revised = _keep(curator, due, found)
    checked.newly_in_doubt += (m for m, before in revised if m.doubts and not before.doubts)
    if log:
        present = {memory.id: memory for memory in (*memories, *(m for m, _ in revised))}
        log.note(project.id, branches.listing, list(present.values()))


def _keep(
    curator: Curator, examined: Sequence[Memory], found: Mapping[str, list[Concern]]
) -> list[tuple[Memory, Memory]]:
    """Store the findings that are new. Returns each revision, with the memory as it was."""

    def masked(concern: Concern) -> Concern:  # A commit's title is one more way in.
        moved_to = concern.moved_to and curator.mask(concern.moved_to)
        return concern.replace(sentence=curator.mask(concern.sentence), moved_to=moved_to)

    def revised(memory: Memory, concerns: Sequence[Concern]) -> Memory:
        others = [concern for concern in memory.concerns if not concern.cause.is_from_git]
        ordered = sorted((*concerns, *others), key=lambda concern: concern.cause.rank)
        return memory.replace(concerns=tuple(ordered))

    def is_news(memory: Memory) -> bool:
        had = {(c.key, c.moved_to) for c in memory.concerns if c.cause.is_from_git}
        return had != {(concern.key, concern.moved_to) for concern in found[memory.id]}

    news = [(m, list(map(masked, found[m.id]))) for m in examined if is_news(m)]
    revisions = []
    if news:
        with curator.change() as transaction:
            for shown, concerns in news:
                now = transaction.memories.get(shown.id)
                # Otherwise a verdict has overtaken the check.
                if now and _inputs(now) == _inputs(shown):
                    transaction.memories[now.id] = revised(now, concerns)
                    revisions.append((transaction.memories[now.id], now))
    return revisions


def _inputs(memory: Memory) -> tuple[object, ...]:
    return memory.id, memory.substance, memory.commit, memory.branch, memory.waived


class _Log:
    """Digests of what has been checked, so that looking often is cheap."""

    def __init__(self, curator: Curator) -> None:
        self._path = curator.home.checked
        self._done: dict[str, list[str]] = {}
        with suppress(OSError, ValueError, TypeError, AttributeError):
            self._done = {k: list(v) for k, v in json.loads(self._path.read_bytes()).items()}

    def unchecked(self, place: Place, branches: str, memories: Sequence[Memory]) -> list[Memory]:
        if digest(branches) not in (done := set(self._done.get(place, ()))):
            return list(memories)
        return [memory for memory in memories if _mark(memory) not in done]

    def note(self, place: Place, branches: str, memories: Sequence[Memory]) -> None:
        self._done[place] = [digest(branches), *map(_mark, memories)]
        with suppress(WriteError):
            files.write_unsynced(self._path, json.dumps(self._done).encode())


def _mark(memory: Memory) -> str:
    return digest((_inputs(memory), [c.subject for c in memory.concerns if c.cause.is_from_git]))
