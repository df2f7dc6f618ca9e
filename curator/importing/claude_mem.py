"""claude-mem's database: its observations and its summaries of sessions."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from curator.formats import sqlite
from curator.formats.importer import FileToImport, Importer, moment
from curator.formats.sqlite import Row, items, text
from curator.memory import kinds
from curator.memory.model import Kind, Source
from curator.memory.proposal import Proposal

_KINDS = {"decision": Kind.DECISION, "bugfix": Kind.SUMMARY}
_SESSION_COLUMNS = ("memory_session_id", "sdk_session_id")  # Older versions have the second.
_PRIVATE_TYPES = ("sensitive", "security_alert", "security_note")
_INTERNAL_PROJECT = "observer-sessions"
_MAX_FILES = 12


class ClaudeMem(Importer):
    name = title = "claude-mem"

    def discover(self, roots: Sequence[Path]) -> Iterable[Path]:
        folder = Path(os.environ.get("CLAUDE_MEM_DATA_DIR") or Path.home() / ".claude-mem")
        return folder.glob("claude-mem.db")

    def recognises(self, file: FileToImport) -> bool:
        if not file.is_database:
            return False
        with sqlite.opened(file.path) as database:
            return bool(database.tables & {"observations", "session_summaries"})

    def read(self, file: FileToImport) -> Iterator[Proposal]:
        with sqlite.opened(file.path) as database:
            sessions = {text(row, *_SESSION_COLUMNS): row for row in database.rows("sdk_sessions")}
            for table, convert in (("observations", _observation), ("session_summaries", _summary)):
                for row in database.rows(table):
                    kind, body, files = convert(row)
                    session = sessions.get(text(row, *_SESSION_COLUMNS), {})
                    project = text(row, "merged_into_project", "project")
                    project = project or text(session, "project")
                    if body and project != _INTERNAL_PROJECT:
                        yield file.proposal(
                            body,
                            self.title,
                            source=_source(table, row, session),
                            is_private=text(row, "type") in _PRIVATE_TYPES,
                            kind=kind,
                            project=project or None,
                            files=files[:_MAX_FILES],
                            tags=items(row, "concepts"),
                        )


def _observation(row: Row) -> tuple[Kind, str, tuple[str, ...]]:
    narrative = text(row, "narrative", "text", "subtitle")
    facts = (f"- {fact}" for fact in items(row, "facts") if fact not in narrative)
    body = "\n".join(filter(None, (text(row, "title"), narrative, *facts)))
    files = items(row, "files_modified") or items(row, "files_read")
    return _KINDS.get(text(row, "type"), Kind.FACT), body, files


def _summary(row: Row) -> tuple[Kind, str, tuple[str, ...]]:
    outcomes = [text(row, column) for column in ("completed", "learned", "notes")]
    details: kinds.Details = {
        "problem": text(row, "request"),
        "solution": "\n".join(filter(None, outcomes)) or text(row, "investigated"),
        "open_issues": list(items(row, "next_steps")),
    }
    return Kind.SUMMARY, kinds.compose(Kind.SUMMARY, "", details), items(row, "files_edited")


def _source(table: str, row: Row, session: Row) -> Source:
    return Source(
        agent=text(session, "platform_source") or "claude",
        session_id=text(session, "content_session_id", "claude_session_id") or None,
        date=moment(text(row, "created_at")) or moment(text(row, "created_at_epoch")),
        label=f"{table} {text(row, 'id')}",
    )
