"""Claude Code's transcripts."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from curator.agents.claude import paths
from curator.agents.claude.queued import QueuedMessages
from curator.transcripts.harness import answer_turns, correction_turns, user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.transcript import TranscriptSource
from curator.transcripts.turn import Record, Role, Session, Turn, clipped, plan, text_of

_OWN_TYPES = ("summary", "file-history-snapshot", "queue-operation", "permission-mode", "progress")
_BOOKKEEPING_TYPES = (*_OWN_TYPES, "system", "last-prompt")
"""Records that hold text, but nothing new of the conversation."""
_ASKING_TOOL = "AskUserQuestion"
_ANSWER = re.compile(
    r'"(?P<question>.+?)"="(?P<answer>.*?)"(?: user notes: (?P<notes>.*?))?'
    r'(?:, (?=")|\. You can now continue|\.?\Z)',
    re.DOTALL,
)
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
    recognises_broadly = True
    silent_parts = frozenset(("image", "document"))

    def __init__(self, session: Session, path: Path | None) -> None:
        super().__init__(session, path)
        self._tasks: dict[str, Record] = {}
        self._queued = QueuedMessages()
        self._odd_calls: dict[object, str] = {}
        """The tools of calls with unexpected arguments, by id."""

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
        if kind == "attachment":
            return self._attachment(record)
        if kind == "queue-operation":
            self._queued.feed(record)
        elif kind not in _BOOKKEEPING_TYPES and not str(kind).startswith("api-request"):
            self.session.gaps.add_unknown(kind, record)
        return ()

    def finish(self) -> Iterable[Turn]:
        return [*self.unanswered(), *self._queued.remaining()]

    def _attachment(self, record: Record) -> Iterable[Turn]:
        attachment = record["attachment"]
        if attachment.get("type") != "queued_command":
            return ()
        is_typed = attachment.get("commandMode", "prompt") == "prompt" and _is_human(attachment)
        is_foreign = not (is_typed and _is_human(record))
        text = self.message_text(attachment["prompt"])
        return self._queued.without_repeats(user_turns(text, record.get("timestamp"), is_foreign))

    def _assistant(self, record: Record) -> Iterator[Turn]:
        at, content = record.get("timestamp"), record["message"]["content"]
        if self.session.id is None:
            self._read_session_fields(record)
        yield from self._queued.taken_in()
        if record.get("isApiErrorMessage"):  # The client wrote this, not the model.
            return
        blocks: Any = [{"type": "text", "text": content}] if isinstance(content, str) else content
        for block in blocks:
            kind = block.get("type")
            if kind == "text":
                if block["text"].strip():
                    yield Turn(Role.AGENT, block["text"], at)
            elif kind == "tool_use":
                self._await_call(block, at)
            elif not str(kind).endswith(("thinking", "_tool_use", "_tool_result")):
                self.session.gaps.add_unknown(kind, block)

    def _user(self, record: Record) -> Iterator[Turn]:
        at, content = record.get("timestamp"), record["message"]["content"]
        self._read_session_fields(record)
        parts = []
        for block in content if isinstance(content, list) else [content]:
            if isinstance(block, dict) and block.get("type") == "tool_result":
                yield from self._result(block, record)
            else:
                parts.append(block)
        text = self.message_text(parts)
        if text.startswith("<bash-input>"):
            command = text.removeprefix("<bash-input>").partition("</bash-input>")[0]
            self.await_result("shell", Turn(Role.COMMAND, command.strip(), at))
        elif text.startswith("<bash-std") and (shell := self.calls.pop("shell", None)):
            shell.output = clipped(_SHELL_OUTPUT.sub("", text))
            yield shell
        elif text and not record.get("isMeta"):
            yield from self.unanswered()
            yield from self._queued.without_repeats(user_turns(text, at, not _is_human(record)))

    def _read_session_fields(self, record: Record) -> None:
        session = self.session
        if session.id is None:
            session.is_subagent = bool(record.get("isSidechain"))
        session.id = record.get("sessionId") or session.id
        session.cwd = session.cwd or record.get("cwd")
        session.branch = record.get("gitBranch") or session.branch
        session.is_subagent &= bool(record.get("isSidechain"))

    def _await_call(self, block: Record, at: str | None) -> None:
        name, arguments = block["name"], block["input"]
        try:
            turn = self._call(name, arguments, at)
        except (KeyError, TypeError, AttributeError):
            turn = Turn(Role.TOOL, name, at)
            self._odd_calls[block.get("id")] = name
        self.await_result(block.get("id"), turn)

    def _call(self, name: str, arguments: Record, at: str | None) -> Turn:
        if name in ("Bash", "PowerShell") and "rerun" not in arguments:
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
        # Models get arguments wrong. Only if the client accepted them has the format changed.
        if (tool := self._odd_calls.pop(block.get("tool_use_id"), None)) and not is_error:
            self.session.gaps.add_changed(tool)
        said = _USER_SAID.search(output) if output.startswith(_REJECTED) else None
        if turn and turn.role is Role.TOOL and turn.text == _ASKING_TOOL and not is_error:
            yield from answer_turns(_answers(record, output), record.get("timestamp"))
        elif turn:
            turn.failed = None if is_error and _NEVER_RAN.match(output) else is_error
            turn.output = clipped(output[: said.start()] if said else output)
            if is_error and turn.role in (Role.EDIT, Role.PLAN):
                turn.mark_not_applied()
            yield turn
        # A command that ran can print the same sentence, but it is then no error of this kind.
        if said and (is_error or turn is None):
            words = output[said.end() :].partition("\n\nNote: ")[0]
            yield from correction_turns(words, record.get("timestamp"))


def _answers(record: Record, output: str) -> Iterator[tuple[str, str]]:
    """Each question of a form, and its answer with any notes that were typed beside it."""
    result = record.get("toolUseResult")
    if isinstance(result, dict) and "answers" in result:
        annotations = result.get("annotations") or {}
        answers = [
            (question, text_of(answer), annotations.get(question, {}).get("notes"))
            for question, answer in result["answers"].items()
        ]
    else:  # Some versions keep only the text that the model was given.
        answers = _ANSWER.findall(output)
    for question, answer, notes in answers:
        yield question, f"{answer}\n{notes}" if notes and notes != answer else answer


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
