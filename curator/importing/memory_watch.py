"""Proposes what appears in connected agents' built-in memory, whoever wrote it."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from curator.agents import registry
from curator.agents.agent import Agent
from curator.base import files, locks
from curator.base.errors import InputError
from curator.base.hashing import digest
from curator.base.home import Home
from curator.base.platform import SETTLE_SECONDS
from curator.formats.importer import FileToImport
from curator.importing import imports, memory_changes
from curator.memory.base import Model
from curator.memory.model import Memory, Status
from curator.review.curator import Curator
from curator.settings import Settings
from curator.store import ledger, state_files

MAX_PENDING = 50
"""While this many of an agent's wait for review, further files wait where they are."""

_LOCK_TIMEOUT_SECONDS = 60
_CLOCK_TICK_NS = 20_000_000
"""The times of files may lag the clock by this much."""


class _SeenFile(Model):
    stamp: files.Stamp
    folder: str
    lines: frozenset[str] = frozenset()
    body_lines: frozenset[str] = frozenset()


class _Seen(Model):
    """What an agent's files held at the last scan. Paths and lines are there only as digests."""

    since_ns: int | None = None
    files: dict[str, _SeenFile] = {}
    proposed: list[str] = []


@dataclass
class WatchResult:
    new: list[Memory] = field(default_factory=list)
    unreadable: list[tuple[Path, str]] = field(default_factory=list)


def watched_agents(settings: Settings) -> list[Agent]:
    """`capture.agents` alone does not tell, as capturing by hand sets that too."""
    if not settings.agent_memory.watch:
        return []
    agents = map(registry.get, settings.capture.agents or ())
    return [agent for agent in agents if agent.installer().is_installed()]


class MemoryWatch:
    """Only reads, and only the files that have changed, so that scanning often is cheap."""

    def __init__(self, curator: Curator) -> None:
        self._curator = curator
        self._settled: dict[str, dict[Path, files.Stamp]] = {}
        """For each agent, its files when a scan last left nothing waiting."""

    def scan(self) -> WatchResult:
        curator, result = self._curator, WatchResult()
        if not curator.settings.agent_memory.watch:
            for name in registry.NAMES:  # Turning it on again then brings no backlog.
                _forget(curator.home, name)
        agents = watched_agents(curator.settings)
        roots = imports.known_roots(curator) if agents else []
        for agent in agents:
            stamps = _stamps(agent, roots)
            if stamps == self._settled.get(agent.name):
                continue
            with locks.held(curator.home.seen_lock, _LOCK_TIMEOUT_SECONDS):
                if _AgentScan(curator, agent, roots, result).propose_changes(stamps):
                    self._settled[agent.name] = stamps
        return result


def _forget(home: Home, agent_name: str) -> None:
    with files.writing(home.seen):
        home.seen_of(agent_name).unlink(missing_ok=True)


def _stamps(agent: Agent, roots: Sequence[Path]) -> dict[Path, files.Stamp]:
    """Links are left out: one in a repository must not have us read the user's other files."""
    paths = (path for path in agent.watched_memory(roots) if not path.is_symlink())
    return {path: stamp for path in paths if (stamp := files.stamp(path))}


class _AgentScan:
    """Compares one agent's files with what they held at the last scan."""

    def __init__(
        self, curator: Curator, agent: Agent, roots: Sequence[Path], result: WatchResult
    ) -> None:
        self._curator = curator
        self._agent = agent
        self._roots = roots
        self._result = result
        self._state_file = curator.home.seen_of(agent.name)
        self._before = state_files.load(self._state_file, _Seen)
        self._since_ns = self._before.since_ns or time.time_ns()
        self._files = dict(self._before.files)
        self._known: dict[str, set[str]] = defaultdict(set)
        for seen in self._files.values():
            self._known[seen.folder] |= seen.lines
        memories = curator.store.read().memories
        self._pending = [
            key
            for key in self._before.proposed
            if key in memories and memories[key].status is Status.PENDING
        ]

    def propose_changes(self, stamps: dict[Path, files.Stamp]) -> bool:
        """False if some file has to wait for a later scan."""
        changed = [path for path, stamp in stamps.items() if not self._is_seen(path, stamp)]
        changed.sort(key=lambda path: stamps[path].changed_ns)
        if changed and time.time() - stamps[changed[-1]].changed_ns / 1e9 < SETTLE_SECONDS:
            time.sleep(SETTLE_SECONDS)
        found: list[memory_changes.Change] = []
        is_complete = True
        for path in changed:
            is_full = len(self._pending) + len(found) >= MAX_PENDING
            if is_full or files.stamp(path) != stamps[path]:
                is_complete = False
            else:
                found += self._read(path, stamps[path])
        if found:
            new = memory_changes.propose(self._curator, found)
            self._result.new += new
            self._pending += (memory.id for memory in new)
        after = _Seen(since_ns=self._since_ns, files=self._files, proposed=self._pending)
        if after != self._before:
            files.replace({self._state_file: after.model_dump_json().encode()})
        return is_complete

    @cached_property
    def _imported(self) -> set[str]:
        return ledger.Ledger(self._curator.home.imported).taken()

    def _is_seen(self, path: Path, stamp: files.Stamp) -> bool:
        seen = self._files.get(digest(path))
        return seen is not None and seen.stamp == stamp

    def _read(self, path: Path, stamp: files.Stamp) -> list[memory_changes.Change]:
        """Note what a file holds now, and return what is new in it."""
        key, folder = digest(path), digest(path.parent)
        is_old = self._is_from_before_the_watch(key, stamp)
        earlier = self._files.get(key) or _SeenFile(stamp=stamp, folder=folder)
        self._files[key] = earlier.replace(stamp=stamp)
        found = []
        try:
            contents = memory_changes.read(self._agent, FileToImport(path, self._roots))
            if not is_old:
                known = self._known[folder] | memory_changes.imported_lines(
                    contents, self._imported
                )
                stored = self._curator.store.read()
                found = memory_changes.find(stored, contents, known, earlier.body_lines)
        except InputError as error:
            if not is_old:
                self._report(path, error)
            return []
        self._known[folder] |= contents.lines
        # Lines that have gone are remembered too, as a file may be emptied and then written again.
        self._files[key] = earlier.replace(
            stamp=stamp, lines=earlier.lines | contents.lines, body_lines=contents.body_lines
        )
        return [change for change in found if self._is_valid_proposal(path, change)]

    def _is_from_before_the_watch(self, key: str, stamp: files.Stamp) -> bool:
        """What the agent had by then is left to `memcurator import`."""
        if self._before.since_ns is None:
            return True
        return key not in self._files and stamp.changed_ns < self._since_ns - _CLOCK_TICK_NS

    def _is_valid_proposal(self, path: Path, change: memory_changes.Change) -> bool:
        try:
            change.proposal.check()
        except InputError as error:
            self._report(path, InputError(f"a memory in it was left out: {error}"))
            return False
        return True

    def _report(self, path: Path, error: InputError) -> None:
        self._result.unreadable.append((path, self._curator.mask(str(error))))
