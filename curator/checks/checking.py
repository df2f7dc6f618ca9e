"""Runs the repository checks, and keeps their findings on the memories."""

import json
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curator.base import files, log
from curator.base.errors import GitError, RefusedError, WriteError
from curator.base.hashing import digest
from curator.checks import repository
from curator.checks.branches import Branches
from curator.memory.concern import Concern
from curator.memory.lifecycle import cautions
from curator.memory.model import Memory, Place, Status
from curator.projects.folders import checkouts_of
from curator.projects.project import Project
from curator.review.curator import Curator


@dataclass
class Checked:
    memories: int = 0
    newly_in_doubt: list[Memory] = field(default_factory=list)
    passed_over: dict[str, str] = field(default_factory=dict)
    """Why a project was not checked, by its name. Its memories keep their earlier findings."""
    cut_off: list[str] = field(default_factory=list)
    """The projects whose history was not read to its end, so that older changes were missed."""


def check(curator: Curator, places: Container[Place] | None = None, again: bool = True) -> Checked:
    """Unless `again`, skip what was checked before and has not changed, nor have its branches."""
    snapshot = curator.store.read()
    by_project: dict[str, list[Memory]] = defaultdict(list)
    for memory in snapshot.memories.values():
        if memory.project_id and memory.status.is_live:
            by_project[memory.project_id].append(memory)

    checked = Checked()
    cache = None if again else _CheckCache(curator.home.checked)
    for project_id, memories in by_project.items():
        project = snapshot.projects.get(project_id)
        if project and (places is None or project_id in places):
            try:
                _check_project(curator, project, memories, checked, cache)
            except (RefusedError, GitError) as error:
                checked.passed_over[project.name] = str(error).rstrip(".")
    return checked


def check_proposals(curator: Curator, memories: Iterable[Memory]) -> list[Memory]:
    """Bring the findings on these proposals up to date, and return those that seem untrue."""
    pending = [memory for memory in memories if memory.status is Status.PENDING]
    check(curator, {memory.place for memory in pending}, again=False)
    stored = curator.store.read().memories
    return [each for memory in pending if (each := stored.get(memory.id)) and cautions(each)]


def _check_project(
    curator: Curator,
    project: Project,
    memories: list[Memory],
    checked: Checked,
    cache: "_CheckCache | None",
) -> None:
    roots = checkouts_of(curator.home, project) if project.paths else []
    if not roots:
        raise RefusedError("no checkout of it was found")
    branches = Branches.of(roots[0])
    if branches is None:
        raise RefusedError("it is not a git repository")
    due = cache.unchecked(project.id, branches, memories) if cache else memories
    if not due:
        return

    findings = repository.examine(branches, due, roots)
    if not findings.has_whole_history:
        checked.cut_off.append(project.name)
    revised = _store_findings(curator, due, findings.concerns)
    checked.memories += len(due)
    for memory in due:
        if memory.id in revised and revised[memory.id].doubts and not memory.doubts:
            checked.newly_in_doubt.append(revised[memory.id])
    if cache:
        cache.record(project.id, branches, [revised.get(memory.id, memory) for memory in memories])


def _store_findings(
    curator: Curator, examined: Sequence[Memory], findings: Mapping[str, list[Concern]]
) -> dict[str, Memory]:
    """Returns the memories whose findings have changed, by id."""
    changes = [
        (memory, [_masked(curator, concern) for concern in findings[memory.id]])
        for memory in examined
        if _summary(_from_git(memory)) != _summary(findings[memory.id])
    ]
    if not changes:
        return {}

    revised = {}
    with curator.change() as transaction:
        for memory, concerns in changes:
            latest = transaction.memories.get(memory.id)
            if latest is None or _inputs(latest) != _inputs(memory):
                continue  # It was edited or judged while the check ran.
            others = [concern for concern in latest.concerns if not concern.cause.is_from_git]
            ordered = sorted(concerns + others, key=lambda concern: concern.cause.rank)
            revised[memory.id] = latest.replace(concerns=tuple(ordered))
            transaction.put(revised[memory.id])
    return revised


def _masked(curator: Curator, concern: Concern) -> Concern:
    """A commit's title or a file's new name may hold a secret."""
    moved_to = curator.mask(concern.moved_to) if concern.moved_to else None
    return concern.replace(sentence=curator.mask(concern.sentence), moved_to=moved_to)


def _from_git(memory: Memory) -> list[Concern]:
    return [concern for concern in memory.concerns if concern.cause.is_from_git]


def _summary(concerns: Iterable[Concern]) -> set[tuple[object, str | None]]:
    return {(concern.key, concern.moved_to) for concern in concerns}


def _inputs(memory: Memory) -> tuple[object, ...]:
    """Everything about a memory that a check's result depends on."""
    return memory.id, memory.substance, memory.commit, memory.branch, memory.waived


class _CheckCache:
    """For each project, digests of the branches and the memories as they were last checked."""

    def __init__(self, path: Path) -> None:
        self._path = path
        stored = None
        with log.ignoring(OSError, ValueError, RecursionError, because="all can be checked again"):
            stored = json.loads(files.read_if_present(path) or b"{}")
        self._digests: dict[str, object] = stored if isinstance(stored, dict) else {}

    def unchecked(
        self, project_id: str, branches: Branches, memories: Sequence[Memory]
    ) -> list[Memory]:
        stored = self._digests.get(project_id)
        if not isinstance(stored, list) or digest(branches.listing) not in stored:
            return list(memories)
        done = set(map(str, stored))
        return [memory for memory in memories if _memory_digest(memory) not in done]

    def record(self, project_id: str, branches: Branches, memories: Sequence[Memory]) -> None:
        self._digests[project_id] = [digest(branches.listing), *map(_memory_digest, memories)]
        with log.ignoring(WriteError, because="all can be checked again"):
            files.write_unsynced(self._path, json.dumps(self._digests).encode())


def _memory_digest(memory: Memory) -> str:
    return digest((_inputs(memory), [concern.subject for concern in _from_git(memory)]))
