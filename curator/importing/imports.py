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
from curator.formats.importer import MAX_FILE_BYTES, File, Importer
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

_OTHER_FILES_TITLE = "Other files"
_BATCH_PROPOSALS = 500
_IMPORTABLE_SUFFIXES = (".md", ".mdc", ".db", ".sqlite", ".patch")
_SKIPPED_FOLDERS = {".git", "node_modules", ".venv", TEAM_FOLDER}


@dataclass
class Survey:
    """What an import would bring."""

    new: dict[str, dict[str, Proposal]] = field(default_factory=dict)
    """By the importer's title, and then by the key under which the ledger records each."""
    unchanged: int = 0
    problems: list[tuple[Path, str]] = field(default_factory=list)

    @property
    def total(self) -> int:
        return sum(map(len, self.new.values()))

    def counts(self) -> list[str]:
        lines = []
        for title, proposals in self.new.items():
            files = {proposal.source.origin for proposal in proposals.values()}
            lines.append(f"{title}: {count(len(proposals))} in {count(len(files), 'file')}")
        return lines


def all_importers() -> list[Importer]:
    """The first of these that recognises a file reads it."""
    built_in = filter(None, (agent.memory_importer() for agent in registry.all_agents()))
    importers = [*built_in, ClaudeMem(), CliGate(), ProgressFile(), InstructionFiles()]
    return sorted(importers, key=lambda importer: importer.recognises_broadly)


def importer_of(file: File) -> Importer | None:
    return next((importer for importer in all_importers() if importer.recognises(file)), None)


def survey(curator: Curator, paths: Sequence[Path] = (), only: Collection[str] = ()) -> Survey:
    """Find what is new at the paths, or else in the agents' folders and all known checkouts."""
    found = Survey()
    roots = known_roots(curator)
    chosen = [importer for importer in all_importers() if not only or importer.name in only]
    if paths:
        start = [each for path in paths for each in _files_at(path.absolute())]
    else:
        start = [path for importer in chosen for path in sorted(importer.discover(roots))]
    queue = deque(File(path, roots) for path in start)
    seen = set()
    curated_folder = curator.home.curated.resolve()
    imported = ledger.Ledger(curator.home.imported).taken()
    while queue:
        file = queue.popleft()
        real = file.path.resolve()
        if real in seen or real.is_relative_to(curated_folder):
            continue
        seen.add(real)
        try:
            title, proposals, linked = _read(curator, file)
        except InputError as error:
            found.problems.append((file.path, curator.mask(str(error))))
            continue
        loader = next((p.original.loaded_by for p in proposals if p.original), file.loaded_by)
        queue += (File(path, roots, loader) for path in linked)
        for proposal in _valid_proposals(curator, file, proposals, found):
            key = ledger.import_key(real, proposal)
            if key in imported:
                found.unchanged += 1
            else:
                found.new.setdefault(title, {})[key] = proposal
    return found


def propose(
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
    for start in range(0, len(pairs), _BATCH_PROPOSALS):
        batch = dict(pairs[start : start + _BATCH_PROPOSALS])
        proposals = [each.replace(place=place or each.place) for each in batch.values()]
        admitted = curator.propose(evidence.look_up(curator, proposals))
        with curator.store.locked():
            ledger.Ledger(curator.home.imported).add(batch)
        new += sum(not each.is_repeat for each in admitted)
        advance(len(batch))
    repeats = f" {len(pairs) - new:,} more said what you have already." if new < len(pairs) else ""
    return f"Imported {count(new)} for review.{repeats}"


def _read(curator: Curator, file: File) -> tuple[str, list[Proposal], list[Path]]:
    """The title of the file's importer, the file's proposals, and the files that it links to."""
    if importer := importer_of(file):
        return importer.title, list(importer.read(file)), list(importer.linked(file))
    if file.path.suffix.lower() not in pending.JSON_SUFFIXES:
        raise InputError("is not Markdown, JSON or a database that memcurator knows")
    content = file.text.encode()[:MAX_FILE_BYTES]
    return _OTHER_FILES_TITLE, pending.read(file.path.name, content, curator.now()), []


def _valid_proposals(
    curator: Curator, file: File, proposals: Sequence[Proposal], found: Survey
) -> Iterator[Proposal]:
    """An invalid proposal is noted in `found.problems`, and does not hold up the others."""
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
    here = existing_folder(".")
    roots = [checkout_root(here)] if here else []
    for project in curator.store.read().projects.values():
        roots += recorded_checkouts(project)[:1]
    return [root for root in dict.fromkeys(roots) if root != Path.home()]


def _files_at(path: Path) -> list[Path]:
    """The file itself, a project's instruction files, or all importable files of another folder."""
    if not path.is_dir():
        return [path]
    signs_of_a_project = (".git", *locations.agent_folders(), *locations.project_files())
    is_project = any((path / name).exists() for name in signs_of_a_project)
    # An agent may keep its memory folder in git, which does not make that a project.
    is_memory_folder = path.name == "memories" and (path / "MEMORY.md").exists()
    if is_memory_folder or not is_project:
        return _importable_files_in(path)
    discovered = (sorted(importer.discover([path])) for importer in all_importers())
    return [file for files in discovered for file in files if file.is_relative_to(path)]


def _importable_files_in(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _IMPORTABLE_SUFFIXES
        and _SKIPPED_FOLDERS.isdisjoint(path.relative_to(folder).parts)
        and path.is_file()
    ]
