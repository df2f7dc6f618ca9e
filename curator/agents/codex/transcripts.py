"""Codex CLI's transcripts, in both dialects.

The conversation is taken from events. The response items repeat it with injected text mixed in,
and are needed only for the older dialect's commands and for plans.
"""

import json
import re
import shlex
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from curator.agents.codex import paths
from curator.transcripts.harness import answer_turns, user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.tools import patched_files
from curator.transcripts.transcript import TranscriptSource
from curator.transcripts.turn import Record, Role, Session, Turn, clipped, plan, text_of

_HELD_BACK = 500
_REQUEST = re.compile(r"^## My request for Codex:\s*", re.MULTILINE)
_SHELLS = ("exec_command", "shell_command", "shell", "container.exec")
_ASKING_TOOL = "request_user_input"
# These hold text, but nothing new of the conversation.
_BOOKKEEPING_TYPES = ("world_state", "inter_agent_communication_metadata")
_BOOKKEEPING_EVENT = re.compile(
    r"agent_reasoning\w*|task_\w+|turn_\w+|\w*(?:error|warning)|background_event|\w+_review_mode"
    r"|\w+_(?:begin|end)|dynamic_tool_call_\w+|item_started"
)
_BOOKKEEPING_ITEMS = ("Reasoning", "Plan", "HookPrompt", "CollabAgentToolCall", "DynamicToolCall")
_EXIT = re.compile(r'(?:^Process exited with code|^Exit code:|"exit_code":) ?(-?\d+)', re.MULTILINE)
_RUNNING = re.compile(r"^Process running with session ID (\d+)", re.MULTILINE)
_PLAN_IN_CODE = re.compile(
    r"""step["']?\s*:\s*"(?P<step>(?:[^"\\]|\\.)*)"\s*,\s*["']?status["']?\s*:\s*"(?P<status>\w+)"""
)


