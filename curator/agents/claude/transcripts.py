"""Claude Code's transcripts."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from curator.agents.claude import paths
from curator.transcripts.harness import user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.transcript import TranscriptSource
from curator.transcripts.turn import Record, Role, Session, Turn, clipped, plan, text_of

_OWN_TYPES = ("summary", "file-history-snapshot", "queue-operation", "permission-mode", "progress")
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SUBJECTS = ("file_path", "pattern", "path", "url", "query", "description")
_REJECTED = "The user doesn't want to"
_USER_SAID = re.compile(r"the user said:\s*|reason for the rejection:\s*")
_NEVER_RAN = re.compile(
    r"The user doesn't|\[Request interrupted|<tool_use_error>|Claude requested perm|Permission "
    r"|[^\n]{0,200}(?:requires approval|was blocked|hook error)"
)
_SHELL_OUTPUT = re.compile(r"</?bash-std(?:out|err)>")


class ClaudeReader(Reader):
    agent = "claude"
    format_name = "Claude Code"

    def __init__(self, session: Session, path: Path | None) -> None:
        super().__init__(session, path)
        self._tasks: dict[str, Record] = {}

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        is_turn = kind in ("user", "assistant") and isinstance(record.get("message"), dict)
        return is_turn or "parentUuid" in record or kind in _OWN_TYPES

    def feed(self, record: Record) -> Iterable[Turn]:
        kind = record.get("type")
        if kind == "assistant":
            return self._assistant(record)
        if kind == "user":
            return self._user(record)
        if kind == "attachment" and record["attachment"].get("type") == "queued_command":
            queued = record["attachment"]
            is_typed = queued.get("commandMode", "prompt") == "prompt" and _is_human(queued)
            is_foreign = not (is_typed and _is_human(record))
            return user_turns(text_of(queued["prompt"]), record.get("timestamp"), is_foreign)
        return ()

    def _assistant(self, record: Record) -> Iterator[Turn]:
        at, content = record.get("timestamp"), record["message"]["content"]
        if self.session.id is None:
            self._note(record)
        blocks: Any = [{"type": "text", "text": content}] if isinstance(content, str) else content
        for block in blocks:
            kind = block.get("type")
            if kind == "text" and block["text"].strip():
                yield Turn(Role.AGENT, block["text"], at)
            elif kind == "tool_use":
                self.await_result(block.get("id"), self._call(block["name"], block["input"], at))

    def _user(self, record: Record) -> Iterator[Turn]:
        at, content = record.get("timestamp"), record["message"]["content"]
        self._note(record)
        texts = []
        for block in [content] if isinstance(content, str) else content:
            if isinstance(block, dict) and block.get("type") == "tool_result":
                yield from self._result(block, record)
            else:
                texts.append(text_of(block))
        text = "\n".join(texts)
        if text.startswith("<bash-input>"):
            command = text.removeprefix("<bash-input>").partition("</bash-input>")[0]
            self.await_result("shell", Turn(Role.COMMAND, command.strip(), at))
        elif text.startswith("<bash-std") and (shell := self.calls.pop("shell", None)):
            shell.output = clipped(_SHELL_OUTPUT.sub("", text))
            yield shell
        elif text and not record.get("isMeta"):
            yield from self.unanswered()
            yield from user_turns(text, at, not _is_human(record))

    def _note(self, record: Record) -> None:
        session = self.session
        if session.id is None:
            session.is_subagent = bool(record.get("isSidechain"))
        session.id = record.get("sessionId") or session.id
        session.cwd = session.cwd or record.get("cwd")
        session.branch = record.get("gitBranch") or session.branch
        session.is_subagent &= bool(record.get("isSidechain"))

    def _call(self, name: str, arguments: Record, at: str | None) -> Turn:
        if name in ("Bash", "PowerShell"):
            return Turn(Role.COMMAND, arguments["command"], at)
        if name in _EDITORS:
            return Turn(Role.EDIT, arguments.get("file_path") or arguments["notebook_path"], at)
        if name == "TodoWrite":
            return plan(arguments["todos"], at)
        if name == "TaskCreate":
            task = {"content": arguments["subject"], "status": "pending"}
            self._tasks[str(len(self._tasks) + 1)] = task
            return plan(self._tasks.values(), at)
        if name == "TaskUpdate" and (known := self._tasks.get(str(arguments.get("taskId")))):
            known["status"] = arguments.get("status", known["status"])
            return plan(self._tasks.values(), at)
        subject = next((arguments[key] for key in _SUBJECTS if key in arguments), "")
        return Turn(Role.TOOL, f"{name} {subject}".strip(), at)

    def _result(self, block: Record, record: Record) -> Iterator[Turn]:
        output, is_error = text_of(block.get("content")), bool(block.get("is_error"))
        turn = self.calls.pop(block.get("tool_use_id"), None)
        said = _USER_SAID.search(output) if output.startswith(_REJECTED) else None
        if turn:
            turn.failed = None if is_error and _NEVER_RAN.match(output) else is_error
            turn.output = clipped(output[: said.start()] if said else output)
            if is_error and turn.role in (Role.EDIT, Role.PLAN):
                turn.role, turn.text = Role.TOOL, f"Not applied: {turn.text}"
            yield turn
        # A command that ran can print the same sentence, but it is then no error of this kind.
        if said and (is_error or turn is None):
            words = output[said.end() :].partition("\n\nNote: ")[0]
            for correction in user_turns(words, record.get("timestamp")):
                correction.is_correction = True
                yield correction


def _is_human(record: Record) -> bool:
    origin: Any = record.get("origin") or {}
    if record.get("isSidechain") or record.get("isCompactSummary") or record.get("isMeta"):
        return False
    return bool(origin.get("kind", "human") == "human")


class ClaudeTranscripts(TranscriptSource):
    reader = ClaudeReader

    def paths(self) -> Iterator[Path]:
        files = paths.folder().glob("projects/*/*.jsonl")
        return (path for path in files if not path.name.startswith("agent-"))  # Subagents'.
