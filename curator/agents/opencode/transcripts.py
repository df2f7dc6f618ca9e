"""OpenCode's sessions: rows in its database, or a file from `opencode export`."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from curator.agents.opencode import paths
from curator.base import log
from curator.base.errors import InputError
from curator.base.files import Stamp
from curator.transcripts.harness import answer_turns, correction_turns, user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.tools import ToolNames, with_outcome
from curator.transcripts.transcript import Transcript, TranscriptSource
from curator.transcripts.turn import Record, Role, Session, Turn, text_of

_TOOLS = ToolNames(
    shells=("bash",),
    editors=("edit", "multiedit", "write", "patch", "apply_patch"),
    planners=("todowrite",),
)
_SILENT_PARTS = ("reasoning", "file", "agent", "subtask", "retry", "compaction")
_FEEDBACK = re.compile(r"The user rejected permission .*? feedback: (.*)", re.DOTALL)
_QUOTED_BY_RUN = re.compile(r'"((?:[^"]|(?<=\\)")* (?:[^"]|(?<=\\)")*)"')

_SESSION_ID_START = "ses_"
_TIMEOUT_SECONDS = 5
# Only the small table of messages is asked, as that of their parts can hold gigabytes.
_STAMPS = """
    SELECT session.id, sum(length(message.data)), max(message.time_updated)
    FROM session JOIN message ON message.session_id = session.id
    WHERE {} GROUP BY session.id
