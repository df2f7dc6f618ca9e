"""Gives a tool call's arguments the names that most agents use, so that one parser reads all."""

from typing import Any

_COMMON_NAMES = {
    "filePath": "file_path",
    "path": "file_path",
    "contents": "content",
    "file_text": "content",
    "oldString": "old_string",
    "old_str": "old_string",
    "newString": "new_string",
    "new_str": "new_string",
    "replaceAll": "replace_all",
    "input": "command",  # A patch, like the next two.
    "patch": "command",
    "patchText": "command",
    "cwd": "dir_path",
    "directory": "dir_path",
    "workdir": "dir_path",
    "working_directory": "dir_path",
}


def with_common_names(arguments: object) -> dict[str, Any]:
    """Text in place of the arguments is a patch."""
    if isinstance(arguments, str):
        return {"command": arguments}
    if not isinstance(arguments, dict):
        return {}
    return {_COMMON_NAMES.get(name) or name: value for name, value in arguments.items()}
