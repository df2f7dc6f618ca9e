"""Finds the memories that other tools keep, and proposes those that are new."""

from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curator.agents import registry
from curator.base.errors import InputError, RefusedError
from curator.base.files import checkout_root
from curator.base.words import count, shorten
from curator.formats import pending
from curator.formats.importer import LARGEST, File, Importer
from curator.importing.claude_mem import ClaudeMem
from curator.importing.cligate import CliGate
from curator.instructions import locations
from curator.instructions.importers import InstructionFiles, ProgressFile
from curator.memory.model import MAX_MEMORIES, Place
from curator.memory.proposal import Proposal
from curator.projects.checkout import existing_folder
from curator.projects.folders import recorded_checkouts
from curator.projects.project import TEAM_FOLDER
from curator.review import evidence
from curator.review.curator import Curator
from curator.store import ledger

_OTHER = "Other files"
_BATCH = 500
_SUFFIXES = (".md", ".mdc", ".db", ".sqlite", ".patch")
_PASSED_OVER = {".git", "node_modules", ".venv", TEAM_FOLDER}


@dataclass
class Survey:
    """What an import would bring, by the title of where it is from."""

    new: dict[str, dict[str, Proposal]] = field(default_factory=dict)
    unchanged: int = 0
    problems: list[tuple[Path, str]] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(map(len, self.new.values()))

    def counts(self) -> list[str]:
        def files(proposals: Collection[Proposal]) -> str:
            return count(len({each.source.origin for each in proposals}), "file")

        return [
            f"{title}: {count(len(new))} in {files(new.values())}"
            for title, new in self.new.items()
        ]


def all_importers() -> list[Importer]:
    """The first of these that recognises a file reads it."""
    built_in = filter(None, (agent.memory_importer() for agent in registry.all_agents()))
    importers = [*built_in, ClaudeMem(), CliGate(), ProgressFile(), InstructionFiles()]
    return sorted(importers, key=lambda importer: importer.recognises_broadly)


def survey(curator: Curator, paths: Sequence[Path] = (), only: Collection[str] = ()) -> Survey:
    """Without paths: this machine's agents, the current folder and every known checkout."""
    found, roots = Survey(), known_roots(curator)
    chosen = [importer for importer in all_importers() if not only or importer.name in only]
    if paths:
        start = [each for path in paths for each in _within(path.absolute())]
    else:
        start = [path for importer in chosen for path in sorted(importer.discover(roots))]
    waiting, seen = deque(File(path, roots) for path in start), set()
    taken = ledger.Ledger(curator.home.imported).taken()
    while waiting:
        file = waiting.popleft()
        if (real := file.path.resolve()) in seen or real.is_relative_to(
            curator.home.curated.resolve()
        ):
            continue
        seen.add(real)
        try:
            title, proposals, linked = _read(curator, file)
        except InputError as error:
            found.problems.append((file.path, curator.mask(str(error))))
            continue
        loader = next((p.original.loaded_by for p in proposals if p.original), file.loaded_by)
        waiting += (File(path, roots, loader) for path in linked)
        for proposal in _sound(curator, file, proposals, found):
            key = ledger.import_key(real, proposal)
            if key in taken:
                found.unchanged += 1
            else:
                found.new.setdefault(title, {})[key] = proposal
    return found


def take(
    curator: Curator,
    found: Survey,
    place: Place | None = None,
    advance: Callable[[int], object] = lambda _: None,
) -> str:
    """Propose what was found, in `place` if one is given. Returns what came of it."""
    if len(curator.store.read().memories) + found.total > MAX_MEMORIES:
        raise RefusedError(
            f"That would pass the limit of {MAX_MEMORIES:,} memories. Nothing was imported."
        )
    pairs = [pair for proposals in found.new.values() for pair in proposals.items()]
    new = 0
    for start in range(0, len(pairs), _BATCH):
        batch = dict(pairs[start : start + _BATCH])
        proposals = [each.replace(place=place or each.place) for each in batch.values()]
        admitted = curator.propose(evidence.look_up(curator, proposals))
        with curator.store.locked():
            ledger.Ledger(curator.home.imported).add(batch)
        new += sum(not each.is_repeat for each in admitted)
        advance(len(batch))
    repeats = f" {len(pairs) - new:,} more said what you have already." if new < len(pairs) else ""
    return f"Imported {count(new)} for review.{repeats}"


def _read(curator: Curator, file: File) -> tuple[str, list[Proposal], list[Path]]:
    for importer in all_importers():
        if importer.recognises(file):
            return importer.title, list(importer.read(file)), list(importer.linked(file))
    if file.path.suffix.lower() not in pending.JSON_SUFFIXES:
        raise InputError("is not Markdown, JSON or a database that memcurator knows")
    return _OTHER, pending.read(file.path.name, file.text.encode()[:LARGEST], curator.now()), []


def _sound(
    curator: Curator, file: File, proposals: Sequence[Proposal], found: Survey
) -> Iterator[Proposal]:
    """One that is too large does not hold up the others of its file."""
    for proposal in proposals:
        try:
            proposal.check()
        except InputError as error:
            start = shorten(curator.mask(proposal.text[:300]), 40)
            found.problems.append((file.path, f'"{start}" was left out: {error}'))
        else:
            yield proposal


def known_roots(curator: Curator) -> list[Path]:
    """The current checkout, and one of each known project."""
    known = curator.store.read().projects.values()
    firsts = (root for project in known for root in recorded_checkouts(project)[:1])
    here = existing_folder(".")
    roots = (checkout_root(here) if here else None, *firsts)
    return [root for root in dict.fromkeys(roots) if root and root != Path.home()]


def _within(path: Path) -> list[Path]:
    """A project's folder stands for its instruction files, and any other for all that it holds."""
    if not path.is_dir():
        return [path]
    signs_of_a_project = (".git", *locations.agent_folders(), *locations.project_files())
    is_project = any((path / name).exists() for name in signs_of_a_project)
    is_memory_folder = path.name == "memories" and (path / "MEMORY.md").exists()  # Maybe in git.
    if is_memory_folder or not is_project:
        return _all_in(path)
    discovered = (sorted(importer.discover([path])) for importer in all_importers())
    return [file for files in discovered for file in files if file.is_relative_to(path)]


def _all_in(folder: Path) -> list[Path]:
    inside = (path for path in sorted(folder.rglob("*")) if path.suffix.lower() in _SUFFIXES)
    return [
        p
        for p in inside
        if not _PASSED_OVER.intersection(p.relative_to(folder).parts) and p.is_file()
    ]
