"""What the commands share: their options, and what those options select."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from curator.base.errors import InputError, RefusedError, cause
from curator.base.files import checkout_root
from curator.base.home import Home
from curator.cli.completion import complete_project
from curator.cli.terminal import has_terminal, progress, say
from curator.guard.hidden import visible
from curator.memory import dates, kinds
from curator.memory.model import Kind, Memory, Place, Scope, Via
from curator.projects.checkout import existing_folder

if TYPE_CHECKING:
    from curator.review.curator import Curator

F = TypeVar("F", bound=Callable[..., Any])

_MAX_MEMORIES_WITHOUT_PROGRESS_BAR = 100


def _store_option(context: click.Context, parameter: click.Parameter, value: object) -> None:
    """Keep an option where `open_home` finds it, whether it came before the command or after."""
    if value:
        context.meta[f"memcurator.{parameter.name}"] = value


def _stored_option(name: str) -> Any:
    return click.get_current_context().meta.get(f"memcurator.{name}")


home_option = click.option(
    "--home",
    metavar="DIR",
    type=click.Path(file_okay=False),
    expose_value=False,
    is_eager=True,
    callback=_store_option,
    help="Where the data lives. Default: $MEMCURATOR_HOME, else ~/.memcurator.",
)
watch_option = click.option(
    "--watch",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    expose_value=False,
    callback=_store_option,
    help="Also read proposals from this folder, without changing it. Repeatable.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def changes_something(command: F) -> F:
    """The options of every command that writes."""
    yes = click.option(
        "-y", "--yes", is_flag=True, expose_value=False, callback=_store_option, help="Do not ask."
    )
    return yes(home_option(command))


def place_options(purpose: str) -> Callable[[F], F]:
    """`--project` and `--global`. `purpose` is the start of their help texts."""
    project = click.option(
        "--project",
        metavar="NAME",
        shell_complete=complete_project,
        help=f"{purpose} this project, given by name, id or folder.",
    )
    global_scope = click.option(
        "--global", "is_global", is_flag=True, help=f"{purpose} global scope."
    )
    return lambda command: project(global_scope(command))


class ParsedType(click.ParamType[Any]):
    """An option's type whose values are read by one of our own parsers."""

    def __init__(
        self, name: str, parse: Callable[[str], object], completions: Iterable[str] = ()
    ) -> None:
        self.name = name
        self._parse = parse
        self._completions = completions

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except InputError as error:
            self.fail(visible(str(error)), param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [
            CompletionItem(str(word)) for word in self._completions if word.startswith(incomplete)
        ]


KIND = ParsedType("kind", kinds.kind_named, Kind)
EXPIRY = ParsedType(
    "when", lambda text: dates.parse_expiry(text, dates.now()), ("30d", "never", "default")
)
AGE = ParsedType("age", dates.parse_span, ("30d", "90d", "1y"))


def find_home() -> Home:
    return Home.find(_stored_option("home"))


def open_home(via: Via | None = None) -> "Curator":
    """Open the home. When the command ends, print its notices and embed any new memories."""
    if via is None:
        via = Via.CLI if has_terminal() else Via.SCRIPT
    from curator import app  # A command that opens no home starts faster without it.

    curator = app.open_home(find_home(), via, _stored_option("watch") or ())

    @click.get_current_context().call_on_close
    def finish() -> None:
        for notice in curator.take_notices():
            say(notice)
        curator.check_published()
        if curator.has_published and via is not Via.UI:
            embed(curator.home)

    return curator


def embed(home: Home) -> None:
    """Make the vectors that new memories lack now, so that no prompt has to wait for them."""
    from curator.recall import vectors

    lacking = vectors.lacking(home)
    if not lacking:
        return
    is_slow = lacking > _MAX_MEMORIES_WITHOUT_PROGRESS_BAR
    with progress("Indexing", lacking, is_slow) as advance:
        try:
            vectors.add_all(home, advance)
        except InputError as error:
            say(str(error))


def memories_in_scope(curator: "Curator", project: str | None, is_global: bool) -> list[Memory]:
    """All memories, or those of the place that the options name."""
    from curator.review import projects

    refuse_both(project, is_global)
    snapshot = curator.read()
    memories = list(snapshot.memories.values())
    if is_global:
        return [memory for memory in memories if memory.place == Scope.GLOBAL]
    if project is None:
        return memories
    found = projects.find(snapshot, project)
    if found is None:
        if existing_folder(project):
            return []  # A real folder that has no memories yet.
        found = projects.require(snapshot, project)
    return [memory for memory in memories if memory.place == found.id]


def destination(curator: "Curator", project: str | None, is_global: bool) -> Place | None:
    """The place that the options name, which may be a new project."""
    from curator.review import projects

    refuse_both(project, is_global)
    if project is not None:
        return projects.register(curator, project)
    return Scope.GLOBAL if is_global else None


def find_checkout(curator: "Curator", name: str | None, register: bool) -> tuple[str, Path]:
    """A project's id and its checkout. The id is empty for a new project, unless `register`."""
    from curator.projects.folders import require_checkout
    from curator.review import projects

    snapshot = curator.read()
    folder = existing_folder(name)
    if name is not None and folder is None:
        project = projects.require(snapshot, name)
        return project.id, require_checkout(curator.home, project)
    root = checkout_root(folder or working_folder())
    if root == Path.home().resolve():
        raise RefusedError("This is your own folder, and no project. Run it in a checkout.")
    if register:
        return projects.register(curator, str(root)), root
    known = projects.find(snapshot, str(root))
    return (known.id if known else ""), root


def memories_by_id(curator: "Curator", ids: Iterable[str]) -> list[Memory]:
    """The memories with these ids or id prefixes, each one once."""
    from curator.review import query

    snapshot = curator.read()
    found = [query.by_id(snapshot, prefix) for prefix in ids]
    return list({memory.id: memory for memory in found}.values())


def working_folder() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise InputError(f"The current folder cannot be used: {cause(error)}.") from None


def refuse_both(project: str | None, is_global: bool) -> None:
    if project is not None and is_global:
        raise click.UsageError("Give --project or --global, not both.")
