"""Gemini CLI's transcripts: one JSON document, or a log in which messages are rewritten."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from curator.agents.gemini import paths
from curator.agents.gemini.paths import project_root
from curator.transcripts.harness import answer_turns, user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.transcript import TranscriptSource
from curator.transcripts.turn import Record, Role, Session, Turn, clipped, plan, text_of

_HELD_BACK = 200
_REMEMBERED = 50_000
_AFTER_SUMMARY = "Got it. Thanks for the additional context!"
_NOTICE_TYPES = ("info", "warning", "error")
_EXIT = re.compile(r"^Exit Code: (-?\d+)", re.MULTILINE)
_AFTER_OUTPUT = (
    "Error: (none)",
    "Exit Code: ",
    "Signal: ",
    "Background PIDs: ",
    "Process Group PGID: ",
    "</untrusted_context>",
)


class GeminiReader(Reader):
    """A later line may replace or withdraw a message, so the most recent ones are held back."""

    agent = "gemini"
    format_name = "Gemini CLI"
    silent_parts = frozenset(
        ("functionCall", "functionResponse", "inlineData", "fileData", "thoughtSignature")
    )

    def __init__(self, session: Session, path: Path | None) -> None:
        super().__init__(session, path)
        self._path = path
        self._recent: dict[object, list[Turn]] = {}
        self._given: dict[object, None] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        is_message = record.get("type") in ("user", "gemini") and {"id", "content"} <= record.keys()
        return is_message or "projectHash" in record or "$set" in record

    def feed(self, record: Record) -> Iterable[Turn]:
        if "type" in record:
            self._message(record)
        elif "$set" in record:
            for message in record["$set"].get("messages", ()):
                self._message(message)
        elif record.get("$rewindTo") in self._recent:
            while record["$rewindTo"] in self._recent:
                self._recent.popitem()
        elif "sessionId" in record and self.session.id is None:
            self.session.id = record["sessionId"]
            self.session.is_subagent = record.get("kind") == "subagent"
            self.session.cwd = self._project_root(record.get("projectHash"))
        elif record.keys().isdisjoint(("$patch", "$rewindTo", "projectHash")):
            self.session.gaps.add_unknown(next(iter(record), None), record)
        return self._release(_HELD_BACK) if len(self._recent) > 2 * _HELD_BACK else ()

    def finish(self) -> Iterable[Turn]:
        return self._release(0)

    def _release(self, keep: int) -> list[Turn]:
        turns = []
        for oldest in list(self._recent)[: len(self._recent) - keep]:
            turns += self._recent.pop(oldest)
            self._given[oldest] = None
        if len(self._given) > 2 * _REMEMBERED:
            self._given = dict.fromkeys(list(self._given)[_REMEMBERED:])
        return turns

    def _message(self, message: Record) -> None:
        key, at = message.get("id") or object(), message.get("timestamp")
        if key in self._given or message["type"] in _NOTICE_TYPES:
            return
        if message["type"] not in ("user", "gemini"):
            self.session.gaps.add_unknown(message["type"], message)
            return
        has_only_calls = "toolCalls" in message and not message.get("content")
        text = "" if has_only_calls else self.message_text(message["content"])
        if message["type"] == "user":
            self._recent[key] = list(user_turns(text, at, self.session.is_subagent))
        elif text == _AFTER_SUMMARY:
            if key not in self._recent:
                for turn in next(reversed(self._recent.values()), ()):
                    turn.role = Role.CONTEXT
            self._recent[key] = []
        else:
            turns = [Turn(Role.AGENT, text, at)] if text.strip() else []
            for call in message.get("toolCalls") or ():
                turns += _answers(call, at) or [_call(call, at)]
            self._recent[key] = turns

    def _project_root(self, project_hash: str | None) -> str | None:
        if self._path is None or len(self._path.parents) < 4:
            return None
        return project_root(self._path.parents[1], project_hash)


def _output(call: Record) -> str:
    output = ""
    for part in call.get("result") or ():
        response = part.get("functionResponse", {}).get("response", {})
        output += text_of(response.get("output") or response.get("error"))
    return output


def _answers(call: Record, at: str | None) -> list[Turn]:
    """The questions and answers of a form, if the call showed one."""
    if call.get("name") != "ask_user" or not _output(call).startswith('{"answers"'):
        return []
    questions = call["args"]["questions"]
    given = json.loads(_output(call))["answers"]
    answers = [(questions[int(index)]["question"], answer) for index, answer in given.items()]
    return list(answer_turns(answers, at))


def _call(call: Record, at: str | None) -> Turn:
    name, arguments, status = call.get("name"), call.get("args") or {}, call.get("status")
    output = _output(call)
    if name == "run_shell_command":
        printed, has_failed = _unframed(output)
        failed = has_failed if status == "success" else None
        return Turn(Role.COMMAND, text_of(arguments.get("command")), at, clipped(printed), failed)
    path = text_of(arguments.get("file_path") or arguments.get("absolute_path"))
    if status in ("success", None):
        if name in ("replace", "write_file") and path:
            return Turn(Role.EDIT, path, at, failed=False)
        if name == "write_todos":
            return plan(arguments.get("todos") or (), at)
    return Turn(Role.TOOL, f"{name} {path}".strip(), at, clipped(output), status == "error")


def _unframed(result: str) -> tuple[str, bool]:
    """What a command printed, and whether it ended with an exit code other than 0."""
    lines = (result.partition("Output: ")[2] or result).split("\n")
    while lines and lines[-1].startswith(_AFTER_OUTPUT):
        lines.pop()
    codes = _EXIT.findall(result[-200:])
    return "\n".join(lines).removeprefix("(empty)"), bool(codes) and codes[-1] != "0"


class GeminiTranscripts(TranscriptSource):
    reader = GeminiReader

    def paths(self) -> Iterator[Path]:
        for project in paths.project_folders():
            yield from project.glob("chats/session-*.json*")
