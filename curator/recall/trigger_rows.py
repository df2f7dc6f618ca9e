"""What the index holds of a memory so that `triggers.py` can find it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from curator.base import globs
from curator.formats import command_patterns
from curator.formats.curated import Entry
from curator.memory import named_commands
from curator.recall import error_texts
from curator.recall.index_files import Effect


class TriggerRow(NamedTuple):
    source: Literal["command", "output", "write"]
    required_text: str
    """A piece of whatever matches, by which most rows are ruled out without matching them."""
    pattern: str
    effect: Effect


def of_memory(entry: Entry) -> Iterator[TriggerRow]:
    stops = entry.get("stop", False)
    for pattern in entry.get("commands", ()):
        effect: Effect = "serve"
        if stops:
            effect = "stop"
        elif named_commands.forbids_command(entry["text"], pattern):
            effect = "count"
        yield TriggerRow("command", command_patterns.required_text(pattern), pattern, effect)
    is_rule_on_files = entry["kind"] == "directive" and bool(entry["files"])
    if stops or (is_rule_on_files and named_commands.forbids_writing(entry["text"])):
        for file in entry["files"]:
            yield TriggerRow("write", "", globs.with_its_folder(file), "stop" if stops else "count")
    if entry["kind"] != "progress":
        for message in error_texts.of_memory(entry):
            yield TriggerRow("output", max(message.split(), key=len), message, "serve")
