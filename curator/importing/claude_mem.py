"""claude-mem's database: its observations and its summaries of sessions."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from curator.formats import sqlite
from curator.formats.importer import File, Importer, moment
from curator.formats.sqlite import Row, items, text
from curator.memory import kinds
from curator.memory.model import Kind, Source
from curator.memory.proposal import Proposal

_KINDS = {"decision": Kind.DECISION, "bugfix": Kind.SUMMARY}
_SESSION = ("memory_session_id", "sdk_session_id")  # Older versions have the second.
_PRIVATE = ("sensitive", "security_alert", "security_note")
_ITS_OWN = "observer-sessions"
_MOST_FILES = 12


class ClaudeMem(Importer):
    name = title = "claude-mem"

    def discover(self, roots: Sequence[Path]) -> Iterable[Path]:
        folder = Path(os.environ.get("CLAUDE_MEM_DATA_DIR") or Path.home() / ".claude-mem")
        return folder.glob("claude-mem.db")

    def recognises(self, file: File) -> bool:
        if not file.is_database:
            return False
        with sqlite.opened(file.path) as opened:
            return bool(opened.tables & {"observations", "session_summaries"})

    def read(self, file: File) -> Iterator[Proposal]:
        with sqlite.opened(file.path) as opened:
            sessions = {text(row, *_SESSION): row for row in opened.rows("sdk_sessions")}
            for table, reading in (("observations", _observation), ("session_summaries", _summary)):
                for row in opened.rows(table):
                    kind, words, files = reading(row)
                    session = sessions.get(text(row, *_SESSION), {})
                    project = text(row, "merged_into_project", "project") or text(
                        session, "project"
                    )
                    if words and project != _ITS_OWN:
                        yield file.proposal(
                            words,
                            self.title,
                            source=_source(table, row, session),
                            is_private=text(row, "type") in _PRIVATE,
                            kind=kind,
                            project=project or None,
                            files=files[:_MOST_FILES],
                            tags=items(row, "concepts"),
                        )


def _observation(row: Row) -> tuple[Kind, str, tuple[str, ...]]:
    story = text(row, "narrative", "text", "subtitle")
    facts = (f"- {fact}" for fact in items(row, "facts") if fact not in story)
    words = "\n".join(filter(None, (text(row, "title"), story, *facts)))
    files = items(row, "files_modified") or items(row, "files_read")
    return _KINDS.get(text(row, "type"), Kind.FACT), words, files


def _summary(row: Row) -> tuple[Kind, str, tuple[str, ...]]:
    outcome = "\n".join(
        filter(None, (text(row, column) for column in ("completed", "learned", "notes")))
    )
    details: kinds.Details = {
        "problem": text(row, "request"),
        "solution": outcome or text(row, "investigated"),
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
