"""Finds a command that failed for the way it was run, followed by the way that worked."""

import re
from dataclasses import dataclass, field

from curator.capture.distillers.distiller import Finding
from curator.memory import kinds
from curator.memory.model import Kind
from curator.transcripts.prose import complaint
from curator.transcripts.turn import Role, Turn

_INSPECTION = re.compile(
    r"(?:ls|cat|head|tail|grep|rg|find|sed|awk|echo|printf|pwd|cd|which|type|command|wc|tree|stat"
    r"|file|diff|test|\[|nl|sleep|rm|mv|cp|mkdir|touch|ps|kill|lsof|jq|true|git|gh|curl)(?:\s|$)"
    r"|.*(?: --help| --version| -c [\"']| -e [\"'])"
)
_USAGE_ERROR = re.compile(
    r"(?i)command not found|: not found|not recognized as|binary not found|no module named"
    r"|missing script|no rule to make target|unknown (?:option|flag|command|task|argument)"
    r"|unrecognized (?:option|argument)|no such (?:option|command)"
    r"|invalid (?:option|choice)"
    r"|permission denied|operation not permitted|connection refused|ECONNREFUSED|could not connect"
    r"|cannot connect|externally.managed|unsupported (?:url type|engine|protocol)|EUNSUPPORTED"
    r"|ERESOLVE|requires (?:python|node|go)|(?:is )?not set|must be set|environment variable"
    r"|cannot find module|could not find|out of memory|(?:read|find|open|no) \S*package\.json"
    r"|is not running|use (?:pnpm|yarn|bun|uv)|ImproperlyConfigured|exec format error"
)
_SETTING_UP = re.compile(
    r"(?:docker(?:[ -]compose)? (?:up|start|run)|(?:npm|pnpm|yarn|bun) (?:install|ci|i)$|uv sync"
    r"|(?:poetry|bundle) install|make (?!test|lint|check)|source |nvm use|brew services start"
    r"|go mod (?:download|tidy)|chmod \+x|pip install -[er]"
    r"|.*\b(?:migrate|generate|bootstrap|setup)\b)"
)
_PURPOSES = {
    "run the tests": r"test|spec|jest",
    "lint": r"lint|ruff check|clippy",
    "install the dependencies": r"\b(?:install|sync|ci)$|install -r",
    "build": r"\bbuild\b",
}
_DECORATION = re.compile(r"\s+2>&1|\s*\|\s*(?:head|tail)\b[^|&;]*$|^cd /\S+ && |^timeout \d+ ")
_PIPED = re.compile(r"\||;|&$")
_MAX_COMMAND_CHARACTERS = 200
_MAX_TRIES = 5


@dataclass
class _Failure:
    command: str
    why: str
    since: list[str] = field(default_factory=list)
    """Commands that have been run after it, and worked."""
    tries: int = 0


class Retries:
    def __init__(self) -> None:
        self._failures: list[_Failure] = []

    def see(self, turn: Turn) -> list[Finding]:
        if turn.role is Role.EDIT:  # What works from here on may be due to the edit.
            self._failures = []
        if turn.role is not Role.COMMAND or turn.failed is None:
            return []
        if not (turn.failed or self._failures):
            return []
        command = _DECORATION.sub("", turn.text.strip())
        if (
            len(command) > _MAX_COMMAND_CHARACTERS
            or "\n" in command
            or _INSPECTION.match(_without_prefixes(command))
        ):
            return []
        for failure in self._failures:
            failure.tries += 1
        self._failures = [failure for failure in self._failures if failure.tries <= _MAX_TRIES]
        if not turn.failed:
            # A pipe hides a command's own exit status, so there its output has to be believed.
            is_doubtful = _PIPED.search(turn.text) and _USAGE_ERROR.search(turn.output)
            return [] if is_doubtful else self._worked(command, turn)
        errors = [line for line in turn.output.split("\n") if _USAGE_ERROR.search(line)]
        why = complaint("\n".join(reversed(errors)))
        if why and all(failure.command != command for failure in self._failures):
            self._failures.append(_Failure(command, why))
        return []

    def _worked(self, command: str, turn: Turn) -> list[Finding]:
        fixed = [failure for failure in self._failures if _is_same_job(failure.command, command)]
        self._failures = [failure for failure in self._failures if failure not in fixed]
        for failure in self._failures:
            failure.since.append(command)
        if not fixed:
            return []
        first = fixed[0]
        preparations = [earlier for earlier in first.since if _SETTING_UP.match(earlier)]
        if first.command == command and not preparations:
            return []  # The failure was random, or came from a sandbox.
        details = {
            "steps": [f"Run `{step}`." for step in (*preparations, command)],
            "dead_ends": [_dead_end(failure, command) for failure in fixed],
        }
        text = kinds.compose(Kind.PROCEDURE, _title(first.command, command, preparations), details)
        return [Finding(Kind.PROCEDURE, text, command, turn.number, weight=2)]


def _without_prefixes(command: str) -> str:
    """The command without the folder and the variables that are set for it."""
    return re.sub(r"^(?:cd \S+ && |env |sudo |\w+=\S* )+", "", command)


def _without_options(words: list[str]) -> list[str]:
    return [word for word in words if not word.startswith("-")]


def _is_same_job(failed: str, worked: str) -> bool:
    old = _without_prefixes(failed).split()
    new = _without_prefixes(worked).split()
    if not old or not new:
        return False
    is_wrapped = " ".join(old) in " ".join(new)
    has_other_program = len(old) > 1 and old[1:] == new[1 - len(old) :]
    has_other_options = _without_options(old) == _without_options(new)
    purpose = _purpose(failed)
    is_setup = _SETTING_UP.match(worked) and not _SETTING_UP.match(failed)
    has_same_purpose = purpose is not None and purpose == _purpose(worked)
    is_install = re.search(r"\b(?:install|add)\b", worked) and "install" not in failed
    if is_install or (is_setup and not has_same_purpose):
        return False
    return is_wrapped or has_other_program or has_other_options or has_same_purpose


def _purpose(command: str) -> str | None:
    start = " ".join(_without_prefixes(command).split()[:4])
    return next((name for name, signs in _PURPOSES.items() if re.search(signs, start)), None)


def _title(failed: str, worked: str, preparations: list[str]) -> str:
    if failed == worked:
        return f"Run `{preparations[-1]}` before `{worked}`."
    old = _without_prefixes(failed).split()
    new = _without_prefixes(worked).split()
    settings = [
        word for word in worked.split() if re.match(r"[A-Z_]+=", word) and word not in failed
    ]
    if settings and old[0] == new[0]:
        return f"Set `{' '.join(settings)}` when running `{new[0]}`."
    if len(old) == len(new) > 1 and old[0] != new[0] and old[1:] == new[1:]:
        return f"Use `{new[0]}`, not `{old[0]}`."
    purpose = _purpose(worked)
    return f"To {purpose}, use `{worked}`." if purpose else f"Use `{worked}`, not `{failed}`."


def _dead_end(failure: _Failure, worked: str) -> str:
    alone = " alone" if failure.command == worked else ""
    return f"`{failure.command}`{alone} fails: {_short(failure.why)}"


def _short(why: str) -> str:
    """Without the shell's prefix, and cut between words, so that no secret is halved."""
    why = re.sub(r"^(?:\S*/)?\(?\w*(?:sh|eval)\)?:(?: line)? ?\d*:? ?", "", why)
    return why if len(why) <= 160 else f"{why[:160].rpartition(' ')[0]} …"