class CodexReader(Reader):
    agent = "codex"
    format_name = "Codex"
    silent_parts = frozenset(("image", "local_image", "skill", "mention"))

    def __init__(self, session: Session, path: Path | None) -> None:
        super().__init__(session, path)
        self._has_items = False
        self._own_from = 0
        self._questions: dict[str, str] = {}
        """Those of the last form that the agent showed, by id."""
        self._recent: deque[Turn | None] = deque()
        """Held back, as they may yet be rolled back. None stands before each user's message."""

    @staticmethod
    def recognises(record: Record) -> bool:
        kinds = ("session_meta", "event_msg", "response_item", "turn_context")
        return record.get("type") in kinds and "payload" in record

    def feed(self, record: Record) -> Iterable[Turn]:
        self._recent.extend(self._turns(record))
        excess = len(self._recent) - _HELD_BACK
        released = [self._recent.popleft() for _ in range(excess)]
        return filter(None, released)

    def finish(self) -> Iterable[Turn]:
        return [*filter(None, self._recent), *self.unanswered()]

    def _message(self, text: str, at: str | None) -> Iterable[Turn | None]:
        request = _REQUEST.search(text) if text.lstrip().startswith("# ") else None
        if request:  # Its editor extension puts the open files in front of what was typed.
            text = text[request.end() :]
        return [None, *user_turns(text, at, self.session.is_subagent)]

    def _roll_back(self, messages: int) -> None:
        self.calls.clear()
        while messages > 0 and self._recent:
            if self._recent.pop() is None:
                messages -= 1

    def _turns(self, record: Record) -> Iterable[Turn | None]:
        kind, at = record.get("type"), record.get("timestamp")
        payload: Any = record.get("payload")
        if kind == "session_meta":
            self._read_session_fields(payload)
        elif record.get("ordinal", self._own_from) < self._own_from:
            pass  # A subagent's copy of its parent's history.
        elif kind == "event_msg":
            return self._event(payload, at)
        elif kind == "response_item":
            return self._response(payload, at)
        elif kind == "compacted":
            return [Turn(Role.CONTEXT, payload.get("message") or "(compacted)", at)]
        elif kind == "turn_context":
            self.session.model = payload.get("model")
        elif kind not in _BOOKKEEPING_TYPES:
            self.session.gaps.add_unknown(kind, record)
        return ()

    def _read_session_fields(self, meta: Record) -> None:
        session, git, source = self.session, meta.get("git") or {}, meta.get("source")
        if session.id is None:
            session.id, session.cwd = meta.get("id"), meta.get("cwd")
            session.branch, session.commit = git.get("branch"), git.get("commit_hash")
            session.provider = meta.get("model_provider")
            spawned = isinstance(source, dict) and "subagent" in source
            session.is_subagent = spawned or meta.get("thread_source") == "subagent"
            self._has_items = meta.get("history_mode") == "paginated"
            self._own_from = meta.get("subagent_history_start_ordinal") or 0

    def _event(self, event: Record, at: str | None) -> Iterable[Turn | None]:
        kind = event["type"]
        if kind == "item_completed":
            return self._item(event["item"], at)
        if kind == "user_message":
            return [*self.unanswered(), *self._message(event["message"], at)]
        if kind == "agent_message":
            return [Turn(Role.AGENT, event["message"], at)]
        if kind == "thread_rolled_back":
            self._roll_back(event["num_turns"])
        elif not _BOOKKEEPING_EVENT.fullmatch(kind):
            self.session.gaps.add_unknown(kind, event)
        return ()

    def _item(self, item: Record, at: str | None) -> Iterable[Turn | None]:
        kind = item["type"]
        if kind == "UserMessage":
            return self._message(self.message_text(item["content"]), at)
        if kind == "AgentMessage":
            return [Turn(Role.AGENT, self.message_text(item["content"]), at)]
        if kind == "CommandExecution":
            code, output = item.get("exit_code"), clipped(item.get("aggregated_output") or "")
            ran = code is not None and item.get("status") != "declined"
            failed = str(code) != "0" if ran else None
            return [Turn(Role.COMMAND, _command(item["command"]), at, output, failed)]
        if kind == "FileChange" and item.get("status", "completed") == "completed":
            return [Turn(Role.EDIT, "\n".join(item["changes"]), at, failed=False)]
        if kind == "McpToolCall":
            return [Turn(Role.TOOL, f"{item.get('server')} {item.get('tool')}", at)]
        if kind not in ("FileChange", *_BOOKKEEPING_ITEMS):
            self.session.gaps.add_unknown(kind, item)
        return ()

    def _response(self, item: Record, at: str | None) -> Iterable[Turn]:
        kind = item["type"]
        if kind in ("function_call", "custom_tool_call"):
            self._call(item, at)
        elif kind.endswith("call_output") and (turn := self.calls.pop(item["call_id"], None)):
            return self._result(turn, text_of(item["output"]))
        return ()

    def _call(self, call: Record, at: str | None) -> None:
        name, raw = call["name"], call.get("arguments") or call.get("input") or "{}"
        turn: Turn | None
        if name == "update_plan":
            turn = plan(json.loads(raw)["plan"], at)
        elif name == "exec":
            steps = [step.groupdict() for step in _PLAN_IN_CODE.finditer(raw)]
            turn = plan(steps, at) if steps and "update_plan" in raw else None
        elif name == _ASKING_TOOL:
            self._questions = {
                each["id"]: each["question"] for each in json.loads(raw)["questions"]
            }
            turn = Turn(Role.TOOL, name, at)
        elif self._has_items:
            turn = None
        elif name in _SHELLS:
            arguments = json.loads(raw)
            turn = Turn(Role.COMMAND, _command(arguments.get("cmd") or arguments["command"]), at)
        elif name == "write_stdin":  # It polls a command that is still running.
            turn = self.calls.pop(("process", str(json.loads(raw)["session_id"])), None)
        elif name == "apply_patch":
            turn = Turn(Role.EDIT, patched_files(raw), at)
        else:
            turn = Turn(Role.TOOL, name, at)
        if turn:
            self.await_result(call["call_id"], turn)

    def _result(self, turn: Turn, result: str) -> Iterable[Turn]:
        if turn.text == _ASKING_TOOL and result.startswith('{"answers"'):
            answers = [
                (self._questions[key], text_of(given["answers"]).replace("user_note: ", ""))
                for key, given in json.loads(result)["answers"].items()
            ]
            return answer_turns(answers, turn.at)
        header, found, output = result.partition("Output:\n")
        if not found:
            is_json = result.startswith('{"output"')
            output = json.loads(result)["output"] if is_json else result
        turn.output = clipped(turn.output + (output or ""))
        if running := _RUNNING.search(header):
            self.await_result(("process", running[1]), turn)
            return ()
        code = _EXIT.search(header)
        turn.failed = code[1] != "0" if code else None
        if turn.role is not Role.COMMAND and (turn.failed or "failed" in header[:40]):
            turn.mark_not_applied()
        return [turn]


def _command(command: Any) -> str:
    if isinstance(command, str):
        return command
    match command:
        case [_shell, "-lc" | "-c", script]:
            return str(script)
    return shlex.join(command)


class CodexTranscripts(TranscriptSource):
    reader = CodexReader

    def paths(self) -> Iterator[Path]:
        for place in ("sessions", "archived_sessions"):
            yield from (paths.folder() / place).rglob("rollout-*.jsonl*")
