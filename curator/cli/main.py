"""The `memcurator` command, and the table of its subcommands."""

import importlib
import io
import sys
from typing import Any, NamedTuple

import click

from curator.base.errors import CuratorError, cause
from curator.cli import common, terminal


class _Entry(NamedTuple):
    module: str
    """Imported only when the command is used."""
    summary: str
    """Its line in `--help`, which fits 80 columns."""


_COMMANDS_BY_TASK = {
    "Get started": {
        "audit": _Entry("audit", "Find what is stale or broken in instruction files."),
        "demo": _Entry("pane", "Try the review pane on sample data."),
        "install": _Entry("agents", "Connect your agents."),
    },
    "Propose memories": {
        "import": _Entry("imports", "From instruction files, other tools or a backup."),
        "capture": _Entry("capture", "From the transcripts of sessions."),
        "add": _Entry("proposals", "From the command line."),
        "sync": _Entry("proposals", "From the pending folder, your team and your agents."),
    },
    "Review": {
        "approve": _Entry("verdicts", "Approve memories, or confirm that they still hold."),
        "reject": _Entry("verdicts", "Reject memories."),
        "edit": _Entry("editing", "Change memories, or make one a stop rule."),
        "redact": _Entry("editing", "Remove a text from every memory, for good."),
        "restore": _Entry("verdicts", "Bring back rejected or expired memories."),
        "undo": _Entry("history", "Take back a verdict."),
        "redo": _Entry("history", "Make the last undone verdict again."),
    },
    "Look things up": {
        "list": _Entry("reading", "List memories."),
        "show": _Entry("reading", "Show one memory with its source."),
        "recall": _Entry("recall", "Show what an agent would be given."),
        "sessions": _Entry("sessions", "List or search past sessions."),
        "log": _Entry("history", "List verdicts."),
        "status": _Entry("status", "Print one line for a status bar."),
        "stats": _Entry("checks", "Count memories, verdicts and corrections."),
    },
    "Keep memories true": {
        "check": _Entry("checks", "Check memories against their repositories."),
        "expire": _Entry("verdicts", "Archive memories, by id or in bulk."),
        "verify": _Entry("checks", "Ask your model which memories are untrue."),
        "tidy": _Entry("checks", "Ask your model which to merge, shorten or retire."),
    },
    "Write into a repository": {
        "apply": _Entry("applying", "Carry verdicts back into your instruction files."),
        "export": _Entry("export", "Write approved memories into files, or make a backup."),
        "share": _Entry("share", "Write memories for your team, for you to commit."),
    },
    "Maintain": {
        "doctor": _Entry("agents", "Check the installation, and say how to fix it."),
        "projects": _Entry("projects", "List, rename, merge or mute projects."),
        "model": _Entry("model", "Manage the local search model."),
        "completion": _Entry("completion", "Print the script for a shell's tab completion."),
        "uninstall": _Entry("agents", "Disconnect your agents."),
    },
    "Run by agents": {
        "hook": _Entry("agents", "Handle one hook event."),
        "mcp": _Entry("agents", "Serve the MCP tools."),
    },
}
_COMMANDS = {name: entry for task in _COMMANDS_BY_TASK.values() for name, entry in task.items()}


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        module = importlib.import_module(f"curator.cli.{_COMMANDS[cmd_name].module}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        """Suggest a command for a mistyped one. Click looks only among those that are loaded."""
        try:
            return super().resolve_command(ctx, args)
        except click.NoSuchCommand as error:
            raise click.NoSuchCommand(
                error.command_name, possibilities=_COMMANDS, ctx=ctx
            ) from None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _COMMANDS))
        formatter.write_paragraph()
        formatter.write_heading("Commands")
        for task, commands in _COMMANDS_BY_TASK.items():
            formatter.write_paragraph()
            formatter.write_text(task)
            with formatter.indentation():
                rows = [(name.ljust(width), entry.summary) for name, entry in commands.items()]
                formatter.write_dl(rows)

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
