"""What a memory needs in order to name commands, and to stop them."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from curator.base.errors import InputError
from curator.base.words import all_of
from curator.formats import command_patterns
from curator.memory import named_commands
from curator.memory.model import Kind, Memory
from curator.memory.proposal import Proposal
from curator.memory.text import distinct


class Draft(NamedTuple):
    """What is filled in when a person begins to make a stop rule of a memory."""

    commands: tuple[str, ...]
    stop: bool


def draft(memory: Memory) -> Draft:
    """Commands that the text advises are offered too, but not for stopping."""
    text = memory.text
    if memory.commands or memory.stop:
        forbids = any(named_commands.forbids_command(text, each) for each in memory.commands)
        return Draft(memory.commands, memory.stop or forbids)
    if forbidden := named_commands.suggested(text, for_stopping=True):
        return Draft(tuple(forbidden), stop=True)
    if memory.files and named_commands.forbids_writing(text):
        return Draft((), stop=True)
    advised = tuple(named_commands.suggested(text))
    return Draft(advised, stop=memory.kind is Kind.DIRECTIVE and not advised)


def warning_about_files(commands: Sequence[str], files: Sequence[str]) -> str:
    """A rule about commands often has files only as its scope, and stopping those may surprise."""
    if not (commands and files):
        return ""
    return f"It also refuses every write to {all_of(files)}."


def carried_over(correction: Memory, corrected: Sequence[Memory]) -> Memory:
    """A correction of a stop rule stops just what that rule did, and nothing that it suggests."""
    rules = [memory for memory in corrected if memory.stop]
    if not rules or correction.stop or correction.kind is Kind.PROGRESS:
        return correction
    return correction.replace(
        stop=True,
        commands=distinct(pattern for rule in rules for pattern in rule.commands),
        files=distinct(path for rule in rules for path in rule.files),
    )


def check(rule: Memory | Proposal) -> None:
    """Refuse a pattern that cannot work, and a stop rule that would stop nothing."""
    for pattern in rule.commands:
        command_patterns.check(pattern)
    if rule.stop and rule.kind is Kind.PROGRESS:
        raise InputError("A progress note cannot be a stop rule, as the next note takes its place.")
    if rule.stop and not (rule.commands or rule.files):
        message = "A stop rule needs commands or files to stop."
        if suggested := named_commands.suggested(rule.text, for_stopping=True):
            options = " ".join(f"--command {shlex.quote(pattern)}" for pattern in suggested)
            message += f" Its text suggests: {options}"
        raise InputError(message)
