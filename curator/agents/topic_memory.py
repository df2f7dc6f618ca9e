"""A built-in memory that has an index called `MEMORY.md`, and a file for each topic."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from curator.agents import folder_names
from curator.base import log
from curator.base.errors import InputError
from curator.formats import memory_index
from curator.formats.importer import FileToImport, Importer, moment, titled
from curator.formats.rules.classifier import kind_of
from curator.formats.rules.document import Document
from curator.formats.rules.rule import Rule
from curator.memory import kinds
from curator.memory.model import Kind, Source
from curator.memory.proposal import Proposal
from curator.transcripts.reader import Reader
from curator.transcripts.transcript import TranscriptFile

_KINDS = {"feedback": Kind.DIRECTIVE, "reference": Kind.REFERENCE}
_LONGEST_WHOLE = 4000
"""A longer topic is a notebook, and is split like an instruction file."""
_SESSIONS_ASKED = 5


class TopicMemory(Importer):
    """Its `name` is the agent's."""

    def place(self, file: FileToImport) -> dict[str, Any]:
        """The fields that place the file's proposals."""
        raise NotImplementedError

    def loaded_by(self, root: Path | None) -> str | None:
        """The agent's title, if it loads its memory in that checkout."""
        raise NotImplementedError

    def is_topic(self, file: FileToImport) -> bool:
        return file.path.name != memory_index.NAME

    def read(self, file: FileToImport) -> Iterable[Proposal]:
        fields, body = file.fields(), file.body.strip()
        inner = fields.nested("metadata")
        date = moment(fields.word("modified") or inner.word("modified"))
        source = Source(agent=self.name, session_id=session_of(file), date=date)
        place = self.place(file)
        loaded_by = self.loaded_by(place.get("cwd"))
        topic_type = (fields.word("type") or inner.word("type") or "").lower()
        description = fields.word("description")
        shared = {"source": source, "is_private": topic_type == "user", **place}
        if file.path.name == memory_index.NAME:
            notes = memory_index.without_pointers(file.body, file.path.parent)
            return file.notes(notes, loaded_by, **shared)
        if len(body) > _LONGEST_WHOLE:
            return [
                file.proposal(
                    rule.text,
                    loaded_by,
                    rule,
                    kind=_KINDS.get(topic_type) or kind_of(rule),
                    **shared,
                )
                for rule in _parts_of_topic(file.body, description)
            ]
        if not (text := titled(description, body) if body else description):
            return ()
        kind = _KINDS.get(topic_type) or kinds.guess_kind(text)
        return [file.proposal(text, loaded_by, body or text, kind=kind, **shared)]


def _parts_of_topic(body: str, description: str | None) -> list[Rule]:
    """The description says what each part is about."""
    above = (description,) if description else ()
    return [rule._replace(headings=(*above, *rule.headings)) for rule in Document(body).rules()]


def session_of(file: FileToImport) -> str | None:
    """The id of the session that wrote a topic."""
    fields = file.fields()
    return fields.word("originSessionId") or fields.nested("metadata").word("originSessionId")


def working_folder(transcript: Path, reader: type[Reader]) -> str | None:
    with log.ignoring(InputError, because="another session may name the folder"):
        file = TranscriptFile(transcript, [reader])
        next(file.turns(), None)
        return file.session.cwd
    return None


@lru_cache(maxsize=256)
def project_root(
    project: Path, roots: tuple[Path, ...], sessions: str, reader: type[Reader]
) -> str | None:
    """The working folder that an agent's folder for a project stands for.

    Its name has lost the punctuation, so look for a path that gives it: among the known checkouts,
    in the transcripts that match the glob `sessions`, and on the disk.
    """
    for root in roots:
        if folder_names.dashed(root) == project.name:
            return str(root)
    for path in islice(project.glob(sessions), _SESSIONS_ASKED):
        if folder := working_folder(path, reader):
            return folder
    return next(map(str, folder_names.on_disk(project.name)), None)
