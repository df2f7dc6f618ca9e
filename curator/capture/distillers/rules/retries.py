"""Finds a command that failed for the way it was run, followed by the way that worked.

Only a few remedies are recognised, each of which shows that the two commands do the same job.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from curator.capture.distillers.distiller import Finding
from curator.memory import kinds
from curator.memory.model import Kind
from curator.transcripts.prose import error_line
from curator.transcripts.turn import Role, Turn

_INSPECTION = re.compile(
    r"(?:ls|cat|head|tail|grep|rg|find|sed|awk|echo|printf|pwd|cd|which|type|command|wc|tree|stat"
    r"|file|diff|test|\[|nl|sleep|rm|mv|cp|mkdir|touch|ps|kill|lsof|jq|true|git|gh|curl)(?:\s|$)"
    r"|.*(?: --help| --version| version$| -c [\"']| -e [\"'])"
)
_WRONG_PROGRAM = re.compile(
    r"(?i)command not found|: not found|not recognized as|no module named|externally.managed"
    r"|unsupported (?:url type|engine|protocol)|requires (?:python|node|go)"
    r"|use (?:pnpm|yarn|bun|uv)"
)
_NO_SUCH_TASK = re.compile(r"(?i)missing script|no rule to make target|unknown (?:command|task)")
_WRONG_ENVIRONMENT = re.compile(
    r"(?i)permission denied|operation not permitted|not set|must be set|environment variable"
    r"|connection refused|ECONNREFUSED|(?:could not|cannot) connect|is not running"
    r"|cannot find module|out of memory|ImproperlyConfigured"
)
_USAGE_ERRORS = (_WRONG_PROGRAM, _NO_SUCH_TASK, _WRONG_ENVIRONMENT)
# Installing the dependencies is not among these, as every agent knows to do that.
_PREPARATION = re.compile(
    r"docker(?:[ -]compose)? (?:up|start)|brew services start|nvm use"
    r"|.*\b(?:migrate|generate|codegen|bootstrap|setup)\b|\w+ (?:run )?build$"
)
_DECORATION = re.compile(r"\s+2>&1|\s+2>/dev/null|\s+\|\s.*|^cd /\S+ && |^timeout \d+ ")
_COMPOUND = re.compile(r"[\n;|<]|&&|&$|\$\(")
_VARIABLES = re.compile(r"(?:env )?(?:[A-Z_]+=\S* )*")
_MAX_COMMAND_CHARACTERS = 200
_MAX_CAUSE_CHARACTERS = 160
_MAX_TRIES = 5


@dataclass(frozen=True)
class Command:
    text: str
    variables: list[str]
    """Those that are set in front of it, as `NAME=value`."""
    words: list[str]


@dataclass
class Failure:
    command: Command
    cause: str
    preparations: list[str] = field(default_factory=list)
    """Commands that have prepared something since."""
    tries: int = 0


def _through_a_runner(failure: Failure, worked: Command) -> str | None:
    """`pytest` is not found, and `uv run pytest` works."""
    program = failure.command.words[0]
    if not _WRONG_PROGRAM.search(failure.cause) or program not in worked.words[1:]:
        return None
    runner = worked.words[: worked.words.index(program, 1)]
    if not {"run", "exec", "-m", "npx", "bunx", "uvx", "pnpm", "yarn"} & set(runner):
        return None
    return f"Run `{program}` as `{' '.join(runner)} {program}`."


def _with_another_program(failure: Failure, worked: Command) -> str | None:
    """`npm install` is refused, and `pnpm install` works."""
    old, *old_arguments = failure.command.words
    new, *new_arguments = worked.words
    is_same_job = old_arguments and old_arguments == new_arguments
    if old != new and is_same_job and _WRONG_PROGRAM.search(failure.cause):
        return f"Use `{new}`, not `{old}`."
    return None


def _under_another_name(failure: Failure, worked: Command) -> str | None:
    """`npm test` is a missing script, and `npm run test:unit` works."""
    program, *arguments = failure.command.words
    if not (arguments and _NO_SUCH_TASK.search(failure.cause)) or program != worked.words[0]:
        return None
    if arguments[-1] in worked.words[-1] and arguments[-1] != worked.words[-1]:
        return f"Use `{worked.text}`, not `{failure.command.text}`."
    return None


def _with_a_variable(failure: Failure, worked: Command) -> str | None:
    """`go test` may not write its cache, and `GOCACHE=/tmp/go go test` works."""
    added = [each for each in worked.variables if each not in failure.command.variables]
    if added and worked.words[:2] == failure.command.words[:2]:
        return f"Set `{' '.join(added)}` when running `{worked.words[0]}`."
    return None


def _after_a_preparation(failure: Failure, worked: Command) -> str | None:
    """`npm test` cannot connect, and works after `docker compose up`."""
    if failure.preparations and worked == failure.command:
        return f"Run `{failure.preparations[-1]}` before `{worked.text}`."
    return None


_REMEDIES: tuple[Callable[[Failure, Command], str | None], ...] = (
    _through_a_runner,
    _with_another_program,
    _under_another_name,
    _with_a_variable,
    _after_a_preparation,
)
"""Each gives the lesson in one sentence, if it is what made the difference."""


class Retries:
    def __init__(self) -> None:
        self._failures: list[Failure] = []

    def see(self, turn: Turn) -> list[Finding]:
        if turn.role is Role.EDIT:  # What works from here on may be due to the edit.
            self._failures = []
        if turn.role is not Role.COMMAND or turn.failed is None:
            return []
        command = _simple_command(turn.text) if turn.failed or self._failures else None
        if command is None:
            return []
        for failure in self._failures:
            failure.tries += 1
        self._failures = [failure for failure in self._failures if failure.tries <= _MAX_TRIES]
        cause = _usage_error(turn.output)
        if turn.failed and cause:
            self._failures.append(Failure(command, cause))
        # A pipe hides a command's own exit status, so there its output has to be believed.
        if turn.failed or (cause and "|" in turn.text):
            return []
        return self._worked(command, turn)

    def _worked(self, command: Command, turn: Turn) -> list[Finding]:
        for failure in self._failures:
            for remedy in _REMEDIES:
                if lesson := remedy(failure, command):
                    self._failures = []
                    return [_procedure(lesson, failure, command, turn)]
        # A command that now works as it stood failed by chance, or in a sandbox.
        self._failures = [failure for failure in self._failures if failure.command != command]
        if _PREPARATION.match(command.text):
            for failure in self._failures:
                failure.preparations.append(command.text)
        return []


def _simple_command(line: str) -> Command | None:
    """One command that does some work, without the filters and redirections around it."""
    text = _DECORATION.sub("", line.strip())
    if len(text) > _MAX_COMMAND_CHARACTERS or _COMPOUND.search(text):
        return None
    rest = _VARIABLES.sub("", text, count=1)
    if not rest.split() or _INSPECTION.match(rest):
        return None
    variables = [word for word in text.removesuffix(rest).split() if "=" in word]
    return Command(text, variables, rest.split())


def _usage_error(output: str) -> str:
    """The line of the output that shows the command to have been run the wrong way, if any."""
    lines = [line for line in output.split("\n") if any(e.search(line) for e in _USAGE_ERRORS)]
    return error_line("\n".join(reversed(lines)))


def _procedure(lesson: str, failure: Failure, worked: Command, turn: Turn) -> Finding:
    alone = " alone" if failure.command == worked else ""
    details = {
        "steps": [f"Run `{step}`." for step in (*failure.preparations, worked.text)],
        "dead_ends": [f"`{failure.command.text}`{alone} fails: {_shortened(failure.cause)}"],
    }
    text = kinds.compose(Kind.PROCEDURE, lesson, details)
    return Finding(Kind.PROCEDURE, text, worked.text, turn.number, weight=2)


def _shortened(cause: str) -> str:
    """Without the shell's prefix, and cut between words, so that no secret is halved."""
    cause = re.sub(r"^(?:\S*/)?\(?\w*(?:sh|eval)\)?:(?: line)? ?\d*:? ?", "", cause)
    if len(cause) <= _MAX_CAUSE_CHARACTERS:
        return cause
    return f"{cause[:_MAX_CAUSE_CHARACTERS].rpartition(' ')[0]} …"
