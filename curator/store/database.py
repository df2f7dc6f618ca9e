"""`store.json` as a TinyDB database: read whole, changed in memory, written whole."""

import io
import re
from collections.abc import Mapping, MutableMapping
from itertools import islice, starmap
from typing import Any, TypeVar

import orjson
from pydantic import ValidationError
from tinydb import TinyDB
from tinydb.storages import MemoryStorage

from curator.base.decoding import decode
from curator.base.errors import InputError, StoreError
from curator.memory.base import Record
from curator.memory.model import Memory, Redaction
from curator.projects.project import Project
from curator.store import migrations
from curator.store.migrations import Tables
from curator.store.snapshot import Snapshot, changed_records

R = TypeVar("R", Memory, Project, Redaction)
M = TypeVar("M", bound=Record)

HEAD_BYTES = 128

_ROWS_AT_ONCE = 200


class NewerStoreError(StoreError):
    """The file was written by a later release."""


class _Meta(Record):
    version: int
    revision: int = 0
    last_entry: int = 0


class Database:
    """TinyDB works on a copy in memory: its own file storage is neither atomic nor locked."""

    def __init__(self, content: bytes | None, earlier: "Database | None" = None) -> None:
        """Parse a file's content. Records that `earlier` also has are not validated again."""
        tables = _parse(content) if content is not None else _empty()
        self.version_found = _version(tables)
        migrations.migrate(tables, self.version_found)
        self._meta = _validate(_Meta, tables["meta"]["1"], "meta")
        self._db = TinyDB(storage=MemoryStorage)
        self._db.storage.write(tables)
        self._tables = tables
        self._doc_ids: dict[str, dict[str, int]] = {}
        before = earlier.snapshot if earlier else Snapshot()
        self.snapshot: Snapshot = Snapshot(
            self._load("memories", Memory, earlier, before.memories),
            self._load("projects", Project, earlier, before.projects),
            self._load("redactions", Redaction, earlier, before.redactions),
            self._meta.last_entry,
            self._meta.revision,
            previous=before,
        )

    def update(self, snapshot: Snapshot) -> bytes:
        """Take on the state of `snapshot`, and return the file's new content."""
        self._save("memories", self.snapshot.memories, snapshot.memories)
        self._save("projects", self.snapshot.projects, snapshot.projects)
        self._save("redactions", self.snapshot.redactions, snapshot.redactions)
        self._meta = _Meta(
            version=migrations.current_version(),
            revision=snapshot.revision,
            last_entry=snapshot.last_entry,
        )
        self._db.table("meta", cache_size=0).update(self._meta.model_dump())
        self.snapshot = snapshot
        return dump({"meta": self._tables["meta"]} | self._tables)

    def _document(self, table: str, record_id: object) -> dict[str, Any] | None:
        doc_id = self._doc_ids[table].get(str(record_id))
        return None if doc_id is None else self._tables[table].get(str(doc_id))

    def _load(
        self, table: str, model: type[R], earlier: "Database | None", known: Mapping[str, R]
    ) -> dict[str, R]:
        records: dict[str, R] = {}
        doc_ids = self._doc_ids[table] = {}
        for doc_id, document in self._tables.get(table, {}).items():
            if earlier and earlier._document(table, document.get("id")) == document:
                record = known[document["id"]]
            else:
                record = _validate(model, document, f'{table} "{doc_id}"')
            if record.id in records:
                raise InputError(f"two {table} have the id {record.id}")
            records[record.id], doc_ids[record.id] = record, int(doc_id)
        return records

    def _save(self, name: str, old: Mapping[str, R], new: Mapping[str, R]) -> None:
        table, doc_ids = self._db.table(name, cache_size=0), self._doc_ids[name]
        changed = {record.id: _document(record) for record in changed_records(old, new)}

        def rewrite(document: MutableMapping[str, Any]) -> None:
            fresh = changed[document["id"]]
            document.clear()
            document.update(fresh)

        if updated := [doc_ids[key] for key in changed if key in old]:
            table.update(rewrite, doc_ids=updated)
        if added := [key for key in changed if key not in old]:
            inserted = table.insert_multiple(changed[key] for key in added)
            doc_ids.update(zip(added, inserted, strict=True))
        if removed := [doc_ids.pop(key) for key in old.keys() - new.keys()]:
            table.remove(doc_ids=removed)


def dump(tables: Tables) -> bytes:
    """The tables as indented JSON. It works in pieces, so that other threads can run in between."""
    output = io.BytesIO()
    for number, (name, table) in enumerate(tables.items()):
        output.write(b",\n  " if number else b"{\n  ")
        output.write(orjson.dumps(name) + b": {")
        rows = iter(table.items())
        separator = b""
        while some := dict(islice(rows, _ROWS_AT_ONCE)):
            wrapped = orjson.dumps([some], option=orjson.OPT_INDENT_2)  # For the right indentation.
            output.write(separator + wrapped.removeprefix(b"[\n  {").removesuffix(b"\n  }\n]"))
            separator = b","
        output.write(b"\n  }" if table else b"}")
    output.write(b"\n}\n")
    return output.getvalue()


def _document(record: Record) -> dict[str, Any]:
    """A record without its nulls and empty lists, which would double the size of the file."""
    fields = record.model_dump(mode="json", exclude_none=True)
    return {name: value for name, value in fields.items() if value not in ([], {})}


def revision_in(head: bytes) -> int:
    """The revision of a file that we wrote, from its first `HEAD_BYTES`."""
    revision = re.search(rb'"revision": (\d+)', head)
    return int(revision[1]) if revision else 0


def _empty() -> Tables:
    return {
        "meta": {"1": {"version": migrations.current_version()}},
        "projects": {},
        "memories": {},
    }


def _parse(content: bytes) -> Any:
    try:
        try:
            return orjson.loads(content)
        except orjson.JSONDecodeError:
            return orjson.loads(decode(content))  # An editor may have changed the encoding.
    except orjson.JSONDecodeError as error:
        problem = f"line {error.lineno} is not valid JSON ({error.msg})"
        raise InputError(problem if content.strip() else "it is empty") from None


def _version(tables: Any) -> int:
    """The format version, once it is certain that TinyDB can work on `tables`."""
    match tables:
        case {"meta": {"1": {"version": int(version)}}} if version >= 1:
            pass
        case _:
            raise InputError("it has no format version")
    if version > migrations.current_version():
        raise NewerStoreError(
            f"has format version {version}, from a newer memcurator; "
            f"this one reads up to version {migrations.current_version()}"
        )
    for name, table in tables.items():
        if not (isinstance(table, dict) and all(starmap(_is_numbered_object, table.items()))):
            raise InputError(f'"{name}" should be an object of numbered objects')
    return version


def _is_numbered_object(key: str, document: object) -> bool:
    return key.isdecimal() and key == str(int(key)) and isinstance(document, dict)


def _validate(model: type[M], document: Mapping[str, Any], where: str) -> M:
    try:
        return model.model_validate(document)
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"]))
        raise InputError(": ".join(filter(None, (where, field, first["msg"])))) from None
