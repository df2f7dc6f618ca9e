"""Qwen Code's transcripts."""

from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from curator.agents.qwen import paths
from curator.transcripts.harness import answer_turns, user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.tools import ToolNames, with_outcome
from curator.transcripts.transcript import TranscriptSource
from curator.transcripts.turn import Record, Role, Session, Turn, text_of

_TOOLS = ToolNames(
    shells=("run_shell_command",),
    editors=("edit", "write_file", "notebook_edit"),
    planners=("todo_write",),
)
_TYPED_SUBTYPES = (None, "mid_turn_user_message")
_HOOK_CONTEXT = "<qwen:user-prompt-submit-context>"
_HELD_BACK_RECORDS = 1000


class QwenReader(Reader):
    agent = "qwen"
    format_name = "Qwen Code"
    silent_parts = frozenset(
        ("functionCall", "functionResponse", "inlineData", "fileData", "thoughtSignature")
    )

    def __init__(self, session: Session, path: Path | None) -> None:
        super().__init__(session, path)
        self._recent: deque[tuple[str | None, list[Turn]]] = deque()
        """The last records' ids and turns. They are held back, as they may yet be rewound."""

    @staticmethod
    def recognises(record: Record) -> bool:
        message = record.get("message")
        has_parts = isinstance(message, dict) and "parts" in message
        return "sessionId" in record and (has_parts or "systemPayload" in record)

    def feed(self, record: Record) -> Iterable[Turn]:
        if record.get("subtype") == "rewind":
            self._rewind_to(record["parentUuid"])
        self._recent.append((record.get("uuid"), list(self._turns(record))))
        if len(self._recent) <= _HELD_BACK_RECORDS:
            return ()
        _, turns = self._recent.popleft()
        return turns

    def finish(self) -> Iterable[Turn]:
        return [*(turn for _, turns in self._recent for turn in turns), *self.unanswered()]

    def _rewind_to(self, last_kept: str | None) -> None:
        self.calls.clear()
        while self._recent and self._recent[-1][0] != last_kept:
            self._recent.pop()

    def _turns(self, record: Record) -> Iterable[Turn]:
        kind, at = record["type"], record.get("timestamp")
        self._read_session_fields(record)
        if kind == "user":
            return [*self.unanswered(), *self._user(record, at)]
        if kind == "assistant":
            self.session.model = record.get("model")
            return self._assistant(record["message"]["parts"], at)
        if kind == "tool_result":
            return self._results(record, at)
        if kind != "system":
            self.session.gaps.add_unknown(kind, record)
        return ()

    def _read_session_fields(self, record: Record) -> None:
        session = self.session
        if session.id is None:
            session.id = record.get("sessionId")
            session.is_subagent = bool(record.get("isSidechain"))
        session.cwd = session.cwd or record.get("cwd")
        session.branch = record.get("gitBranch") or session.branch

    def _user(self, record: Record, at: str | None) -> Iterator[Turn]:
        text = (record.get("systemPayload") or {}).get("displayText")
        if not text:
            text = self.message_text(record["message"]["parts"]).partition(_HOOK_CONTEXT)[0]
        is_typed = (
            record.get("provenance", "real_user") == "real_user"
            and record.get("subtype") in _TYPED_SUBTYPES
            and not self.session.is_subagent
        )
        return user_turns(text, at, not is_typed)

    def _assistant(self, parts: list[Record], at: str | None) -> Iterator[Turn]:
        if text := self.message_text(parts).strip():
            yield Turn(Role.AGENT, text, at)
        for part in parts:
            if call := part.get("functionCall"):
                self.await_result(call.get("id"), _TOOLS.turn(call["name"], call.get("args"), at))

    def _results(self, record: Record, at: str | None) -> Iterator[Turn]:
        outcome = record.get("toolCallResult") or {}
        for part in record["message"]["parts"]:
            result = part.get("functionResponse")
            if result and (turn := self.calls.pop(result.get("id"), None)):
                yield from _finished(turn, result.get("response") or {}, outcome, at)


def _finished(turn: Turn, response: Record, outcome: Record, at: str | None) -> Iterable[Turn]:
    output = text_of(response.get("output") or response.get("error"))
    match outcome:
        case {"resultDisplay": {"type": "ask_user_question_answers", "answers": answers}}:
            return answer_turns(((each["question"], each["answer"]) for each in answers), at)
        case {"resultDisplay": {"exitCode": int(code), "output": str(printed)}}:
            return [with_outcome(turn, printed, code != 0)]
        case {"status": "cancelled"} | {"executionStatus": "not_started"}:
            return [with_outcome(turn, output, None)]
        case {"status": "success", "resultDisplay": str(printed)} if turn.role is Role.COMMAND:
            return [with_outcome(turn, printed, False)]
    return [with_outcome(turn, output, "error" in response)]


class QwenTranscripts(TranscriptSource):
    reader = QwenReader

    def paths(self) -> Iterator[Path]:
        return paths.runtime_folder().glob("projects/*/chats/*.jsonl")
