"""A shared memory's file: Markdown with front matter, and nothing of its session."""

import json
import re
from collections.abc import Iterator
from datetime import datetime

from curator.base.errors import InputError
from curator.base.hashing import digest
from curator.formats import front_matter, managed_block, pending_records
from curator.memory import dates, lifecycle
from curator.memory.model import Memory, Source
from curator.memory.proposal import Proposal
from curator.memory.text import keyword
from curator.projects.project import TEAM_FOLDER

_FRONT_MATTER = re.compile(r"(?s)\s*--- *\n(.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD_START = re.compile(r"(?m)^(?=[^\s-])")
_COMMENT = re.compile(r"""(?m)^(?:[^#"'\n]|"[^"\n]*"|'[^'\n]*')*?(?:^|[ \t])(#(?: .*)?)$""")
_OUR_FIELDS = ("kind", "files", "tags", "expiresat", "commit")


def parse(text: str, name: str, now: datetime) -> Proposal:
    """Only what a memory says is taken from the file, not where it applies or came from."""
    if managed_block.has_conflict(text):
        raise InputError("has a merge conflict")
    fields, body = front_matter.split(text)
    if not body.strip():
        raise InputError("has no text")
    parsed, *_ = pending_records.proposals({**fields, "text": body}, name, now)
    return Proposal(
        text=parsed.text,
        kind=parsed.kind,
        files=parsed.files,
        tags=parsed.tags,
        expiry=parsed.expiry,
        commit=parsed.commit,
        source=Source(origin=f"{TEAM_FOLDER}/{name}"),
    )


def version(memory: Memory | Proposal) -> str:
    """A digest of what a memory or a shared file says."""
    expiry = lifecycle.expiry_of(memory) if isinstance(memory, Memory) else memory.expiry
    expires = expiry if isinstance(expiry, str) else dates.day(expiry)
    return digest((memory.text, memory.kind.value, memory.files, memory.tags, expires))


def render(memory: Memory, earlier: str = "") -> str:
    """The file for a memory. It keeps the comments and other fields of its `earlier` text."""
    kept: list[str] = []
    for lines in _comments_and_other_fields(earlier.replace("\r\n", "\n")):
        if _says_the_same(_document(memory, [*kept, lines]), memory):
            kept.append(lines)
    text = _document(memory, kept)
    return text.replace("\n", "\r\n") if "\r\n" in earlier else text


def _document(memory: Memory, kept: list[str]) -> str:
    """Each list item has its own line, so that two people's changes seldom conflict."""
    lines = [*kept, f"kind: {memory.kind}"]
    for name, items in (("files", memory.files), ("tags", memory.tags)):
        if items:
            lines.append(f"{name}:")
            lines += (f"  - {json.dumps(item, ensure_ascii=False)}" for item in items)
    expiry = lifecycle.expiry_of(memory)
    if expiry != dates.DEFAULT:
        lines.append(f"expires_at: {expiry if isinstance(expiry, str) else expiry.isoformat()}")
    if memory.commit and memory.commit.isalnum():
        lines.append(f"commit: {memory.commit}")
    return "\n".join(("---", *lines, "---", "", memory.text, ""))


def _comments_and_other_fields(text: str) -> Iterator[str]:
    matter = _FRONT_MATTER.match(text)
    if not matter:
        return
    for field in filter(str.strip, _FIELD_START.split(matter[1])):
        if field.startswith("#"):
            yield field.partition("\n")[0]
        elif keyword(field.partition(":")[0]) in _OUR_FIELDS:
            yield from _COMMENT.findall(field)
        else:
            yield field.rstrip()


def _says_the_same(text: str, memory: Memory) -> bool:
    """A field such as `title` or `paths` is part of the memory, so an old one must not stay."""
    try:
        return version(parse(text, "", dates.now())) == version(memory)
    except InputError:
        return False
