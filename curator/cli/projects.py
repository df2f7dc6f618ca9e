"""Commands that list, rename and merge projects."""

from collections import Counter

import click

from curator.base.home import abbreviate
from curator.base.words import count
from curator.cli import common, terminal
from curator.cli.completion import complete_project
from curator.memory.model import Status
from curator.projects.checkout import existing_folder
from curator.review import describe
from curator.review import projects as known


@click.group(invoke_without_command=True)
@common.json_option
@common.home_option
@click.pass_context
def projects(context: click.Context, as_json: bool) -> None:
    """List projects, or rename, merge or mute them."""
    if context.invoked_subcommand is None:
        context.invoke(list_projects, as_json=as_json)


@projects.command("list")
@common.json_option
@common.home_option
def list_projects(as_json: bool) -> None:
    """List projects, with their folders and how many memories they have."""
    snapshot = common.open_home().read()
    tally = Counter((memory.place, memory.status) for memory in snapshot.memories.values())
    rows = sorted(snapshot.projects.values(), key=lambda project: project.name.casefold())
    if as_json:
        terminal.show_json(
            [
                {
                    "id": p.id,
                    "name": p.name,
                    "paths": p.paths,
                    "provisional": p.is_provisional,
                    "muted": p.muted,
                }
                | {status.value: tally[p.id, status] for status in Status}
                for p in rows
            ]
        )
        return
    width = max((len(project.name) for project in rows), default=0)
    for project in rows:
        approved, pending = tally[project.id, Status.APPROVED], tally[project.id, Status.PENDING]
        counts = f"{approved:>4} approved  {pending:>3} pending"
        where = ", ".join(map(abbreviate, project.paths)) or "no checkout seen yet"
        terminal.show(
            f"{project.id}  {project.name:<{width}}  {counts}  {where}{' (muted)' * project.muted}"
        )
    if 0 < len(waiting := [p.name for p in rows if p.is_provisional]) < len(rows):
        terminal.say(" ".join(describe.waiting_for_checkouts(waiting)))
    if not rows:
        terminal.say("There are no projects yet.")


@projects.command()
@click.argument("project", shell_complete=complete_project)
@click.argument("name")
@common.changes_something
def rename(project: str, name: str) -> None:
    """Give a project another name. Its id stays."""
    curator = common.open_home()
    found = known.require(curator.read(), project)
    known.rename(curator, found, terminal.argument(name))
    terminal.say(f"Renamed {found.name} to {curator.read().place_name(found.id)}.")


@projects.command()
@click.argument("source", shell_complete=complete_project)
@click.argument("target", shell_complete=complete_project)
@common.changes_something
def merge(source: str, target: str) -> None:
    """Make SOURCE a part of TARGET, with its memories and checkouts."""
    curator = common.open_home()
    old, new = (known.require(curator.read(), reference) for reference in (source, target))
    terminal.consent(
        f"Merge {old.name} ({old.id}) into {new.name} ({new.id})? This cannot be undone."
    )
    terminal.say(f"Moved {count(known.merge(curator, old, new))} to {new.name}.")


@projects.command()
@click.argument("project", default=".", shell_complete=complete_project)
@common.changes_something
def mute(project: str) -> None:
    """Stop capturing a project's sessions. Default: the current folder's."""
    _set_muted(project, is_muted=True)


@projects.command()
@click.argument("project", default=".", shell_complete=complete_project)
@common.changes_something
def unmute(project: str) -> None:
    """Capture a muted project's sessions again."""
    _set_muted(project, is_muted=False)


def _set_muted(reference: str, is_muted: bool) -> None:
    curator = common.open_home()
    # A folder can be muted before anything has been captured from it.
    known_as = known.register(curator, reference) if existing_folder(reference) else reference
    found = known.require(curator.read(), known_as)
    known.mute(curator, found, is_muted)
    terminal.say(f"Sessions of {found.name} are {'no longer' if is_muted else 'again'} captured.")
