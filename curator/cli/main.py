"""The `memcurator` command, and the table of its subcommands."""

import importlib
import io
import sys
from typing import Any

import click

from curator.base.errors import CuratorError, cause
from curator.cli import common, terminal

# The module of each command, which is imported only when that command is used.
_COMMANDS = {
    "demo": "pane",
    "sync": "proposals",
    "add": "proposals",
    "capture": "capture",
    "sessions": "sessions",
    "list": "reading",
    "show": "reading",
    "status": "status",
    "approve": "verdicts",
    "reject": "verdicts",
    "restore": "verdicts",
    "edit": "editing",
    "redact": "editing",
    "expire": "verdicts",
    "undo": "history",
    "redo": "history",
    "log": "history",
    "projects": "projects",
    "check": "checks",
    "audit": "audit",
    "verify": "checks",
    "tidy": "checks",
    "stats": "checks",
    "import": "imports",
    "apply": "applying",
    "export": "export",
    "share": "share",
    "recall": "recall",
    "install": "agents",
    "uninstall": "agents",
    "doctor": "agents",
    "model": "model",
    "mcp": "agents",
    "hook": "agents",
    "completion": "completion",
}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"curator.cli.{_COMMANDS[cmd_name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        """Run a command, and turn an expected error into a message and exit code 1."""
        terminal.allow_unicode_output()
        try:
            return super().main(*args, **kwargs)
        except CuratorError as error:
            terminal.say(f"memcurator: {error}")
            sys.exit(1)
        except OSError as error:
            terminal.say(f"memcurator: {error.filename or 'output'}: {cause(error)}.")
            sys.stdout = io.StringIO()  # What could not be written must not be tried again at exit.
            sys.exit(1)


@click.group(
    cls=_LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@common.home_option
@common.watch_option
@click.version_option(package_name="memcurator")
@click.pass_context
def memcurator(context: click.Context) -> None:
    """Decide what your coding agents remember.

    Without a command, this opens the review pane. Wherever an ID is asked for, its start is enough.
    """
    if context.invoked_subcommand is None:
        from curator.cli import pane

        pane.review()
