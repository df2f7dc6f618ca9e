"""Finds the memories that other tools keep, and proposes those that are new."""

from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from curator.agents import registry
from curator.base.errors import InputError, RefusedError
from curator.base.files import checkout_root
from curator.base.words import count, shorten
from curator.checks import checking
from curator.formats import pending
from curator.formats.importer import MAX_FILE_BYTES, FileToImport, Importer, PassedOver
from curator.importing import reimport
from curator.importing.claude_mem import ClaudeMem
from curator.importing.cligate import CliGate
from curator.importing.matching import Reading
from curator.instructions import locations
from curator.instructions.importers import InstructionFiles
from curator.instructions.progress import ProgressFile
from curator.memory.model import MAX_MEMORIES, Memory, Place
from curator.memory.proposal import Proposal
from curator.memory.text import repeat_key
from curator.projects.checkout import existing_folder
from curator.projects.folders import recorded_checkouts
from curator.projects.project import TEAM_FOLDER
from curator.review import evidence
from curator.review.curator import Curator
from curator.store import ledger
from curator.store.snapshot import Snapshot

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
    passed_over: list[PassedOver] = field(default_factory=list)
    updates: reimport.Updates = field(default_factory=reimport.Updates)

    @cached_property
    def total(self) -> int:
        """How many memories that is. A rule that several files have counts once."""
        proposals = (proposal for each in self.new.values() for proposal in each.values())
        return len(set(map(_identity, proposals))) + len(self.updates.retirements)

    def counts(self) -> list[str]:
        lines = []
        for title, proposals in self.new.items():
            files = {proposal.source.origin for proposal in proposals.values()}
            different = len(set(map(_identity, proposals.values())))
            line = f"{title}: {count(different)} in {count(len(files), 'file')}"
            if edited := sum(bool(each.replaces and each.original) for each in proposals.values()):
                line += f", {edited:,} in place of an earlier wording"
            if repeats := len(proposals) - different:
                line += f", not counting {count(repeats, 'repeat')}"
            lines.append(line)
        if retirements := self.updates.retirements:
            lines.append(f"Deleted from their files: {count(len(retirements))} to retire")
        return lines


def _identity(proposal: Proposal) -> Hashable:
    """Proposals that agree in this become one memory."""
    return proposal.place, proposal.cwd, proposal.project, repeat_key(proposal.text)


def all_importers() -> list[Importer]:
    """The first of these that recognises a file reads it."""
    built_in = filter(None, (agent.memory_importer() for agent in registry.all_agents()))
    importers = [*built_in, ClaudeMem(), CliGate(), ProgressFile(), InstructionFiles()]
    return sorted(importers, key=lambda importer: importer.recognises_broadly)


def importer_of(file: FileToImport) -> Importer | None:
    return next((importer for importer in all_importers() if importer.recognises(file)), None)


def survey(curator: Curator, paths: Sequence[Path] = (), only: Collection[str] = ()) -> Survey:
    """Find what is new at the paths, or else in the agents' folders and all known checkouts."""
    found = Survey()
    roots = known_roots(curator)
    stored = curator.store.read()
    chosen = [importer for importer in all_importers() if not only or importer.name in only]
    named = [path.absolute() for path in paths]
    deleted = reimport.deleted_files(stored)
    if named:
        start = [each for path in named for each in _files_at(path)]
        searched = [path for path in named if _is_project(path)]
        deleted = [path for path in deleted if any(map(path.is_relative_to, named))]
    else:
        start = [path for importer in chosen for path in sorted(importer.discover(roots))]
        searched = roots
    found.passed_over += (each for importer in chosen for each in importer.passed_over(searched))
    readings = list(_read_all(curator, [FileToImport(path, roots) for path in start], found))

    followed = [reading for _, reading in readings if reading.file.is_markdown]
    if not only:
        followed += (Reading(FileToImport(path, roots, content=b"")) for path in deleted)
    found.updates = reimport.compare(stored, followed)
    for title, reading in readings:
        for item in reading.items:
            if item.is_known:
                found.unchanged += 1
            else:
                found.new.setdefault(title, {})[item.key] = item.proposal
    found.passed_over = _worth_naming(found.passed_over, stored, [each for _, each in readings])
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
    new: list[Memory] = []
    seen: set[Hashable] = set()
    for start in range(0, len(pairs), _BATCH_PROPOSALS):
        batch = dict(pairs[start : start + _BATCH_PROPOSALS])
        proposals = [each.replace(place=place or each.place) for each in batch.values()]
        admitted = curator.propose(evidence.look_up(curator, proposals))
        with curator.store.locked():
            ledger.Ledger(curator.home.imported).add(batch)
        new += (each.memory for each in admitted if not each.is_repeat)
        unseen = set(map(_identity, batch.values())) - seen
        seen |= unseen
        advance(len(unseen))
    sentences = [f"Imported {count(len(new))} for review."] if pairs else []
    if untrue := checking.check_proposals(curator, new):
        sentences.append(f"The repository speaks against {len(untrue):,} of them.")
    if repeats := len(seen) - len(new):
        sentences.append(f"{repeats:,} more said what you have already.")
    if retirements := found.updates.retirements:
        curator.propose(retirements)
        advance(len(retirements))
        sentences.append(f"Proposed to retire {count(len(retirements))}.")
    sentences += catch_up(curator, found)
    return " ".join(sentences) or "There is nothing new to import."


