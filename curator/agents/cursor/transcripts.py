"""Cursor's transcripts. They have no ids, folders or tool results, so their paths tell the rest."""

import json
import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from pathlib import Path

from curator.agents import folder_names
from curator.agents.cursor import paths
from curator.base import files, log
from curator.transcripts.harness import user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.tools import ToolNames
from curator.transcripts.transcript import TranscriptSource
from curator.transcripts.turn import Record, Role, Session, Turn

_TOOLS = ToolNames(
    shells=("Shell",),
    editors=("Write", "StrReplace", "Delete", "ApplyPatch", "EditNotebook"),
    planners=("TodoWrite",),
)
_DELEGATING_TOOLS = ("Task", "Subagent")
_QUERY = re.compile(r"^<user_query>(.*?)</user_query>", re.DOTALL | re.MULTILINE)
_WRITTEN_BY_CURSOR = re.compile(
    r"^(?:Implement the plan as specified, it is attached"
    r"|Perform any necessary follow-up actions in response to"
    r"|Briefly inform the user about the task result)",
    re.MULTILINE,
)
_TIME = re.compile(r"<timestamp>\w+, ([^<(]+) \(UTC(?:([+-])(\d+)(?::(\d+))?)?\)</timestamp>")
_HIDDEN_THOUGHTS = "[REDACTED]"
_DAY_NS = 24 * 3600 * 10**9


class CursorReader(Reader):
    agent = "cursor"
    format_name = "Cursor"
    silent_parts = frozenset(("image", "tool_use", "tool_result", "thinking"))

    def __init__(self, session: Session, path: Path | None) -> None:
        super().__init__(session, path)
        self._path = path
        self._at: str | None = None
        self._is_first_query = True
        self._open_query: str | None = None
        """The query that the agent is still working on."""
        if path:
            session.id = path.stem
            session.is_subagent = path.parent.name == "subagents"
            folder = next((each for each in path.parents if each.name == paths.TRANSCRIPTS), None)
            session.cwd = _project_root(folder.parent) if folder else None

    @staticmethod
    def recognises(record: Record) -> bool:
        message = record.get("message")
        has_content = isinstance(message, dict) and "content" in message
        return has_content and "role" in record and "type" not in record

    def feed(self, record: Record) -> Iterable[Turn]:
        role = record.get("role")
        if role == "user":
            return self._user(self.message_text(record["message"]["content"]))
        if role == "assistant":
            return self._assistant(record["message"]["content"])
        if record.get("type") == "turn_ended":
            self._open_query = None
        else:
            self.session.gaps.add_unknown(role or record.get("type"), record)
        return ()

    def _user(self, text: str) -> Iterable[Turn]:
        self._at = _time_in(text) or self._at
        query = ("\n".join(_QUERY.findall(text)) or text).strip()
        if query == self._open_query:
            return ()  # A compaction repeats it.
        if self._is_first_query and self._path:
            self.session.is_subagent |= _was_delegated(query, self._path)
        self._is_first_query = False
        is_foreign = self.session.is_subagent or bool(_WRITTEN_BY_CURSOR.search(query))
        turns = list(user_turns(query, self._at, is_foreign))
        if turns:
            self._open_query = query
        return turns

    def _assistant(self, content: str | list[Record]) -> Iterator[Turn]:
        if text := self.message_text(content).strip().removesuffix(_HIDDEN_THOUGHTS).strip():
            yield Turn(Role.AGENT, text, self._at)
        calls = _calls(content)
        for call in calls:
            yield _TOOLS.turn(call["name"], call.get("input"), self._at)
        if not calls:
            self._open_query = None


def _calls(content: str | list[Record]) -> list[Record]:
    if isinstance(content, str):
        return []
    return [part for part in content if part.get("type") == "tool_use"]


def _time_in(message: str) -> str | None:
    """From a tag such as `Sunday, Aug 2, 2026, 3:51 AM (UTC-7)`."""
    if tag := _TIME.search(message):
        local, sign, hours, minutes = tag.groups("0")
        offset = timedelta(hours=int(hours), minutes=int(minutes))
        with log.ignoring(ValueError, because="a turn can do without its time"):
            zone = timezone(-offset if sign == "-" else offset)
            return datetime.strptime(local, "%b %d, %Y, %I:%M %p").replace(tzinfo=zone).isoformat()
    return None


def _was_delegated(query: str, path: Path) -> bool:
    """Whether another session gave this query to a subagent.

    The command-line client keeps a subagent's transcript beside the others, in the same shape.
    """
    own = files.stamp(path)
    if own is None or path.parent.parent.name != paths.TRANSCRIPTS:
        return False
    for other in path.parent.parent.glob("*/*.jsonl"):
        stamp = files.stamp(other)
        may_be_parent = other != path and stamp and stamp.modified_ns > own.modified_ns - _DAY_NS
        if may_be_parent and query in _delegated_prompts(other, stamp):
            return True
    return False


@lru_cache(maxsize=4096)
def _delegated_prompts(path: Path, stamp: files.Stamp) -> set[str]:
    """`stamp` only keeps the cache current."""
    prompts = set()
    with (
        log.ignoring(OSError, because="capturing that session reports it"),
        path.open("rb") as file,
    ):
        for line in file:
            if b'"prompt"' not in line:
                continue
            with log.ignoring(
                ValueError, KeyError, TypeError, AttributeError, because="it is no call"
            ):
                for call in _calls(json.loads(line)["message"]["content"]):
                    if call["name"] in _DELEGATING_TOOLS:
                        prompts.add(call["input"]["prompt"].strip())
    return prompts


def _project_root(project_folder: Path) -> str | None:
    """The working folder that one of its project folders stands for, if only one can be meant."""
    with log.ignoring(OSError, ValueError, because="only the command-line client writes this"):
        match json.loads((project_folder / ".workspace-trusted").read_bytes()):
            case {"workspacePath": str(root)}:
                return root
    roots = folder_names.on_disk(project_folder.name, _folder_name)
    return str(roots[0]) if len(roots) == 1 else None


def _folder_name(root: Path) -> str:
    return re.sub("-+", "-", folder_names.dashed(root)).strip("-")


class CursorTranscripts(TranscriptSource):
    reader = CursorReader

    def paths(self) -> Iterator[Path]:
        for pattern in ("*/*.jsonl", "*.jsonl"):  # The second is from earlier versions.
            yield from paths.folder().glob(f"projects/*/{paths.TRANSCRIPTS}/{pattern}")
