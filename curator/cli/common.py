"""What the commands share: their options, and what those options select."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from curator import app
from curator.base.errors import InputError, cause
from curator.base.home import Home
from curator.cli.completion import complete_project
from curator.cli.terminal import has_terminal, progress, say
from curator.guard.hidden import visible
from curator.memory import dates, kinds
from curator.memory.model import Kind, Memory, Place, Scope, Via
from curator.projects.checkout import existing_folder
from curator.review.curator import Curator

F = TypeVar("F", bound=Callable[..., Any])

_EMBEDDED_AT_ONCE = 100


def _remember(context: click.Context, parameter: click.Parameter, value: object) -> None:
    """Keep an option where `open_home` finds it, whether it came before the command or after."""
    if value:
        context.meta[f"memcurator.{parameter.name}"] = value


def _option(name: str) -> Any:
    return click.get_current_context().meta.get(f"memcurator.{name}")


home_option = click.option(
    "--home",
    metavar="DIR",
    type=click.Path(file_okay=False),
    expose_value=False,
    is_eager=True,
    callback=_remember,
    help="Where the data lives. Default: $MEMCURATOR_HOME, else ~/.memcurator.",
)
watch_option = click.option(
    "--watch",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    multiple=True,
    expose_value=False,
    callback=_remember,
    help="Also read proposals from this folder, without changing it. Repeatable.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def changes_something(command: F) -> F:
    """The options of every command that writes."""
    yes = click.option(
        "-y", "--yes", is_flag=True, expose_value=False, callback=_remember, help="Do not ask."
    )
    return yes(home_option(command))


def place_options(purpose: str) -> Callable[[F], F]:
    project = click.option(
        "--project",
        metavar="NAME",
        shell_complete=complete_project,
        help=f"{purpose} this project, given by name, id or folder.",
    )
    everywhere = click.option(
        "--global", "is_global", is_flag=True, help=f"{purpose} global scope."
    )
    return lambda command: project(everywhere(command))


class Parsed(click.ParamType[Any]):
    """A value that one of our own parsers reads."""

    def __init__(
        self, name: str, parse: Callable[[str], object], offers: Iterable[str] = ()
    ) -> None:
        self.name, self._parse, self._offers = name, parse, offers

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self._parse(value)
        except InputError as error:
            self.fail(visible(str(error)), param, ctx)

    def shell_complete(
        self, ctx: click.Context, param: click.Parameter, incomplete: str
    ) -> list[CompletionItem]:
        return [
            CompletionItem(str(offer)) for offer in self._offers if offer.startswith(incomplete)
        ]


KIND = Parsed("kind", kinds.kind_named, Kind)
EXPIRY = Parsed(
    "when", lambda text: dates.parse_expiry(text, dates.now()), ("30d", "never", "default")
)
AGE = Parsed("age", dates.parse_span, ("30d", "90d", "1y"))


def find_home() -> Home:
    return Home.find(_option("home"))


def open_home(via: Via | None = None) -> Curator:
    via = via or (Via.CLI if has_terminal() else Via.SCRIPT)
    curator = app.open_home(find_home(), via, _option("watch") or ())

    @click.get_current_context().call_on_close
    def report() -> None:
        for notice in curator.take_notices():
            say(notice)
        curator.check_published()
        if curator.has_published and via is not Via.UI:
            embed(curator.home)

    return curator


def embed(home: Home) -> None:
    """Make the vectors that new memories lack now, so that no prompt has to wait for them."""
    from curator.recall import vectors

    if lacking := vectors.lacking(home):
        with progress("Indexing", lacking, is_slow=lacking > _EMBEDDED_AT_ONCE) as advance:
            try:
                vectors.add_all(home, advance)
            except InputError as error:
                say(str(error))


def narrowed(curator: Curator, project: str | None, is_global: bool) -> list[Memory]:
    """All memories, or those of the place that the options name."""
    from curator.review import projects

    refuse_both(project, is_global)
    snapshot = curator.read()
    place: Place | None = Scope.GLOBAL if is_global else None
    if project is not None:
        found = projects.find(snapshot, project)
        if found is None and existing_folder(project):
            return []
        place = (found or projects.require(snapshot, project)).id
    return [memory for memory in snapshot.memories.values() if place in (None, memory.place)]


def destination(curator: Curator, project: str | None, is_global: bool) -> Place | None:
    """The place that the options name, which may be a new project."""
    from curator.review import projects

    refuse_both(project, is_global)
    if project is not None:
        return projects.register(curator, project)
    return Scope.GLOBAL if is_global else None


def chosen(curator: Curator, ids: Iterable[str]) -> list[Memory]:
    from curator.review import query

    snapshot = curator.read()
    return list({memory.id: memory for memory in (query.by_id(snapshot, i) for i in ids)}.values())


def working_folder() -> Path:
    try:
        return Path.cwd()
    except OSError as error:
        raise InputError(f"The current folder cannot be used: {cause(error)}.") from None


def refuse_both(project: str | None, is_global: bool) -> None:
    if project is not None and is_global:
        raise click.UsageError("Give --project or --global, not both.")
