"""Conversations from anywhere: a JSON list of messages, or pasted text with speakers' names."""

import re
from collections.abc import Iterable, Iterator

from curator.guard.hidden import COLOUR_CODE
from curator.memory.text import keyword
from curator.transcripts.harness import user_turns
from curator.transcripts.reader import Reader
from curator.transcripts.turn import Record, Role, Turn, clipped, text_of

_SPEAKERS = {
    **dict.fromkeys(("user", "human", "me", "you", "用户", "我"), Role.USER),
    **dict.fromkeys(("assistant", "agent", "ai", "model", "bot", "助手"), Role.AGENT),
    **dict.fromkeys(
        ("claude", "chatgpt", "gpt", "codex", "gemini", "copilot", "cursor"), Role.AGENT
    ),
    **dict.fromkeys(("system", "developer"), Role.CONTEXT),
    **dict.fromkeys(("tool", "function"), Role.TOOL),
}
_SPEAKER_FIELDS = ("role", "speaker", "sender", "from", "author")
_NAME = "|".join(_SPEAKERS)
_LABEL = re.compile(
    rf" {{0,3}}(?:\[[\d:. /apm-]{{4,25}}\] *)?(?:"
    rf"(?:#+ *)?[*_]{{0,2}}(?:github |google |openai )?(?P<before_colon>{_NAME})"
    rf"(?: code| cli| chat| agent|[ -]?[\d.]+o?)?"
    rf"(?: said| \([^)\n]{{1,30}}\))?[*_]{{0,2}} ?[:：][*_]{{0,2}}"
    rf"|(?:#+ *|\*\*|_\*\*)(?P<as_heading>{_NAME})[*_]*\s*$"
    rf"|\[(?P<in_brackets>{_NAME})\]:?"
    r"|(?P<prompt_mark>[>❯›](?= \S))|[⏺●✦](?= )) *",
    re.IGNORECASE,
)
_LONGEST_TURN = 1024 * 1024


class MessageListReader(Reader):
    format_name = "a JSON list of messages"
    recognises_broadly = True

    @staticmethod
    def recognises(record: Record) -> bool:
        return _role(record) is not None

    def feed(self, record: Record) -> Iterable[Turn]:
        fields = {keyword(name): value for name, value in record.items()}
        content = fields.get("content") or fields.get("text") or fields.get("parts")
        at = fields.get("timestamp") or fields.get("createdat")
        role = _role(record)
        text = text_of(content or fields.get("message") or fields.get("value"))
        return _turns(role, text, str(at) if at else None) if role else ()


def is_chat(head: str) -> bool:
    return any(True for _ in read_chat(head.splitlines()))


def read_chat(lines: Iterable[str]) -> Iterator[Turn]:
    """Each turn opens with a name, or with a mark as an agent's own screen draws it."""
    role: Role | None = None
    said: list[str] = []
    size = 0
    in_code = False
    has_names = False
    for raw in lines:
        line = COLOUR_CODE.sub("", raw).rstrip("\r\n").replace("\u00a0", " ")
        label = None if in_code else _LABEL.match(line)
        if label:
            has_names = has_names or bool(_name_in(label))
            if next_role := _role_opened_by(label, said, has_names):
                if role:
                    yield from _turns(role, "\n".join(said), None)
                role = next_role
                said = []
                size = 0
                line = line[label.end() :]
        if role and line.lstrip().startswith("```"):
            in_code = not in_code
        size += len(line)
        if size < _LONGEST_TURN:
            said.append(line)
    if role:
        yield from _turns(role, "\n".join(said), None)


def _name_in(label: re.Match[str]) -> str | None:
    return label["before_colon"] or label["as_heading"] or label["in_brackets"]


def _role_opened_by(label: re.Match[str], said: list[str], has_names: bool) -> Role | None:
    """None if the label opens no turn. Where speakers have names, a mark such as `>` never does."""
    if name := _name_in(label):
        return _SPEAKERS[name.casefold()]
    if has_names:
        return None
    if label["prompt_mark"]:
        return None if _is_introduced(said) else Role.USER
    return Role.AGENT


def _is_introduced(said: list[str]) -> bool:
    """Whether a `>` that follows these lines is a quotation in them, rather than a prompt."""
    last_words = next(filter(str.strip, reversed(said)), "")
    return bool(said) and (bool(said[-1].strip()) or last_words.endswith(":"))


def _role(record: Record) -> Role | None:
    for name, value in record.items():
        if isinstance(value, str) and name.lower() in _SPEAKER_FIELDS:
            return _SPEAKERS.get(keyword(value))
    return None


def _turns(role: Role, text: str, at: str | None) -> Iterable[Turn]:
    if role is Role.USER:
        return user_turns(text, at)
    if role is Role.TOOL:
        return [Turn(role, "tool", at, clipped(text))]
    return [Turn(role, text.strip(), at)] if text.strip() else ()
