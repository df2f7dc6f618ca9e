"""Removes a text from everything under the home, for good."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from curator import settings
from curator.base import files
from curator.base.decoding import encoding_of
from curator.base.errors import InputError, RefusedError
from curator.guard.redaction import RedactionTarget
from curator.inbox import scanning
from curator.inbox.inbox import Inbox
from curator.instructions import export_roots
from curator.memory import traversal
from curator.memory.model import Memory, Verb
from curator.projects.folders import checkouts_and_worktrees
from curator.projects.project import TEAM_FOLDER
from curator.review.curator import Curator, Snapshot
from curator.review.transaction import Transaction
from curator.store import history
from curator.store.history import Change

_MOST_NAMED = 8


@dataclass(frozen=True)
class Redacted:
    memories: Sequence[Memory]
    elsewhere: Sequence[str]
    """Files that hold the text, or may, and are not ours to change."""
    spared: Sequence[str]
    """Longer words that have it inside them."""


def holders(snapshot: Snapshot, target: RedactionTarget) -> list[Memory]:
    return [m for m in snapshot.memories.values() if target.is_in(traversal.all_text(m))]


def redact(curator: Curator, target: RedactionTarget) -> Redacted:
    rewrite = target.remove_from
    Inbox(curator).take_in()  # A file is better cleaned as the memory that it becomes.
    with curator.change() as transaction:
        held = holders(transaction.snapshot(), target)
        spared = _spared(curator, transaction.snapshot(), target)
        past = list(curator.store.history.newest_first(transaction.base.last_entry))[::-1]
        cleaned_past = [entry.rewritten(rewrite) for entry in past]
        _clean_projects(transaction, target)
        quoting = _clean_excerpts(curator, transaction, target)
        stubborn = _clean_other_files(curator, transaction, target)
        if not (held or stubborn or transaction.other_files or _is_in_the_record(curator, target)):
            inside = f" It is only a part of {', '.join(spared)}." if spared else ""
            raise RefusedError(
                f"Nothing under the home holds that text, so nothing was redacted.{inside}"
            )
        cleaned = [traversal.rewritten(memory, rewrite) for memory in held]
        transaction.memories.update((memory.id, memory) for memory in cleaned)
        record = target.record()
        transaction.redactions[record.id] = record
        transaction.log(Verb.REDACTED, curator.via, [Change(id=memory.id) for memory in cleaned])
        transaction.other_files[curator.home.history] = history.encode(
            [*cleaned_past, *transaction.entries]
        )
    transcripts = (s.transcript for m in (*held, *quoting) for s in (m.source, *m.other_sources))
    originals = (memory.original.path for memory in held if memory.original)
    elsewhere = (
        *stubborn,
        *filter(None, transcripts),
        *originals,
        *_watched_holders(curator, target),
        *_written_out(curator, held, target),
    )
    return Redacted(cleaned, list(dict.fromkeys(map(str, elsewhere))), spared)


def _spared(curator: Curator, snapshot: Snapshot, target: RedactionTarget) -> list[str]:
    texts = (
        *map(traversal.all_text, snapshot.memories.values()),
        *(text for p in snapshot.projects.values() for text in (p.name, *p.paths)),
        *(p.text for _, excerpt in curator.store.excerpts.all() for p in excerpt.passages),
    )
    words = sorted({word for text in texts for word in target.spared_in(text)})
    return words if len(words) <= _MOST_NAMED else [*words[:_MOST_NAMED], "…"]


def _is_in_the_record(curator: Curator, target: RedactionTarget) -> bool:
    for path in (curator.store.backup, curator.home.history):
        with files.writing(path):
            content = files.read_if_present(path) or b""
        if target.is_in_file(content):
            return True
    return False


def _clean_excerpts(
    curator: Curator, transaction: Transaction, target: RedactionTarget
) -> list[Memory]:
    """Stage clean excerpts, and return the memories that they belong to."""
    excerpts, owners = curator.store.excerpts, []
    for memory_id, excerpt in excerpts.all():
        if (cleaned := excerpt.rewritten(target.remove_from)) != excerpt:
            transaction.other_files |= excerpts.file(memory_id, cleaned)
            owners.append(transaction.memories.get(memory_id))
    return list(filter(None, owners))


def _clean_projects(transaction: Transaction, target: RedactionTarget) -> None:
    for project in list(transaction.projects.values()):
        transaction.projects[project.id] = project.replace(
            name=target.remove_from(project.name),
            paths=tuple(map(target.remove_from, project.paths)),
            exports=tuple(e.replace(root=target.remove_from(e.root)) for e in project.exports),
            team={name: link for name, link in project.team.items() if not target.is_in(name)},
            former_names=tuple(name for name in project.former_names if not target.is_in(name)),
        )


def _clean_other_files(
    curator: Curator, transaction: Transaction, target: RedactionTarget
) -> list[Path]:
    """Stage clean copies of waiting files, old backups and strays. Returns those that resist."""
    stubborn = []
    for path in {*_other_files(curator), *transaction.other_files}:
        if path.parent == curator.home.excerpts and curator.store.excerpts.of(path.stem):
            continue
        try:
            content = transaction.other_files.get(path) or path.read_bytes()
            cleaned = target.remove_from_file(content)
            if cleaned != content and path == curator.home.config:
                settings.parse(cleaned.decode(encoding_of(cleaned)), path)
        except FileNotFoundError:
            continue
        except (OSError, InputError):
            stubborn.append(path)
            continue
        if (cleaned != content and path.is_symlink()) or target.is_in(path.name):
            stubborn.append(path)
        if cleaned != content and not path.is_symlink():
            transaction.other_files[path] = cleaned
    return sorted(stubborn)


def _other_files(curator: Curator) -> Iterator[Path]:
    """Every file under the home that is not rewritten from the store anyway."""
    home = curator.home
    rewritten = {
        home.store,
        home.history,
        home.watched,
        home.imported,
        home.captured,
        home.usage,
        curator.store.backup,
    }
    for path in home.root.rglob("*"):
        if path.name.endswith(files.STAGED_SUFFIX):  # Left by a crash.
            with files.writing(path):
                path.unlink(missing_ok=True)
        elif path.is_file() and path not in rewritten and not curator.is_derived(path):
            yield path


def _watched_holders(curator: Curator, target: RedactionTarget) -> Iterator[Path]:
    for watched in curator.watched:
        for dropped in scanning.scan_watched(watched):
            with suppress(InputError):
                if target.is_in_file(dropped.read() or b""):
                    yield dropped.path


def _written_out(
    curator: Curator, held: Sequence[Memory], target: RedactionTarget
) -> Iterator[str]:
    """Not ours to change: a teammate's file, and the copies that git has made of what we wrote."""
    ids = {memory.id for memory in held}
    for project in curator.store.read().projects.values():
        names = [name for name, link in project.team.items() if ids.intersection(link.ids)]
        was_served = any(m.project_id == project.id and m.confirmed_at for m in held)
        exports = export_roots.current_exports(curator, project) if was_served else ()
        for export in exports:
            if not Path(export.root).is_dir():
                yield f"the export {export.target} that was in {export.root}, if that was moved"
        folders = checkouts_and_worktrees(curator.home, project) if names or exports else []
        yield from (f"the git history of {root}, if it was committed" for root in folders[:1])
        for root in folders:
            exported = (file.path for each in exports for file in export_roots.files_in(root, each))
            for path in (*exported, *(root / TEAM_FOLDER / name for name in names)):
                with suppress(OSError):
                    if target.is_in_file(path.read_bytes()):
                        yield str(path)
