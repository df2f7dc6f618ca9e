"""Tab completion: the script for a shell, and what it offers."""

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

import click
from click.shell_completion import CompletionItem, get_completion_class

from curator.base import log
from curator.base.errors import CuratorError
from curator.base.home import Home
from curator.base.words import shorten
from curator.guard.hidden import visible
from curator.memory.model import Status, Via

if TYPE_CHECKING:
    from curator.store.snapshot import Snapshot

Completer = Callable[[click.Context, click.Parameter, str], list[CompletionItem]]


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that gives a shell tab completion.

    \b
    bash, zsh:  eval "$(memcurator completion bash)"
    fish:       memcurator completion fish | source
    """
    completion_class = get_completion_class(shell)
    assert completion_class is not None
    script = completion_class(context.find_root().command, {}, "memcurator", "_MEMCURATOR_COMPLETE")
    click.echo(script.source())


def complete_id(*statuses: Status) -> Completer:
    """Completes the ids of memories with one of these statuses, or of all if none is given."""

    def complete(context: click.Context, _: click.Parameter, prefix: str) -> list[CompletionItem]:
        return [
            CompletionItem(memory.id, help=visible(shorten(memory.title, 60)))
            for memory in _read_store(context).memories.values()
            if memory.id.startswith(prefix) and (not statuses or memory.status in statuses)
        ]

    return complete


def complete_project(
    context: click.Context, _: click.Parameter, prefix: str
) -> list[CompletionItem]:
    # A shell would act on the special characters of a name, so such a project goes by its id.
    projects = _read_store(context).projects.values()
    words = (p.name if re.fullmatch(r"[\w.-]+", p.name) else p.id for p in projects)
    return [CompletionItem(word) for word in dict.fromkeys(words) if word.startswith(prefix)]


def _read_store(context: click.Context) -> "Snapshot":
    from curator import app  # A command that opens no home starts faster without these.
    from curator.store.snapshot import Snapshot

    try:
        return app.open_home(Home.find(context.meta.get("memcurator.home")), Via.CLI).store.read()
    except CuratorError as error:
        log.debug("nothing is completed, because the store cannot be read", error)
        return Snapshot()
