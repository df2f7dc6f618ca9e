"""The shell-style patterns by which a memory names commands, and what they match in a line.

A pattern is matched against each simple command, and also matches one that has further arguments:
`npm install` matches `cd web && CI=1 npm install lodash`, and not `echo "npm install"`.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import dropwhile, pairwise
from typing import NamedTuple

from curator.base.errors import InputError
from curator.formats import shell

_QUOTED_TEXT = "…"
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh")
_MAX_DEPTH = 8


class _Wrapper(NamedTuple):
    """A program that runs the command which follows its own arguments."""

    options_with_values: Sequence[str] = ()
    operands: int = 0


_WRAPPERS = {
    "command": _Wrapper(),
    "env": _Wrapper(("-u", "-C")),
    "exec": _Wrapper(),
    "nice": _Wrapper(("-n",)),
    "nohup": _Wrapper(),
    "sudo": _Wrapper(("-u", "-g")),
    "time": _Wrapper(),
    "timeout": _Wrapper(("-k", "-s"), operands=1),
    "xargs": _Wrapper(("-I", "-L", "-P", "-d", "-n")),
}
_GIT_OPTIONS_WITH_VALUES = ("-C", "-c", "--git-dir", "--work-tree")


class CommandLine:
    """A line that an agent runs, parsed once for any number of patterns."""

    def __init__(self, line: str) -> None:
        self._commands = list(_commands_in(line, depth=0))

    def first_match(self, pattern: str) -> str | None:
        """The first of its commands that matches. Only a pattern with quotes looks inside any."""
        has_quotes = "'" in pattern or '"' in pattern
        wanted = " ".join(_without_quotes(pattern).split())
        for words in self._commands:
            visible = words if has_quotes else map(_unless_quoted_text, words)
            text = " ".join(visible) + " "
            if fnmatchcase(text, wanted) or fnmatchcase(text, f"{wanted} *"):
                return " ".join(words)
        return None


def required_text(pattern: str) -> str:
    """A piece of text that every matching line has. Most lines can be ruled out by that alone."""
    pieces: list[str] = re.split(r"""\[.*?\]|[*?\s'"\\]""", pattern)
    return max(pieces, key=len)


def check(pattern: str) -> None:
    if fault := _fault(pattern):
        raise InputError(f'The pattern "{pattern}" {fault}')


def is_valid(pattern: object) -> bool:
    return isinstance(pattern, str) and _fault(pattern) is None


def _fault(pattern: str) -> str | None:
    """Why a pattern would match every command, or could match none."""
    if not required_text(pattern):
        return "would match every command. Name a program in it."
    outside_quotes = re.sub(r"""'[^']*'|"[^"]*"|\\.""", "", pattern)
    if operator := re.search(r"[;&|<>\n]+", outside_quotes):
        return (
            f"has {operator[0]!r} in it, but is matched against one command at a time. "
            "Give each command as a pattern of its own."
        )
    return None


def _without_quotes(pattern: str) -> str:
    return pattern.replace("'", "").replace('"', "")


def _unless_quoted_text(word: str) -> str:
    """Only quoting puts a space into a word. `rm "build"` is the same command as `rm build`."""
    return word if len(word.split()) <= 1 else _QUOTED_TEXT


def _commands_in(line: str, depth: int) -> Iterator[list[str]]:
    for command in shell.parse(line).commands:
        yield from _readings(command.words, depth)
        if command.assignments:
            yield [*command.assignments, *command.words]


def _readings(words: list[str], depth: int) -> Iterator[list[str]]:
    """A command as it is written, and as what it comes to: `sudo /bin/rm x` is also `rm x`."""
    if not words or depth > _MAX_DEPTH:
        return
    yield words
    path, *arguments = words
    program = path.rpartition("/")[2]
    if program != path:
        yield from _readings([program, *arguments], depth + 1)
    elif program == "command" and arguments[:1] in (["-v"], ["-V"]):
        return  # It only looks the program up.
    elif wrapper := _WRAPPERS.get(program):
        wrapped = _after_options(arguments, wrapper.options_with_values)[wrapper.operands :]
        yield from _readings(list(dropwhile(shell.is_assignment, wrapped)), depth + 1)
    elif program == "git":
        yield ["git", *_after_options(arguments, _GIT_OPTIONS_WITH_VALUES)]
    elif program == "eval":
        yield from _commands_in(" ".join(arguments), depth + 1)
    elif program in _SHELLS and (script := _script_argument(arguments)):
        yield from _commands_in(script, depth + 1)


def _after_options(arguments: list[str], options_with_values: Sequence[str]) -> list[str]:
    position = 0
    while position < len(arguments) and arguments[position].startswith("-"):
        position += 2 if arguments[position] in options_with_values else 1
    return arguments[position:]


def _script_argument(arguments: list[str]) -> str | None:
    """What follows a shell's `-c`, which may be joined with other options, as in `-lc`."""
    for option, following in pairwise(arguments):
        if option.startswith("-") and not option.startswith("--") and "c" in option:
            return following
    return None
