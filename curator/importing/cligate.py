"""CliGate's memories: one Markdown file each, with front matter."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from curator.base import log
from curator.base.errors import InputError
from curator.formats.importer import FileToImport, Importer, located, moment, titled
from curator.memory import kinds
from curator.memory.model import Scope, Source
from curator.memory.proposal import Proposal
from curator.memory.text import distinct


class CliGate(Importer):
    name, title = "cligate", "CliGate"

    def discover(self, roots: Sequence[Path]) -> Iterable[Path]:
        folder = Path(os.environ.get("CLIGATE_CONFIG_DIR") or Path.home() / ".cligate")
        return folder.glob("agent-core/memories/*.md")

    def recognises(self, file: FileToImport) -> bool:
        fields = file.fields()
        has_fields = fields.has("title", "kind") and fields.has("recall", "usedCount", "confidence")
        return file.is_markdown and (has_fields or file.is_under("agent-core"))

    def read(self, file: FileToImport) -> Iterator[Proposal]:
        fields = file.fields()
        body = file.body.strip()
        text = titled(fields.word("title"), body).strip()
        if not text:
            return
        kind = kinds.guess_kind(text)
        with log.ignoring(InputError, because="CliGate has kinds that we do not"):
            kind = fields.parsed(kinds.kind_named, "kind") or kind
        scope = (fields.word("scope") or Scope.GLOBAL).removeprefix("project:")
        is_global = scope.lower() == Scope.GLOBAL
        place = {"place": Scope.GLOBAL} if is_global else located(scope)
        source = Source(date=moment(fields.word("updatedAt", "createdAt")), label=fields.word("id"))
        tags = distinct((*fields.words("topic"), *fields.words("keywords")))
        yield file.proposal(text, self.title, body or text, source, kind=kind, tags=tags, **place)