def catch_up(curator: Curator, found: Survey) -> list[str]:
    """Store what has changed for earlier imports. Returns a sentence for each kind of change."""
    updates = found.updates
    if updates:
        with curator.change() as transaction:
            reimport.record(transaction, updates)
    sentences = []
    if updates.withdrawn:
        outdated = count(len(updates.withdrawn), "proposal")
        sentences.append(f"Withdrew {outdated} that the files no longer bear out.")
    if updates.reworded:
        inverted = count(len(updates.reworded), "proposal")
        sentences.append(f"Put back the prohibition that {inverted} had lost.")
    return sentences


def _read_all(
    curator: Curator, files: Sequence[FileToImport], found: Survey
) -> Iterator[tuple[str, Reading]]:
    """Each file and what it imports, once, with the title of its importer."""
    shared, private = deque(files), deque[FileToImport]()
    seen = set()
    curated_folder = curator.home.curated.resolve()
    imported = ledger.Ledger(curator.home.imported).taken()
    while shared or private:
        # A file is private only if nothing that the team sees imports it.
        file = (shared or private).popleft()
        real = file.path.resolve()
        if real in seen or real.is_relative_to(curated_folder):
            continue
        seen.add(real)
        try:
            importer = importer_of(file)
            proposals = list(importer.read(file)) if importer else _read_json(curator, file)
            linked = list(importer.linked(file)) if importer else []
        except InputError as error:
            found.problems.append((file.path, curator.mask(str(error))))
            continue
        for each in linked:
            queue = private if each.link and each.link.is_private else shared
            queue.append(each)
        found.passed_over += file.passed_over
        valid = _valid_proposals(curator, file, proposals, found)
        items = [reimport.item(real, proposal, imported) for proposal in valid]
        if importer:
            yield importer.title, Reading(file, items, importer.is_topic(file))
        else:
            yield _OTHER_FILES_TITLE, Reading(file, items)


def _read_json(curator: Curator, file: FileToImport) -> list[Proposal]:
    if file.path.suffix.lower() not in pending.JSON_SUFFIXES:
        raise InputError("is not Markdown, JSON or a database that memcurator knows")
    content = file.text.encode()[:MAX_FILE_BYTES]
    return pending.read(file.path.name, content, curator.now())


def _worth_naming(
    passed_over: Sequence[PassedOver], stored: Snapshot, readings: Sequence[Reading]
) -> list[PassedOver]:
    """Each file once, and none that was imported after all, now or earlier."""
    with_news = {each.file.path for each in readings if not all(i.is_known for i in each.items)}
    originals = {memory.original.path for memory in stored.memories.values() if memory.original}
    taken = {*map(Path, originals), *(each.file.path for each in readings if each.items)}

    def is_worth_naming(file: PassedOver) -> bool:
        return file.path in with_news if file.is_partly else file.path not in taken

    by_path = {each.path: each for each in passed_over}
    return list(filter(is_worth_naming, by_path.values()))


def _valid_proposals(
    curator: Curator, file: FileToImport, proposals: Sequence[Proposal], found: Survey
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
    if not _is_project(path):
        return _importable_files_in(path)
    discovered = (sorted(importer.discover([path])) for importer in all_importers())
    return [file for files in discovered for file in files if file.is_relative_to(path)]


def _is_project(path: Path) -> bool:
    # An agent may keep its memory folder in git, which does not make that a project.
    if path.name == "memories" and (path / "MEMORY.md").exists():
        return False
    signs = (".git", *locations.agent_folders(), *locations.project_files())
    return any((path / name).exists() for name in signs)


def _importable_files_in(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.suffix.lower() in _IMPORTABLE_SUFFIXES
        and _SKIPPED_FOLDERS.isdisjoint(path.relative_to(folder).parts)
        and path.is_file()
    ]
