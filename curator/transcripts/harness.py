"""Separates what a person typed from the text that an agent's client adds to their messages."""

import re
from collections.abc import Iterable, Iterator

from curator.transcripts.turn import Role, Turn

DISTILLING_MARK = "[memcurator: distilling a session]"
"""Opens every prompt of ours, so that a session in which we asked a model is never captured."""

# Harnesses name their tags with a dash or an underscore, and start a line with them.
_HARNESS_TAG = r"(?:[a-z]+[-_])+[a-z]+|memories|memcurator|skill|INSTRUCTIONS|permissions"
_ANYWHERE = r"system-reminder|hook_context|memcurator[\w-]*|memories|ide_\w+"
_TASK_NOTICE = r"Read the output file to retrieve the result|Full transcript available at"
_INJECTED = re.compile(
    rf"^[ \t]*<({_HARNESS_TAG})(?: [^<>\n]*)?>.*?</\1>"
    rf"|(?:<|&lt;)({_ANYWHERE})\b.*?(?:(?:<|&lt;)/\2(?:>|&gt;)|\Z)"
    rf"|^(?:{_TASK_NOTICE}): [^\n]*"
    r"|^--- Content from referenced files ---.*?(?:^--- End of content ---|\Z)",
    re.DOTALL | re.MULTILINE,
)
_TYPED = re.compile(r"<(command-args|user-memory-input|user_query)>(.*?)</\1>", re.DOTALL)
_NOT_THE_USER = (
    "Caveat: The messages below",
    "[Request interrupted by user",
    "This session is being continued from",
    "Implement the following plan:",
    "PLEASE IMPLEMENT THIS PLAN",
    "# AGENTS.md instructions",
    "Another language model started to solve this problem",
    "Base directory for this skill:",
    "Stop hook feedback:",
    "System: Please continue.",
    "The user wants to clarify these questions.",
    "Read the output file to retrieve",
    "Full transcript available at",
)
_WHOLE_NOTICES = ("Warmup", "Tool loaded.", "Continue from where you left off.")
_HOOK_CONTEXT = re.compile(r"\w+(?::\w+)? hook (?:additional context|success):")


def user_turns(text: str, at: str | None, is_foreign: bool = False) -> Iterator[Turn]:
    """The turn for a message in the user's role. What they did not type is dropped, or is context.

    `is_foreign` says that the transcript shows somebody else to have written it.
    """
    text = _typed_part(text).strip()
    if text:
        yield Turn(Role.CONTEXT if is_foreign or _is_notice(text) else Role.USER, text, at)


def correction_turns(text: str, at: str | None) -> Iterator[Turn]:
    """What the user said when they turned a tool call down."""
    for turn in user_turns(text, at):
        turn.is_correction = True
        yield turn


def answer_turns(answers: Iterable[tuple[str, str]], at: str | None) -> Iterator[Turn]:
    """Questions that an agent asked through a form, each followed by the user's answer."""
    for question, answer in answers:
        if answer.strip():
            yield Turn(Role.AGENT, question, at)
            yield from user_turns(answer, at)


def _typed_part(text: str) -> str:
    if not ("<" in text or "&lt;" in text or "\n--- " in text):
        return text  # Most messages end here, without a search.
    typed = _TYPED.search(text)
    if typed and typed[1] == "user-memory-input":
        return f"Remember: {typed[2].strip()}"
    if typed and text.lstrip().startswith("<"):
        return typed[2]
    return _INJECTED.sub("", text)


def _is_notice(text: str) -> bool:
    return (
        text in _WHOLE_NOTICES or text.startswith(_NOT_THE_USER) or bool(_HOOK_CONTEXT.match(text))
    )
