"""Lets the user change a text in their own editor."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from curator.base import platform
from curator.base.decoding import decode
from curator.base.errors import InputError, cause

# How editors are told a line. All others take `+LINE`.
_TAKE_GOTO = ("code", "code-insiders", "codium", "cursor", "windsurf")
_TAKE_COLON = ("subl", "zed", "hx")
_TAKE_NO_LINE = ("notepad", "open", "xdg-open", "idea", "pycharm", "kate", "mate")


def edit(text: str) -> str:
    """The text as it was saved. The editor's swap and backup files are deleted with it."""
    command = _command()
    try:
        with tempfile.TemporaryDirectory(prefix="memcurator-") as folder:
            path = Path(folder, "memory.md")
            path.write_text(f"{text}\n", encoding="utf-8")
            code = subprocess.run([*command, path], check=False).returncode
            if code:
                raise InputError(f"{command[0]} ended with status {code}, so nothing was changed.")
            return decode(path.read_bytes())
    except OSError as error:
        raise InputError(f"Could not run {command[0]}: {cause(error)}. Check $EDITOR.") from None


def open_at(path: Path, line: int) -> None:
    """Open a file with the cursor on a line, and wait until the editor returns."""
    command = _command()
    name = Path(command[0]).stem.lower()
    arguments = [f"+{line}", str(path)]
    if name in _TAKE_GOTO:
        arguments = ["--goto", f"{path}:{line}"]
    elif name in _TAKE_COLON:
        arguments = [f"{path}:{line}"]
    elif name in _TAKE_NO_LINE:
        arguments = [str(path)]
    try:
        code = subprocess.run([*command, *arguments], check=False).returncode
    except OSError as error:
        raise InputError(f"Could not run {command[0]}: {cause(error)}. Check $EDITOR.") from None
    if code:
        raise InputError(f"{command[0]} ended with status {code}.")


def _command() -> list[str]:
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not chosen:
        return [next(filter(shutil.which, ("nano", "vim", "notepad")), "vi")]
    if shutil.which(chosen):  # A path with spaces need not be quoted.
        return [chosen]
    try:
        return platform.split_command(chosen)
    except ValueError as error:
        raise InputError(f"$EDITOR cannot be read: {str(error).lower()}.") from None
