"""Everything that the user has decided, as one JSON document, and its restoring."""

from functools import partial
from pathlib import Path
from typing import Any

import orjson
from pydantic import ValidationError

from curator.base import user_files
from curator.base.decoding import decode
from curator.base.errors import InputError, RefusedError
from curator.base.words import count
from curator.guard import redaction
from curator.memory import lifecycle, traversal
from curator.memory.base import Id, Model
from curator.memory.excerpt import Excerpt
from curator.memory.model import MAX_MEMORIES, Flag, Memory, Redaction, Scope, Status, Verb
from curator.projects import registration
from curator.projects.project import Project
from curator.review import ingest
from curator.review.curator import Curator
from curator.review.transaction import Transaction
from curator.store import migrations
from curator.store.history import Change, Entry

_MARK = "memcurator_backup"
_LARGEST = 1024**3


class Backup(Model):
    memcurator_backup: int
    """The version of the store's format."""
    projects: list[Project] = []
    memories: list[Memory] = []
    redactions: list[Redaction] = []
    excerpts: dict[Id, Excerpt] = {}
    history: list[Entry] = []

    @property
    def summary(self) -> str:
        approved = sum(memory.status is Status.APPROVED for memory in self.memories)
        return f"{count(len(self.memories))}, {approved:,} of them approved"


def make(curator: Curator) -> dict[str, Any]:
    snapshot = curator.read()
    backup = Backup(
        memcurator_backup=migrations.current_version(),
        projects=list(snapshot.projects.values()),
        memories=list(snapshot.memories.values()),
        redactions=list(snapshot.redactions.values()),
        excerpts={key: e for key, e in curator.store.excerpts.all() if key in snapshot.memories},
        history=list(curator.store.history.newest_first(snapshot.last_entry))[::-1],
    )
    return backup.model_dump(mode="json")


def read(path: Path) -> Backup | None:
    """None if the file is something else."""
    if not path.is_file():
        return None
    content = user_files.read(path, _LARGEST).content or b""
    if (
        f'"{_MARK}"'.encode() not in content.replace(b"\0", b"")
        or content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1] != b"{"
    ):
        return None
    try:
        document = orjson.loads(decode(content))
        if (
            isinstance(version := document.get(_MARK), int)
            and version > migrations.current_version()
        ):
            raise InputError("was made by a newer memcurator")
        return Backup.model_validate(document)
    except orjson.JSONDecodeError as error:
        raise InputError(f"{path}: line {error.lineno} is not valid JSON ({error.msg}).") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{path}: {'.'.join(map(str, first['loc']))}: {first['msg']}.") from None
    except InputError as error:
        raise InputError(f"{path} {error}.") from None


def restore(curator: Curator, backup: Backup) -> str:
    """Add what this home lacks, with its verdicts. What it has stays as it is."""
    with curator.change() as transaction:
        own = dict(transaction.redactions)
        transaction.redactions |= {each.id: each for each in backup.redactions}
        mask = partial(curator.guard.mask, redactions=transaction.redactions.values())
        for project in backup.projects:
            if (
                registration.current_id(transaction.projects, project.id)
                not in transaction.projects
            ):
                transaction.projects[project.id] = _without_exports_or_sharing(
                    project, transaction
                ).replace(name=mask(project.name))
        present = transaction.snapshot()
        restored = []
        for memory in (m for m in backup.memories if m.id not in transaction.memories):
            screened = _screened(transaction, memory)
            if not ingest.find_same(present, screened.place, screened.text):
                restored.append(screened)
        if len(transaction.memories) + len(restored) > MAX_MEMORIES:
            raise RefusedError(f"That would pass the limit of {MAX_MEMORIES:,} memories.")
        if not (transaction.memories or transaction.base.last_entry or own):
            transaction.entries += _history(backup, mask)
        for memory in restored:
            transaction.memories[memory.id] = memory
            if excerpt := backup.excerpts.get(memory.id):
                transaction.put_excerpt(memory.id, excerpt.rewritten(mask))
        if restored:
            transaction.log(
                Verb.IMPORTED, curator.via, [Change(id=memory.id) for memory in restored]
            )
    skipped = len(backup.memories) - len(restored)
    return f"Restored {count(len(restored))}." + (
        f" {skipped:,} were here already." if skipped else ""
    )


def _screened(transaction: Transaction, memory: Memory) -> Memory:
    screened = transaction.screened(memory)
    place = registration.current_id(transaction.projects, memory.place)
    screened = screened.placed(
        place if not memory.project_id or place in transaction.projects else Scope.UNASSIGNED
    )
    is_newly_flagged = Flag.OVERRIDE in screened.flags and Flag.OVERRIDE not in memory.flags
    if is_newly_flagged or screened.scope is not memory.scope:
        return lifecycle.unapproved(screened, transaction.now)
    return screened


def _without_exports_or_sharing(project: Project, transaction: Transaction) -> Project:
    """Nobody has asked this home to write in a repository."""
    paths = tuple(
        p for p in project.paths if redaction.remove(p, transaction.redactions.values()) == p
    )
    team = {name: link.replace(is_kept=False) for name, link in project.team.items()}
    return project.replace(paths=paths, exports=(), team=team)


def _history(backup: Backup, mask: traversal.TextRewriter) -> list[Entry]:
    is_whole = [entry.number for entry in backup.history] == list(range(1, len(backup.history) + 1))
    return [entry.rewritten(mask) for entry in backup.history] if is_whole else []
