"""Copilot CLI's transcripts: a log of events, with a folder for each session."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from curator.agents.copilot import paths
from curator.transcripts.harness import answer_turns, correction_turns, user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.tools import ToolNames, with_outcome
from curator.transcripts.transcript import TranscriptSource
from curator.transcripts.turn import Record, Role, Turn, text_of

USERS_OWN_PROVIDER = "own"
"""The session's provider, if the user has set one up in place of GitHub."""

_TOOLS = ToolNames(
    shells=("bash", "powershell"), editors=("create", "edit", "apply_patch"), planners=()
)
_ASKING_TOOL = "ask_user"
_BOOKKEEPING = re.compile(
    r"(session|system|hook|model|permission|skill|subagent|tool|external_tool|human_response)\."
    r"|assistant\.(reasoning|turn_|fusion_)"
)
"""The types of events that hold text, but nothing new of the conversation."""
_ANSWER = re.compile(r"User (?:responded|selected): (.*)", re.DOTALL)
_FEEDBACK = "The user rejected this tool call. User feedback: "
_NEVER_RAN = ("denied", "rejected")
_EXIT = re.compile(r"\n?<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>")


class CopilotReader(Reader):
    agent = "copilot"
    format_name = "Copilot CLI"

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") in ("session.start", "user.message") and "data" in record

    def feed(self, record: Record) -> Iterable[Turn]:
        kind, data, at = record["type"], record.get("data") or {}, record.get("timestamp")
        if record.get("agentId") or data.get("parentToolCallId"):
            return ()  # A subagent's work. Its report is the result of the call that started it.
        if kind == "session.start":
            self._start(data)
        elif kind == "session.model_change":
            self.session.model = data.get("newModel")
        elif kind == "session.usage_record":
            self.session.provider = USERS_OWN_PROVIDER if data["usage"].get("isByok") else "github"
        elif kind == "user.message":
            is_automatic = bool(data.get("isAutopilotContinuation"))
            is_foreign = is_automatic or data.get("source") not in (None, "user")
            return [*self.unanswered(), *user_turns(data["content"], at, is_foreign)]
        elif kind == "assistant.message":
            text = self.message_text(data.get("content") or "")
            return [Turn(Role.AGENT, text, at)] if text.strip() else ()
        elif kind in ("tool.execution_start", "tool.user_requested"):
            self.await_result(data["toolCallId"], _call(data, at))
        elif kind == "tool.execution_complete":
            return self._result(data, at)
        elif not _BOOKKEEPING.match(kind):
            self.session.gaps.add_unknown(kind, record)
        return ()

    def _start(self, data: Record) -> None:
        context = data.get("context") or {}
        self.session.id = data["sessionId"]
        self.session.model = data.get("selectedModel")
        self.session.cwd = context.get("cwd")
        self.session.branch = context.get("branch")
        self.session.commit = context.get("headCommit")

    def _result(self, data: Record, at: str | None) -> Iterator[Turn]:
        turn = self.calls.pop(data["toolCallId"], None)
        if turn is None:
            return
        error = data.get("error") or {}
        output = text_of((data.get("result") or {}).get("content") or error.get("message"))
        if turn.role is Role.AGENT:
            answer = _ANSWER.match(output)
            yield from answer_turns([(turn.text, answer[1] if answer else "")], at)
        elif error and output.startswith(_FEEDBACK):
            yield with_outcome(turn, "", None)
            yield from correction_turns(output.removeprefix(_FEEDBACK), at)
        elif error.get("code") in _NEVER_RAN:
            yield with_outcome(turn, output, None)
        elif turn.role is Role.COMMAND and (exits := list(_EXIT.finditer(output))):
            # `success` is true even for a command that failed.
            yield with_outcome(turn, output[: exits[-1].start()], exits[-1][1] != "0")
        else:
            yield with_outcome(turn, output, data.get("success") is False)


def _call(data: Record, at: str | None) -> Turn:
    """A question to the user is the agent's own turn."""
    match data:
        case {"toolName": name, "arguments": dict(arguments)} if name == _ASKING_TOOL:
            question = arguments.get("question") or arguments.get("message")
            return Turn(Role.AGENT, text_of(question), at)
    return _TOOLS.turn(data["toolName"], data.get("arguments"), at)


class CopilotTranscripts(TranscriptSource):
    reader = CopilotReader

    def paths(self) -> Iterator[Path]:
        yield from paths.sessions_folder().glob(f"*/{paths.TRANSCRIPT_NAME}")
        yield from paths.sessions_folder().glob("*.jsonl")  # As earlier versions kept them.

    def name_of(self, path: Path) -> str:
        return path.parent.name if path.name == paths.TRANSCRIPT_NAME else path.stem
