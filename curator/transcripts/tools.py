"""Makes turns of tool calls, for agents that differ only in what they call their tools."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from curator.transcripts.turn import Role, Turn, clipped, plan, text_of

_PATH_FIELDS = ("file_path", "filePath", "path", "absolute_path", "notebook_path")
_SUBJECT_FIELDS = (*_PATH_FIELDS, "pattern", "url", "query", "description")
_PATCHED_FILE = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$", re.MULTILINE)
_OUR_NOTES = re.compile(r"\s*^(?:<memcurator>|&lt;memcurator&gt;)$.*", re.DOTALL | re.MULTILINE)


class ToolNames(NamedTuple):
    """One agent's names for the tools whose calls are more than a `Role.TOOL`."""

    shells: Collection[str]
    editors: Collection[str]
    planners: Collection[str]

    def turn(self, name: str, arguments: Any, at: str | None) -> Turn:
        """A call whose outcome is not known yet. A patch may stand in place of the arguments."""
        fields = arguments if isinstance(arguments, dict) else {"patch": arguments}
        if name in self.shells and (command := text_of(fields.get("command"))):
            return Turn(Role.COMMAND, command, at)
        if name in self.editors:
            paths = _first(fields, _PATH_FIELDS) or patched_files(text_of(list(fields.values())))
            if paths:
                return Turn(Role.EDIT, paths, at)
        if name in self.planners and isinstance(fields.get("todos"), list):
            return plan(fields["todos"], at)
        return Turn(Role.TOOL, f"{name} {_first(fields, _SUBJECT_FIELDS)}".strip(), at)


def with_outcome(turn: Turn, output: str, failed: bool | None) -> Turn:
    """`failed` is None for a call that never ran. What our hooks added is no part of the output."""
    turn.output = clipped(_OUR_NOTES.sub("", output))
    turn.failed = failed
    if turn.role in (Role.EDIT, Role.PLAN) and failed is not False:
        turn.mark_not_applied()
    return turn


def patched_files(patch: str) -> str:
    """The files that a patch changes, one a line."""
    return "\n".join(_PATCHED_FILE.findall(patch))


def _first(fields: dict[str, Any], names: Collection[str]) -> str:
    return next((fields[name] for name in names if isinstance(fields.get(name), str)), "")
