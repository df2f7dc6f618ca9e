"""Previews and carries out `memcurator apply`, as one step of history."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

from curator.applying import origins, planning, records
from curator.applying.outcomes import Outcomes
from curator.applying.planning import Draft, Effect
from curator.applying.readers import Readers
from curator.applying.source_file import FileEdit, text_of
from curator.base import files, git, log, user_files
from curator.base.decoding import decode
from curator.base.errors import ChangedError, CuratorError
from curator.base.home import abbreviate
from curator.base.user_files import UserFile
from curator.base.words import all_of, count
from curator.guard import redaction
from curator.memory.model import Memory, Place, Redaction, Scope, Verb
from curator.projects.folders import checkouts_of
from curator.review import undo
from curator.review.curator import Curator
from curator.store import ledger
from curator.store.file_changes import FileChange, FileChanges, Version


class Request(NamedTuple):
    place: Place
    root: Path | None
    """The project's checkout. None for the global memories."""
    splits: bool = False


@dataclass(frozen=True)
class Plan:
    request: Request
    edits: Sequence[FileEdit]
    """New files come first, so that an interruption loses no rule."""
    shown: Sequence[Memory]
    """The memories whose rules change, as they were when this was planned."""
    draft: Draft

    @property
    def warnings(self) -> Sequence[str]:
        return self.draft.warnings

    @property
    def summary(self) -> str:
        """Such as `3 rules removed and 1 reworded`."""
        tally = Counter(self.draft.effects.values())
        first, *others = (effect for effect in Effect if tally[effect])
        parts = [f"{count(tally[first], 'rule')} {first}"]
        parts += (f"{tally[effect]:,} {effect}" for effect in others)
        return all_of(parts)

    def name_of(self, edit: FileEdit) -> str:
        path, root = edit.file.path, self.request.root
        if root and path.is_relative_to(root):
            return path.relative_to(root).as_posix()
        return abbreviate(path)


def plan(curator: Curator, request: Request) -> Plan:
    snapshot = curator.read()
    by_file = origins.memories_by_file(snapshot, request.place, request.root)
    edited_ids = undo.reworded_ids(curator) if by_file else set()
    outcomes = Outcomes(snapshot, request.place, edited_ids, curator.now())
    readers = Readers(request.root) if request.splits and request.root else None
    draft = planning.draft(by_file, outcomes, readers)
    edits = list(_edits(draft, snapshot.redactions.values()))
    shown = [snapshot.memories[key] for key in draft.effects] if edits else []
    return Plan(request, edits, shown, draft)


def request_for(curator: Curator, place: Place) -> Request | None:
    """None for memories that have no project yet, or a project whose checkout is not found."""
    if place == Scope.GLOBAL:
        return Request(place, root=None)
    project = curator.store.read().projects.get(place)
    roots = checkouts_of(curator.home, project) if project else []
    return Request(place, roots[0]) if roots else None


def plans_for(curator: Curator, memories: Iterable[Memory]) -> Iterator[Plan]:
    """A plan for each place in which the files of some of these memories would change."""
    imported = {memory.id: memory for memory in memories if memory.original}
    for place in dict.fromkeys(memory.place for memory in imported.values()):
        if request := request_for(curator, place):
            planned = plan(curator, request)
            if any(memory.id in imported for memory in planned.shown):
                yield planned


def run(curator: Curator, shown: Plan) -> None:
    """Make the changes that were shown: all of them, or none if anything has changed since."""
    import_keys = records.import_keys(curator, shown.edits)
    changes = FileChanges(files=tuple(FileChange.of(e.file, e.content) for e in shown.edits))
    with curator.store.locked():
        _check_unchanged(curator, shown)
        try:
            number = _commit(curator, shown, changes)
        except BaseException:
            with log.ignoring(CuratorError, because="the first failure is the one to report"):
                changes.reversed().write()
            raise
        curator.publish_deferred()
        _include_exports(curator, number, shown.edits, changes)
        ledger.Ledger(curator.home.imported).add(import_keys)


def folder_for_secrets(curator: Curator, shown: Plan) -> Path | None:
    """Where the lines for undo are kept if they hold a secret, which the home never does.

    That is inside the repository's `.git`, which is never committed, or else beside the file.
    """
    for edit in shown.edits:
        change = FileChange.of(edit.file, edit.content)
        versions = ((edit.file.content, change.before), (edit.content, change.after))
        if any(_keeps_a_secret(curator, content, version) for content, version in versions):
            folder = next(filter(Path.exists, edit.file.path.parents))  # The file may be new.
            git_folder = git.git_or_none(folder, "rev-parse", "--absolute-git-dir", no=(git.FATAL,))
            return Path(git_folder.strip()) if git_folder else folder
    return None


def _keeps_a_secret(curator: Curator, content: bytes | None, version: Version) -> bool:
    """The whole file is searched, as it may take the lines around a secret to recognise it."""
    secrets = curator.guard.secrets_in(decode(content or b""))
    lines = [line for secret in secrets for line in secret.splitlines() if line.strip()]
    return any(line in passage.text for passage in version.passages for line in lines)


def _edits(draft: Draft, redactions: Collection[Redaction]) -> Iterator[FileEdit]:
    """Also notes in the draft which memories turn out to be redacted from their files."""
    redact = partial(redaction.remove, redactions=redactions)
    for file in draft.rule_files:
        text = redact(text_of(file.lines))
        yield FileEdit(UserFile(file.path, None), text.encode(), file.lines)
    for path, source in draft.sources.items():
        content = source.content()
        if path in draft.to_redact and source.content(redact) != content:
            content = source.content(redact)
            draft.effects = dict.fromkeys(draft.to_redact[path], Effect.REDACTED) | draft.effects
        if content != source.file.content:
            yield FileEdit(source.file, content, source.result())


def _check_unchanged(curator: Curator, shown: Plan) -> None:
    memories = curator.store.read().memories
    for memory in shown.shown:
        if memory.id not in memories or memories[memory.id].substance != memory.substance:
            raise ChangedError(f"{memory.id} was changed meanwhile, so nothing was applied.")
    for edit in shown.edits:
        if user_files.read(edit.file.path) != edit.file:
            name = shown.name_of(edit)
            raise ChangedError(f"{name} has changed since it was shown, so nothing was applied.")


def _commit(curator: Curator, shown: Plan, changes: FileChanges) -> int:
    """The files are written first, so that exports are brought in line with what they now say."""
    with curator.change() as transaction:
        revised = records.revised(transaction, shown.draft, shown.edits)
        entry = transaction.record(Verb.APPLIED, curator.via, revised)
        outside = folder_for_secrets(curator, shown)
        curator.store.file_changes.choose_place(entry.number, outside)
        _keep(curator, entry.number, changes)
        changes.write()
    return entry.number


def _include_exports(
    curator: Curator, number: int, edits: Sequence[FileEdit], changes: FileChanges
) -> None:
    """An export in one of the files may have followed, and undo must expect that."""
    final = []
    for edit, change in zip(edits, changes.files, strict=True):
        content = user_files.read(edit.file.path).content
        final.append(change if content == edit.content else FileChange.of(edit.file, content))
    if tuple(final) != changes.files:
        _keep(curator, number, FileChanges(files=tuple(final)))


def _keep(curator: Curator, number: int, changes: FileChanges) -> None:
    redactions = curator.store.read().redactions.values()
    kept = changes.rewritten(partial(redaction.remove, redactions=redactions))
    files.replace(curator.store.file_changes.file(number, kept))
