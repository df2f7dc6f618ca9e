"""What a memory needs in order to name commands, and to stop them."""

import shlex

from curator.base.errors import InputError
from curator.formats import command_patterns
from curator.memory import named_commands
from curator.memory.model import Memory
from curator.memory.proposal import Proposal


def check(rule: Memory | Proposal) -> None:
    """Refuse a pattern that cannot work, and a stop rule that has nothing to stop."""
    for pattern in rule.commands:
        command_patterns.check(pattern)
    if rule.stop and not (rule.commands or rule.files):
        message = "A stop rule needs commands or files to stop."
        if suggested := named_commands.suggested(rule.text, for_stopping=True):
            options = " ".join(f"--command {shlex.quote(pattern)}" for pattern in suggested)
            message += f" Its text suggests: {options}"
        raise InputError(message)
