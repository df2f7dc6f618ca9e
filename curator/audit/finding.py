"""What an audit reports."""

from enum import StrEnum
from pathlib import Path
from typing import NamedTuple


class Fault(StrEnum):
    STALE = "stale"
    REPEATED = "repeated"
    CONTRADICTORY = "contradictory"
    SECRET = "secret"
    BROKEN = "broken"
    OVERSIZED = "oversized"


class Finding(NamedTuple):
    file: Path
    line: int
    rule_line: int
    """The first line of the rule that `line` is in."""
    cause: Fault
    sentence: str
    subject: str = ""
    """The path or name that it is about, if there is one."""
