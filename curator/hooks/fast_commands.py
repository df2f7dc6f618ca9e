"""Runs the commands that other programs wait for, without importing the command line's parser.

Anything unusual, from `--help` to a mistake, is left to the ordinary command of the same name.
"""

import os
from collections.abc import Sequence
from pathlib import Path

from curator.base import log
from curator.base.errors import CuratorError
from curator.base.home import Home

_OPTIONS_WITH_VALUES = ("--home", "--folder")


def run_if_plain(arguments: Sequence[str]) -> None:
    """Ends the process if it could answer. Otherwise it returns, having printed nothing."""
    words, options = _split(arguments)
    if not all(options.values()):
        return
    with log.ignoring(CuratorError, OSError, because="the ordinary command reports it"):
        home = Home.find(options.pop("--home", None))
        if words == ["mcp"]:
            from curator.hooks import mcp_server

            folder = Path(options.get("--folder", "."))
            mcp_server.serve(home, folder.absolute() if folder.is_dir() else Path.cwd())
        elif words in (["status"], ["status", "--json"]) and not options:
            _print_status(home, as_json="--json" in words)


def _split(arguments: Sequence[str]) -> tuple[list[str], dict[str, str]]:
    words = []
    options = {}
    remaining = iter(arguments)
    for argument in remaining:
        name, equals, value = argument.partition("=")
        if name in _OPTIONS_WITH_VALUES:
            options[name] = value if equals else next(remaining, "")
        else:
            words.append(argument)
    return words, options


def _print_status(home: Home, as_json: bool) -> None:
    from curator.formats import status
    from curator.hooks import status_line

    saved = status.load(home)
    if saved and saved.is_current(home):
        os.write(1, f"{status_line.render(home, saved.counts, as_json)}\n".encode())
        os._exit(0)  # The interpreter's teardown would be a tenth of the time.
