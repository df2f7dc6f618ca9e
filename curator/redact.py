"""Removes a text from everything under the home, for good."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from curator import settings
from curator.base import files, log
from curator.base.decoding import decode
from curator.base.errors import InputError, RefusedError
from curator.base.home import Home, abbreviate
from curator.base.words import count
from curator.guard import redaction
from curator.guard.redaction import RedactionTarget
from curator.inbox import scanning
from curator.inbox.inbox import Inbox
from curator.instructions import export_roots, exporting
from curator.memory import traversal
from curator.memory.model import Memory, Redaction, Verb
from curator.projects.folders import checkouts_and_worktrees
from curator.projects.project import TEAM_FOLDER, Export, Project
from curator.review import curated_set
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.store import history
from curator.store.history import Change
from curator.store.snapshot import Snapshot

_MAX_SPARED_WORDS = 8


class _Eraser(Protocol):
    def remove_from(self, text: str) -> str: ...

    def remove_from_file(self, content: bytes) -> bytes: ...


@dataclass(frozen=True)
class _RecordedEraser:
    """Finds text by the hashes that earlier redactions left."""

    records: Collection[Redaction]

    def remove_from(self, text: str) -> str:
        return redaction.remove(text, self.records)

    def remove_from_file(self, content: bytes) -> bytes:
        text = content.decode(errors="surrogateescape")
        return self.remove_from(text).encode(errors="surrogateescape")


@dataclass
class _Findings:
    """Where under the home a text is, and what those places become without it."""

    memories: list[Memory] = field(default_factory=list)
    """As they are now."""
    projects: dict[str, Project] = field(default_factory=dict)
    excerpts: dict[Path, bytes] = field(default_factory=dict)
    other_files: dict[Path, bytes] = field(default_factory=dict)
    unchangeable: list[Path] = field(default_factory=list)
    is_in_history: bool = False

    @property
    def is_empty(self) -> bool:
        return not any(vars(self).values())


@dataclass(frozen=True)
class Preview:
    memories: Sequence[Memory]
    changes: Sequence[str]
    """A line for each kind of place that will change."""
    stays: Sequence[str]
    """A line for each file under the home, and for the longer words, that will not."""

    @property
    def question(self) -> str:
        return f"Redact from {count(len(self.memories))}?" if self.memories else "Redact it?"


@dataclass(frozen=True)
class Redacted:
    memories: Sequence[Memory]
    elsewhere: Sequence[str]
    """Files that hold the text, or may, and are not ours to change."""
    spared: Sequence[str]
    """Longer words that have it inside them."""

    @property
    def outcome(self) -> str:
        if not self.memories:
            return "Redacted from memcurator's files."
        return f"Redacted from {count(len(self.memories))}, history and backups."


def holders(snapshot: Snapshot, eraser: _Eraser) -> list[Memory]:
    memories = snapshot.memories.values()
    return [memory for memory in memories if _is_in(traversal.all_text(memory), eraser)]


def preview(curator: Curator, target: RedactionTarget) -> Preview:
    """What `redact` would do. Nothing is changed."""
    snapshot = curator.read()
    findings = _find(curator, snapshot, target)
    changes = list(_describe(findings, snapshot, target))
    stays = [f"{abbreviate(path)}: edit it yourself" for path in findings.unchangeable]
    if spared := _spared_words(curator, snapshot, target):
        stays.append(f"longer words: {', '.join(spared)}")
    return Preview(findings.memories, changes, stays)


def redact(curator: Curator, target: RedactionTarget) -> Redacted:
    Inbox(curator).take_in()  # A dropped file is better cleaned as the memory that it becomes.
    with curator.change() as transaction:
        snapshot = transaction.snapshot()
        findings = _find(curator, snapshot, target)
        spared = _spared_words(curator, snapshot, target)
        if findings.is_empty:
            inside = f" It is only a part of {', '.join(spared)}." if spared else ""
            raise RefusedError(
                f"Nothing under the home holds that text, so nothing was redacted.{inside}"
            )
        cleaned = _erase(curator, transaction, findings, target)
        record = target.record()
        transaction.redactions[record.id] = record
    quoting = (snapshot.memories.get(path.stem) for path in findings.excerpts)
    elsewhere = (
        *map(str, findings.unchangeable),
        *_sources_of([*findings.memories, *filter(None, quoting)]),
        *_watched_holders(curator, target),
        *_copies_in_repositories(curator, findings.memories, target),
    )
    return Redacted(cleaned, list(dict.fromkeys(elsewhere)), spared)


def apply_recorded(curator: Curator, records: Collection[Redaction]) -> None:
    """Erase what another home has redacted. The caller stores the records."""
    known = curator.store.read().redactions
    eraser = _RecordedEraser([record for record in records if record.id not in known])
    if not eraser.records or not curator.home.store.exists():
        return
    Inbox(curator).take_in()
    with curator.change() as transaction:
        findings = _find(curator, transaction.snapshot(), eraser)
        if not findings.is_empty:
            _erase(curator, transaction, findings, eraser)


def _erase(
    curator: Curator, transaction: Transaction, findings: _Findings, eraser: _Eraser
) -> list[Memory]:
    cleaned = [traversal.rewritten(memory, eraser.remove_from) for memory in findings.memories]
    for memory in cleaned:
        transaction.put(memory)
    transaction.projects |= findings.projects
    transaction.log(Verb.REDACTED, curator.via, [Change(id=memory.id) for memory in cleaned])
    past = curator.store.history.newest_first(transaction.base.last_entry)
    lines = [history.encode([entry.rewritten(eraser.remove_from)]) for entry in past]
    lines = [*reversed(lines), history.encode(transaction.entries)]
    transaction.other_files |= findings.excerpts | findings.other_files
    transaction.other_files[curator.home.history] = b"".join(lines)
    for leftover in curator.home.root.rglob(f"*{files.STAGED_SUFFIX}"):  # From a crash.
        with files.writing(leftover):
            leftover.unlink(missing_ok=True)
    return cleaned


def _find(curator: Curator, snapshot: Snapshot, eraser: _Eraser) -> _Findings:
    findings = _Findings(holders(snapshot, eraser))
    for project in snapshot.projects.values():
        cleaned_project = _cleaned_project(project, eraser)
        if cleaned_project != project:
            findings.projects[project.id] = cleaned_project
    excerpts = curator.store.excerpts
    excerpt_files: set[Path] = set()
    for memory_id, excerpt in excerpts.all():
        cleaned = excerpt.rewritten(eraser.remove_from)
        file = excerpts.file(memory_id, cleaned)
        excerpt_files.update(file)
        if cleaned != excerpt:
            findings.excerpts |= file
    undo_files = _clean_file_changes(curator, findings, eraser)
    for path in sorted(set(_other_files(curator)) - excerpt_files - undo_files):
        _clean_file(findings, curator.home, path, eraser)
    if findings.memories:
        findings.is_in_history = True  # At least in the backup.
    else:
        records = (curator.home.history, curator.home.journal, curator.store.backup)
        findings.is_in_history = any(_is_in_file(path, eraser) for path in records)
    return findings


def _clean_file_changes(curator: Curator, findings: _Findings, eraser: _Eraser) -> set[Path]:
    """Clean the lines that are kept for undoing `apply`, and return the files that hold them."""
    kept = curator.store.file_changes
    paths = set()
    for number, changes in kept.all():
        paths.add(kept.path(number))
        cleaned = changes.rewritten(eraser.remove_from)
        if cleaned != changes:
            findings.other_files |= kept.file(number, cleaned)
    return paths


def _cleaned_project(project: Project, eraser: _Eraser) -> Project:
    return project.replace(
        name=eraser.remove_from(project.name),
        paths=tuple(map(eraser.remove_from, project.paths)),
        exports=tuple(e.replace(root=eraser.remove_from(e.root)) for e in project.exports),
        team={name: link for name, link in project.team.items() if not _is_in(name, eraser)},
        former_names=tuple(name for name in project.former_names if not _is_in(name, eraser)),
    )


def _other_files(curator: Curator) -> Iterator[Path]:
    """Every file under the home that may hold text, and is not written from the store anyway."""
    home = curator.home
    from_the_store = {home.store, home.journal, home.history, curator.store.backup}
    for path in home.root.rglob("*"):
        is_rewritten = path in from_the_store or curated_set.is_published_file(home, path)
        is_leftover = path.name.endswith(files.STAGED_SUFFIX)
        if path.is_file() and not (is_rewritten or is_leftover or home.is_derived(path)):
            yield path


def _clean_file(findings: _Findings, home: Home, path: Path, eraser: _Eraser) -> None:
    try:
        content = path.read_bytes()
    except FileNotFoundError:
        return
    except OSError:
        findings.unchangeable.append(path)
        return
    cleaned = eraser.remove_from_file(content)
    is_changeable = not path.is_symlink()
    if cleaned != content and path == home.config:
        is_changeable = is_changeable and _keeps_working(path, content, cleaned)
    if cleaned != content and is_changeable:
        findings.other_files[path] = cleaned
    if (cleaned != content and not is_changeable) or _is_in(path.name, eraser):
        findings.unchangeable.append(path)


def _keeps_working(path: Path, before: bytes, after: bytes) -> bool:
    """Whether only comments and `guard.allow` differ between two versions of the settings."""
    try:
        old, new = (settings.parse(decode(content), path) for content in (before, after))
    except InputError:
        return False
    allowed = {"guard": {"allow"}}
    return old.model_dump(exclude=allowed) == new.model_dump(exclude=allowed)


def _describe(findings: _Findings, snapshot: Snapshot, target: RedactionTarget) -> Iterator[str]:
    tally = Counter(place for memory in findings.memories for place in _fields(memory, target))
    for place, number in tally.items():
        yield place.format(count(number))
    if findings.excerpts:
        yield f"the kept session excerpts of {count(len(findings.excerpts))}"
    for project_id in findings.projects:
        yield f"the name or folders of the project {snapshot.place_name(project_id)}"
    for path in findings.other_files:
        yield abbreviate(path)
    if findings.is_in_history:
        yield "history and backups"
    approved = [memory for memory in findings.memories if memory.confirmed_at]
    if approved:
        yield "the curated set and its search index"
    projects = [snapshot.projects.get(memory.place) for memory in approved]
    if any(project and (project.exports or project.team) for project in projects):
        yield "your exported and shared files, but not git's history of them"


def _fields(memory: Memory, target: RedactionTarget) -> list[str]:
    """The parts of a memory that hold the text, each with a slot for a number of memories."""
    rest = memory.replace(text="", files=(), branch=None, tags=())
    parts = {
        "the text of {}": memory.text,
        "the files of {}, which those paths will then no longer bring": "\0".join(memory.files),
        "the branch name of {}": memory.branch or "",
        "the tags of {}": "\0".join(memory.tags),
        "the quotes and other details of {}": traversal.all_text(rest),
    }
    return [place for place, text in parts.items() if target.is_in(text)]


def _spared_words(curator: Curator, snapshot: Snapshot, target: RedactionTarget) -> list[str]:
    words = set()
    for memory in snapshot.memories.values():
        words |= target.spared_in(traversal.all_text(memory))
    for project in snapshot.projects.values():
        words |= target.spared_in("\0".join((project.name, *project.paths)))
    for _, excerpt in curator.store.excerpts.all():
        words |= target.spared_in("\0".join(passage.text for passage in excerpt.passages))
    listed = sorted(words)
    return listed if len(listed) <= _MAX_SPARED_WORDS else [*listed[:_MAX_SPARED_WORDS], "…"]


def _sources_of(memories: Sequence[Memory]) -> Iterator[str]:
    """The transcripts and the imported files that these memories came from."""
    for memory in memories:
        for source in memory.sources:
            if source.transcript:
                yield source.transcript
        if memory.original:
            yield memory.original.path


def _watched_holders(curator: Curator, target: RedactionTarget) -> Iterator[str]:
    for folder in curator.watched:
        for file in scanning.scan_watched(folder):
            with log.ignoring(InputError, because="a file that cannot be read was not taken in"):
                if target.is_in_file(file.read() or b""):
                    yield str(file.path)


def _copies_in_repositories(
    curator: Curator, memories: Sequence[Memory], target: RedactionTarget
) -> Iterator[str]:
    """What is not ours to change: a teammate's file, and git's copies of what we wrote."""
    ids = {memory.id for memory in memories}
    served_in = {memory.project_id for memory in memories if memory.confirmed_at}
    for project in curator.store.read().projects.values():
        team_files = [name for name, link in project.team.items() if ids.intersection(link.ids)]
        exports: Sequence[Export] = ()
        if project.id in served_in:
            exports = export_roots.current_exports(curator.home, project)
        if not (team_files or exports):
            continue
        for export in exports:
            if not Path(export.root).is_dir():
                yield f"the export {export.target} that was in {export.root}, if that was moved"
        roots = checkouts_and_worktrees(curator.home, project)
        if roots:
            yield f"the git history of {roots[0]}, if it was committed"
        for root in roots:
            paths = [path for export in exports for path in exporting.paths_in(root, export)]
            paths += (root / TEAM_FOLDER / name for name in team_files)
            yield from (str(path) for path in paths if _is_in_file(path, target))


def _is_in(text: str, eraser: _Eraser) -> bool:
    return eraser.remove_from(text) != text


def _is_in_file(path: Path, eraser: _Eraser) -> bool:
    """True too for a file that cannot be read, as it may hold the text."""
    try:
        content = files.read_if_present(path) or b""
    except OSError:
        return True
    return eraser.remove_from_file(content) != content