"""


class OpenCodeReader(Reader):
    """The first record is the session's `{info}`, and the others are messages' `{info, parts}`."""

    agent = "opencode"
    format_name = "OpenCode"

    @staticmethod
    def recognises(record: Record) -> bool:
        info = record.get("info")
        return isinstance(info, dict) and ("directory" in info or "parts" in record)

    def feed(self, record: Record) -> Iterator[Turn]:
        info = record["info"]
        if "parts" not in record:
            self.session.id, self.session.cwd = info["id"], info["directory"]
            self.session.is_subagent = bool(info.get("parentID"))
            for message in record.get("messages", ()):  # An export that was read in one piece.
                yield from self.feed(message)
            return
        if info["role"] == "assistant" and not info.get("summary"):
            self.session.provider, self.session.model = info.get("providerID"), info.get("modelID")
        at = _moment(info.get("time", {}).get("created"))
        for part in record["parts"]:
            if part["type"] == "text":
                yield from self._text(info, part, at)
            elif part["type"] == "tool":
                yield from _tool(part["tool"], part["state"], at)
            elif part["type"] not in _SILENT_PARTS:
                self.session.gaps.add_unknown(part["type"], part)

    def _text(self, message: Record, part: Record, at: str | None) -> Iterable[Turn]:
        text = part["text"]
        if part.get("synthetic") or part.get("ignored") or not text.strip():
            return ()
        if message["role"] != "user":
            is_summary = message.get("summary") is True
            return [Turn(Role.CONTEXT if is_summary else Role.AGENT, text, at)]
        arguments = (part.get("metadata") or {}).get("commandArguments")  # Our plugin notes them.
        if arguments is None:
            return self._typed(text, at)
        return [Turn(Role.CONTEXT, text, at), *self._typed(arguments, at)]

    def _typed(self, text: str, at: str | None) -> Iterable[Turn]:
        if quoted := _QUOTED_BY_RUN.fullmatch(text.strip()):  # As `opencode run` stores a prompt.
            text = quoted[1].replace('\\"', '"')
        return user_turns(text, at, self.session.is_subagent)


def _tool(name: str, state: Record, at: str | None) -> Iterable[Turn]:
    turn = _TOOLS.turn(name, state.get("input"), at)
    match state:
        case {"input": {"questions": questions}, "metadata": {"answers": answers}}:
            asked = (question["question"] for question in questions)
            return answer_turns(zip(asked, map(", ".join, answers), strict=False), at)
        case {"status": "completed", "metadata": {"exit": int(code)}}:
            return [with_outcome(turn, text_of(state.get("output")), code != 0)]
        case {"status": "completed"}:
            return [with_outcome(turn, text_of(state.get("output")), False)]
        case {"status": "error", "error": str(error)}:
            if feedback := _FEEDBACK.search(error):
                return [with_outcome(turn, "", None), *correction_turns(feedback[1], at)]
            # A command that ran is `completed`, whatever its exit code.
            return [with_outcome(turn, error, None if turn.role is Role.COMMAND else True)]
    return [with_outcome(turn, "", None)]


def _moment(milliseconds: float | None) -> str | None:
    with log.ignoring(ValueError, OverflowError, OSError, because="a turn can do without its time"):
        if milliseconds:
            return datetime.fromtimestamp(milliseconds / 1000, UTC).isoformat()
    return None


class OpenCodeTranscript(Transcript):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._database, self._id = path.parent, path.name

    def stamp(self) -> Stamp | None:
        return _stamps(self._database, "session.id = ?", self._id).get(self._id)

    def read(self) -> Iterator[Turn]:
        self.session = Session(OpenCodeReader.agent, gaps=self.session.gaps)
        try:
            with _connect(self._database) as database:
                yield from OpenCodeReader(self.session, self.path).read(self._records(database))
        except sqlite3.Error as error:
            raise InputError(f"is in a database that cannot be read: {error}") from None

    def _records(self, database: sqlite3.Connection) -> Iterator[Record]:
        query = "SELECT directory, parent_id FROM session WHERE id = ?"
        session = database.execute(query, (self._id,)).fetchone()
        if session is None:
            raise InputError("is not among OpenCode's sessions")
        yield {"info": {"id": self._id, "directory": session[0], "parentID": session[1]}}
        query = "SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
        for message_id, message in database.execute(query, (self._id,)):
            query = "SELECT data FROM part WHERE message_id = ? ORDER BY id"
            parts = database.execute(query, (message_id,))
            try:
                yield {"info": json.loads(message), "parts": [json.loads(p) for (p,) in parts]}
            except (ValueError, TypeError):
                self.session.gaps.add_damaged_line()


def _connect(database: Path) -> closing[sqlite3.Connection]:
    """OpenCode may be writing to it, so it is neither copied nor opened as immutable."""
    address = f"{database.absolute().as_uri()}?mode=ro"
    return closing(sqlite3.connect(address, uri=True, timeout=_TIMEOUT_SECONDS))


def _stamps(database: Path, condition: str, *values: Any) -> dict[str, Stamp]:
    """The stamps of the sessions that meet a condition, by id."""
    with (
        log.ignoring(sqlite3.Error, because="`doctor` reports a database that cannot be read"),
        _connect(database) as connection,
    ):
        rows = connection.execute(_STAMPS.format(condition), values)
        return {key: Stamp(0, size, at * 10**6, at * 10**6) for key, size, at in rows}
    return {}


def database_problem() -> str | None:
    """Why its sessions cannot be listed, if there are any."""
    if paths.database().exists():
        try:
            with _connect(paths.database()) as connection:
                connection.execute(_STAMPS.format("FALSE"))
        except sqlite3.Error as error:
            return str(error)
    return None


class OpenCodeTranscripts(TranscriptSource):
    reader = OpenCodeReader

    def paths(self) -> Iterator[Path]:
        return (path for path, _ in self.stamps())

    def stamps(self) -> Iterator[tuple[Path, Stamp]]:
        database = paths.database()
        for session_id, stamp in _stamps(database, "session.parent_id IS NULL").items():
            yield database / session_id, stamp

    def open(self, path: Path) -> Transcript | None:
        """A hook may have named another database than the one that our environment does."""
        is_elsewhere = path.name.startswith(_SESSION_ID_START) and path.parent.is_file()
        return OpenCodeTranscript(path) if path.parent == paths.database() or is_elsewhere else None
