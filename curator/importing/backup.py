"""Makes and restores backups: everything that the user has decided, as one JSON document."""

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

_VERSION_FIELD = "memcurator_backup"
_MAX_BACKUP_BYTES = 1024**3
_BYTE_ORDER_MARKS_AND_BLANKS = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"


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
    excerpts = curator.store.excerpts.all()
    backup = Backup(
        memcurator_backup=migrations.current_version(),
        projects=list(snapshot.projects.values()),
        memories=list(snapshot.memories.values()),
        redactions=list(snapshot.redactions.values()),
        excerpts={key: excerpt for key, excerpt in excerpts if key in snapshot.memories},
        history=list(curator.store.history.newest_first(snapshot.last_entry))[::-1],
    )
    return backup.model_dump(mode="json")


def read(path: Path) -> Backup | None:
    """None if the file is something else."""
    if not path.is_file():
        return None
    content = user_files.read(path, _MAX_BACKUP_BYTES).content or b""
    if not _looks_like_backup(content):
        return None
    try:
        document = orjson.loads(decode(content))
        version = document.get(_VERSION_FIELD)
        if isinstance(version, int) and version > migrations.current_version():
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
        is_new_home = not (
            transaction.memories or transaction.base.last_entry or transaction.redactions
        )
        transaction.redactions |= {each.id: each for each in backup.redactions}
        mask = partial(curator.guard.mask, redactions=transaction.redactions.values())
        for project in backup.projects:
            current_id = registration.current_id(transaction.projects, project.id)
            if current_id not in transaction.projects:
                added = _without_exports_or_sharing(project, transaction)
                transaction.projects[project.id] = added.replace(name=mask(project.name))
        restored = _missing_memories(transaction, backup)
        if len(transaction.memories) + len(restored) > MAX_MEMORIES:
            raise RefusedError(f"That would pass the limit of {MAX_MEMORIES:,} memories.")
        if is_new_home:
            transaction.entries += _history(backup, mask)
        for memory in restored:
            transaction.put(memory)
            if excerpt := backup.excerpts.get(memory.id):
                transaction.put_excerpt(memory.id, excerpt.rewritten(mask))
        if restored:
            changes = [Change(id=memory.id) for memory in restored]
            transaction.log(Verb.IMPORTED, curator.via, changes)
    message = f"Restored {count(len(restored))}."
    if skipped := len(backup.memories) - len(restored):
        message += f" {skipped:,} were here already."
    return message


def _looks_like_backup(content: bytes) -> bool:
    """A quick test before decoding. Dropping the zero bytes makes it work for UTF-16 too."""
    is_object = content.lstrip(_BYTE_ORDER_MARKS_AND_BLANKS).startswith(b"{")
    return is_object and f'"{_VERSION_FIELD}"'.encode() in content.replace(b"\0", b"")


def _missing_memories(transaction: Transaction, backup: Backup) -> list[Memory]:
    """The backup's memories that this home has neither by id nor by text."""
    present = transaction.snapshot()
    unknown = [memory for memory in backup.memories if memory.id not in transaction.memories]
    screened = [_screened(transaction, memory) for memory in unknown]
    return [m for m in screened if not ingest.find_same(present, m.place, m.text)]


def _screened(transaction: Transaction, memory: Memory) -> Memory:
    """The memory after the guard. It needs review again if it gains a flag or loses its project."""
    screened = transaction.screened(memory)
    place = registration.current_id(transaction.projects, memory.place)
    if memory.project_id and place not in transaction.projects:
        place = Scope.UNASSIGNED
    screened = screened.placed(place)
    is_newly_flagged = Flag.OVERRIDE in screened.flags and Flag.OVERRIDE not in memory.flags
    if is_newly_flagged or screened.scope is not memory.scope:
        return lifecycle.unapproved(screened, transaction.now)
    return screened


def _without_exports_or_sharing(project: Project, transaction: Transaction) -> Project:
    """Nobody has asked this home to write in a repository."""
    redactions = transaction.redactions.values()
    paths = tuple(path for path in project.paths if redaction.remove(path, redactions) == path)
    team = {name: link.replace(is_kept=False) for name, link in project.team.items()}
    return project.replace(paths=paths, exports=(), team=team)


def _history(backup: Backup, mask: traversal.TextRewriter) -> list[Entry]:
    """The backup's history, masked. One with gaps in its numbers is left out."""
    numbers = [entry.number for entry in backup.history]
    if numbers != list(range(1, len(numbers) + 1)):
        return []
    return [entry.rewritten(mask) for entry in backup.history]
