"""Cuts a turn down to what was said: without source code, logs and bulk output."""

import re

from curator.guard.hidden import COLOUR_CODE
from curator.transcripts.turn import Role, Turn

OMITTED = "[…]"

_BLOCK = re.compile(r'^[ \t]*(```|~~~|""").*?(?:^[ \t]*\1|\Z)|```.*?```', re.DOTALL | re.MULTILINE)
_PASTED_LINE = re.compile(
    r"""
      (?:\ {4}|\t)(?!\s*(?:[-*]|\d+\.)\ )                                   # indented code
    | \s*(?:
        [$❯>|]\  | [-=_*+─]{3} | \[[^\]\ ]+\](?![(:])                       # prompts and rules
      | @@ | diff\ -- | index\ \w+\.\. | [-+](?!\ [^\W\d]|\ [`*])           # diffs
      | E\ {2} | at\ \S+\ \( | File\ " | \S+\.\w+:\d+ | npm\ (?:ERR|WARN)   # failures and logs
      | (?:Traceback|FAIL|FAILED|PASS|PASSED|ERROR|WARN|WARNING|INFO|DEBUG|ok\ {2})\b
      | (?i:\w*(?:error|exception|warning)|fatal|panic|hint)(?:\[[\w-]+\])?:
      | \d{4}-\d\d-\d\d[T\ ]\d
      | // | /\* | \#[!a-z] | [{}\])] | </?\w | [\w.]+\ ?:?=\ ?\S+$         # source code
      | (?:def|class|func|fn|const|import|return)\ \S+(?:\ ?[(=].*|;?)$ | from\ \S+\ import\ )
    | .*(?:[{}]|\);|\):)\s*$
    """,
    re.VERBOSE,
)
_ERROR_WORDS = re.compile(
    r"(?i)not found|no such|no module|cannot|can't|could ?n[o']t|denied|refused|unknown|unrecogni"
    r"|invalid|missing|not (?:a |allowed|supported|installed)|requires|error|fatal|failed"
)
_MAX_SEARCHED_CHARACTERS = 200_000
_MAX_SHORT_BLOCK_CHARACTERS = 400


def prose(text: str) -> str:
    """The text with a mark in place of each stretch of code or pasted output."""
    lines: list[str] = []
    for raw in _BLOCK.sub(OMITTED, text[:_MAX_SEARCHED_CHARACTERS]).split("\n"):
        line = raw.rstrip().removesuffix("\\")  # Some agents take that for a new line.
        kept = OMITTED if line.strip() and _PASTED_LINE.match(line[:500]) else line
        previous = lines[-1] if lines else ""
        is_repeated_mark = previous == OMITTED and kept.strip() == OMITTED
        is_needless_blank = previous in ("", OMITTED) and not kept.strip()
        if not (is_repeated_mark or is_needless_blank):
            lines.append(kept)
    return "\n".join(lines).strip()


def without_long_blocks(text: str) -> str:
    """The text with a mark in place of each long code block. A short one is often a command."""

    def kept_if_short(block: re.Match[str]) -> str:
        return block[0] if len(block[0]) <= _MAX_SHORT_BLOCK_CHARACTERS else OMITTED

    return _BLOCK.sub(kept_if_short, text[:_MAX_SEARCHED_CHARACTERS]).strip()


def error_line(output: str) -> str:
    """The line of a failed command's output that best says why."""
    lines = [line.strip() for line in COLOUR_CODE.sub("", output).split("\n")]
    lines = [line for line in lines if line and not line.startswith("Exit code")]
    return next(filter(_ERROR_WORDS.search, lines), lines[-1] if lines else "")


def condensed(turn: Turn) -> str:
    """What is worth keeping or sending of a turn. It must be masked before it is cut short."""
    if turn.role is Role.COMMAND:
        command, more, _ = turn.text.replace("\\\n", " ").partition("\n")  # The rest is a script.
        if more:
            command += f" {OMITTED}"
        why = error_line(turn.output) if turn.failed else ""
        return "\n".join(filter(None, (command, why)))
    return prose(turn.text) if turn.role in (Role.USER, Role.AGENT, Role.CONTEXT) else turn.text
