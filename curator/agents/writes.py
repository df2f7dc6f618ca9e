"""What a tool call is about to write: whole files, edits, patches and plain shell commands."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from curator.agents.events import PATCH_START, Payload, shell_command

if TYPE_CHECKING:
    from curator.formats.shell import SimpleCommand

_PATCHED_FILE = (
    r"(?ms)^\*\*\* (Add|Update|Delete) File: ([^\n]+)\n(.*?)(?=^\*\*\* (?:\w+ File:|End Patch))"
)
_SIGNS_OF_WRITING = (">", "tee", "rm ", "mv ", "cp ", "sed ", "perl ", "touch ", PATCH_START)
_ESCAPES = {"\\n": "\n", "\\t": "\t", "\\\\": "\\", "%%": "%"}


class Write(NamedTuple):
    path: Path
    mode: Literal["create", "append", "replace", "replace_all", "unknown"]
    """`create` gives the whole file. `unknown` deletes it, or writes what is not shown."""
    new: str = ""
    old: str = ""
    """The text that is replaced."""

    def applied_to(self, text: str) -> str | None:
        """The file's text afterwards. None if that cannot be told, or if the edit does not fit."""
        if self.mode == "create":
            return self.new
        if self.mode == "append":
            return f"{text}\n{self.new}" if text and not text.endswith("\n") else text + self.new
        if self.mode == "unknown" or self.old not in text:
            return None
        return text.replace(self.old, self.new, -1 if self.mode == "replace_all" else 1)


def in_arguments(arguments: Payload, folder: Path) -> list[Write]:
    """The writes of a tool whose arguments have the names that most agents use."""
    if isinstance(notebook := arguments.get("notebook_path"), str):
        return [Write(_absolute(notebook, folder), "unknown")]
    if isinstance(path := arguments.get("file_path"), str):
        return list(_of_file_tool(arguments, _absolute(os.path.expanduser(path), folder)))  # noqa: PTH111
    if line := shell_command(arguments):
        working_folder = arguments.get("workdir") or arguments.get("dir_path") or ""
        return _of_shell(line, folder / str(working_folder))
    patch = arguments.get("command")
    return list(_of_patch(patch, folder)) if isinstance(patch, str) else []


def _of_file_tool(arguments: Payload, path: Path) -> Iterator[Write]:
    if isinstance(content := arguments.get("content"), str):
        yield Write(path, "create", content)
        return
    for edit in arguments.get("edits") or [arguments]:
        match edit:
            case {"old_string": "", "new_string": str(new)}:
                yield Write(path, "create", new)
            case {"old_string": str(old), "new_string": str(new)}:
                is_for_all = edit.get("replace_all") or edit.get("allow_multiple")
                yield Write(path, "replace_all" if is_for_all else "replace", new, old)


def _of_patch(patch: str, folder: Path) -> Iterator[Write]:
    for action, name, body in re.findall(_PATCHED_FILE, patch):
        path = _absolute(name.strip(), folder)
        if action == "Add":
            yield Write(path, "create", _side_of_hunk(body, "+") + "\n")
        elif action == "Delete":
            yield Write(path, "unknown")
        elif moved := re.match(r"\*\*\* Move to: (.+)", body):
            yield Write(path, "unknown")
            yield Write(_absolute(moved[1].strip(), folder), "unknown")
        else:
            for hunk in filter(str.strip, re.split(r"(?m)^@@.*\n", body)):
                old, new = _side_of_hunk(hunk, "-"), _side_of_hunk(hunk, "+")
                yield Write(path, "replace", new, old) if old else Write(path, "append", f"{new}\n")


def _side_of_hunk(hunk: str, sign: str) -> str:
    """The lines as they are before (`-`) or after (`+`)."""
    lines = hunk.removesuffix("\n").split("\n")
    return "\n".join(line[1:] for line in lines if line[:1] in (sign, " ", ""))


def _of_shell(line: str, folder: Path) -> list[Write]:
    without_stderr = line.replace("2>&1", "").replace("2>/dev/null", "")
    if not any(sign in without_stderr for sign in _SIGNS_OF_WRITING):
        return []  # Most commands end here, without the parser being loaded.
    from curator.formats import shell

    script = shell.parse(line, folder, Path.home())
    found = list(_of_commands(script.commands))
    return found if script.is_plain else [Write(write.path, "unknown") for write in found]


def _of_commands(commands: Sequence["SimpleCommand"]) -> Iterator[Write]:
    printed = None
    for command in commands:
        given = printed if command.is_piped_to and command.input is None else command.input
        program, *arguments = command.words or [""]
        printed = _printed(program, arguments, given)
        outputs = list(command.outputs)
        if program == "tee":
            appends = "-a" in arguments or "--append" in arguments
            outputs += ((name, appends) for name in arguments if not name.startswith("-"))
        if program == "apply_patch":
            yield from _of_patch(given or "".join(arguments), command.folder)
        for name in _changed_files(program, arguments):
            yield Write(_absolute(name, command.folder), "unknown")
        for name, appends in outputs:
            path = _absolute(name, command.folder)
            if printed is None:
                yield Write(path, "unknown")
            else:
                yield Write(path, "append" if appends else "create", printed)


def _changed_files(program: str, arguments: list[str]) -> list[str]:
    """The files that the usual file commands change, move or delete."""
    operands = [word for word in arguments if word and not word.startswith("-")]
    match program, operands:
        case ("rm" | "mv" | "touch", names) | ("git", ["rm" | "mv", *names]):
            return names
        case "cp", [_, *_, target]:
            return [target]
        case "sed" | "perl", [_script, *names] if any(map(_edits_in_place, arguments)):
            return names
    return []


def _edits_in_place(option: str) -> bool:
    return bool(re.match(r"--in-place|-[Enpr0]*i", option))


def _printed(program: str, arguments: list[str], given: str | None) -> str | None:
    """What a command prints, where its words and its input tell."""
    match program, arguments:
        case ("tee", _) | ("cat", [] | ["-"]):
            return given
        case "echo", ["-e", *words]:
            return _formatted(" ".join(words).replace("%", "%%") + "\n", [])
        case "echo", ["-n", *words]:
            return " ".join(words)
        case "echo", words:
            return " ".join(words) + "\n"
        case "printf", ["--", template, *values] | [template, *values]:
            return _formatted(template, values)
    return None


def _formatted(template: str, values: list[str]) -> str | None:
    """What `printf` prints, if the template has nothing but `%s` and the usual escapes."""
    parts = re.findall(r"(?s)[%\\].?|[^%\\]+", template)
    if any(part[0] in "%\\" and part not in (*_ESCAPES, "%s") for part in parts):
        return None
    remaining = list(values)
    text = ""
    while True:  # The template is used again for as long as there are values.
        for part in parts:
            if part != "%s":
                text += _ESCAPES.get(part, part)
            elif remaining:
                text += remaining.pop(0)
        if not remaining or "%s" not in parts:
            return text


def _absolute(path: str, folder: Path) -> Path:
    return Path(os.path.normpath(folder / path))
