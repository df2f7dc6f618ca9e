"""The base class of importers, and the helpers that they share."""

import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from curator.base.decoding import decode
from curator.base.errors import InputError, cause
from curator.base.home import abbreviate
from curator.formats import front_matter
from curator.formats.fields import Fields
from curator.formats.rules.classifier import kind_of
from curator.formats.rules.document import Document, without_generated
from curator.formats.rules.finder import MAX_LINE_CHARACTERS
from curator.formats.rules.rule import Rule
from curator.memory import dates
from curator.memory.model import Kind, Lines, Original, Source
from curator.memory.proposal import Proposal
from curator.memory.text import folder_name, normalise

MAX_FILE_BYTES = 16 * 1024 * 1024
_MAX_WORDS_BYTES = 24 * 1024


class Link(NamedTuple):
    """What a file takes over from the one that imports it with `@`."""

    source: Path
    loaded_by: str | None
    is_private: bool
    is_global: bool


class PassedOver(NamedTuple):
    """Something that an import has found and left out on purpose."""

    path: Path
    why: str
    options: str | None = ""
    """What `memcurator import PATH` needs to read it anyway. None if it cannot."""
    is_partly: bool = False

    @property
    def sentence(self) -> str:
        path = abbreviate(self.path)
        if self.is_partly:
            return f"Passed over part of {path}: {self.why}."
        if self.options is None:
            return f"Passed over {path}: {self.why}."
        command = f"memcurator import {shlex.quote(str(self.path))} {self.options}".strip()
        return f"Passed over {path}: {self.why}. `{command}` reads it."


class FileToImport:
    """A file that may be imported. Its properties raise InputError if it cannot be read."""

    def __init__(
        self,
        path: Path,
        roots: Sequence[Path] = (),
        link: Link | None = None,
        content: bytes | None = None,
    ) -> None:
        """`content` stands in for what is on the disk."""
        self.path = path
        self._content = content
        self.link = link
        self.passed_over: list[PassedOver] = []
        """Its importer adds to this while it reads."""
        self.roots = roots
        """The checkouts that are known, by which a project can be found."""

    @cached_property
    def head(self) -> bytes:
        return self._read(4096)

    @cached_property
    def text(self) -> str:
        """With empty lines in place of any block that we or claude-mem generated."""
        content = self._read(MAX_FILE_BYTES + 1)
        if len(content) > MAX_FILE_BYTES:
            raise InputError(f"is past the limit of {MAX_FILE_BYTES // 1024**2} MB")
        return without_generated(decode(content))

    @cached_property
    def checkout_root(self) -> Path | None:
        for folder in self.path.parents:
            if os.path.lexists(folder / ".git") or folder in self.roots:
                return folder
        return None

    @property
    def is_markdown(self) -> bool:
        return self.path.suffix.lower() in (".md", ".markdown", ".mdc", ".txt", "")

    @property
    def is_database(self) -> bool:
        return self.head.startswith(b"SQLite format 3\0")

    @property
    def body(self) -> str:
        """The Markdown, with empty lines in place of any front matter."""
        _, body = self._front_matter_and_body
        return body

    def fields(self) -> Fields:
        """The front matter, however loosely it is written."""
        fields, _ = self._front_matter_and_body
        return Fields(fields)

    def is_under(self, *folders: str) -> bool:
        return any(folder in self.path.parts[:-1] for folder in folders)

    def proposal(
        self,
        text: str,
        loaded_by: str | None,
        words: str | Rule = "",
        source: Source | None = None,
        is_private: bool = False,
        **fields: Any,
    ) -> Proposal:
        """A proposal from this file. `words` is its text as the file has it."""
        rule = words if isinstance(words, Rule) else Rule((), "", words, self._lines_of(words))
        path = normalise(str(self.path))
        original = Original(path=path, loaded_by=loaded_by, is_private=is_private)
        return Proposal(
            text=normalise(text),
            source=(source or Source()).replace(origin=abbreviate(path)),
            original=with_rule(original, rule),
            **fields,
        )

    def notes(self, text: str, loaded_by: str | None, **fields: Any) -> Iterator[Proposal]:
        """Each of the notes that an agent has listed. `text` is `body`, with any lines blanked."""
        for rule in Document(text, is_notebook=True).rules():
            yield self.proposal(rule.text, loaded_by, rule, kind=kind_of(rule), **fields)

    def _lines_of(self, words: str) -> Lines:
        words = words.strip()
        start = self.body.find(words) if words else -1
        if start < 0:
            return Lines(0, 0)
        first = self.body.count("\n", 0, start) + 1
        return Lines(first, first + words.count("\n"))

    @cached_property
    def _front_matter_and_body(self) -> tuple[dict[str, Any], str]:
        return front_matter.blanked(self.text) if self.is_markdown else ({}, "")

    def _read(self, size: int) -> bytes:
        if self._content is not None:
            return self._content[:size]
        try:
            if not self.path.is_file():
                raise InputError("is not a file" if self.path.exists() else "does not exist")
            with self.path.open("rb") as stream:
                return stream.read(size)
        except OSError as error:
            raise InputError(f"cannot be read: {cause(error)}") from None


class Importer:
    name: ClassVar[str]
    title: ClassVar[str]
    recognises_broadly: ClassVar[bool] = False
    """Whether it would take other tools' files too, and so is asked after their importers."""

    def discover(self, roots: Sequence[Path]) -> Iterable[Path]:
        """Its files on this machine, and in these checkouts."""
        raise NotImplementedError

    def passed_over(self, roots: Sequence[Path]) -> Iterable[PassedOver]:
        """The files that `discover` leaves out, although an agent loads them."""
        return ()

    def recognises(self, file: FileToImport) -> bool:
        raise NotImplementedError

    def read(self, file: FileToImport) -> Iterable[Proposal]:
        raise NotImplementedError

    def is_topic(self, file: FileToImport) -> bool:
        """Whether a file is about one thing, rather than a list of separate notes."""
        return False

    def linked(self, file: FileToImport) -> Iterable[FileToImport]:
        """The files that this one brings in."""
        return ()


def with_rule(original: Original, rule: Rule) -> Original:
    """The original, with what it takes to find the rule in its file again."""
    if rule.lines.first and len(rule.text.encode()) <= _MAX_WORDS_BYTES:
        return original.replace(
            words=normalise(rule.words), lines=rule.lines, headings=rule.headings, lead=rule.lead
        )
    line = max(rule.words.split("\n"), key=len).strip()
    return original.replace(words=line if len(line) < MAX_LINE_CHARACTERS else "")


def moment(value: object) -> datetime | None:
    """Another tool's date. One that cannot be read is not worth refusing a memory for."""
    return dates.past_moment(value, dates.now())


def located(folder: str | None) -> dict[str, Any]:
    """The fields that place a proposal by a folder, or by its name if the folder is gone."""
    if not folder:
        return {}
    name = folder_name(folder)
    if not name:
        return {}
    return {"cwd": Path(folder), "project": name}


def titled(title: str | None, body: str) -> str:
    """The body with the title above it, unless it has those words already."""
    if not title or title.casefold() in body.casefold():
        return body
    return f"{title}\n{body.strip()}"


def read_skill(file: FileToImport, loaded_by: str, **place: Any) -> Iterator[Proposal]:
    """A `SKILL.md`, as one procedure."""
    if body := file.body.strip():
        text = titled(file.fields().word("description"), body)
        yield file.proposal(text, loaded_by, body, None, kind=Kind.PROCEDURE, **place)
