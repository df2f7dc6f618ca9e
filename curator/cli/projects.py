"""Commands that list, rename and merge projects."""

from collections import Counter

import click

from curator.base.home import abbreviate
from curator.base.words import count
from curator.cli import common, terminal
from curator.cli.completion import complete_project
from curator.memory.model import Status
from curator.projects.checkout import existing_folder
from curator.projects.project import Project
from curator.review import describe, projects


@click.group("projects", invoke_without_command=True)
@common.json_option
@common.home_option
@click.pass_context
def group(context: click.Context, as_json: bool) -> None:
    """List projects, or rename, merge or mute them."""
    if context.invoked_subcommand is None:
        context.invoke(list_projects, as_json=as_json)


@group.command("list")
@common.json_option
@common.home_option
def list_projects(as_json: bool) -> None:
    """List projects, with their folders and how many memories they have."""
    snapshot = common.open_home().read()
    tally = Counter((memory.place, memory.status) for memory in snapshot.memories.values())
    listed = sorted(snapshot.projects.values(), key=lambda project: project.name.casefold())
    if as_json:
        terminal.show_json([_as_json(project, tally) for project in listed])
        return
    if not listed:
        terminal.say("There are no projects yet.")
        return
    width = max(len(project.name) for project in listed)
    for project in listed:
        approved, pending = tally[project.id, Status.APPROVED], tally[project.id, Status.PENDING]
        counts = f"{approved:>4} approved  {pending:>3} pending"
        folders = ", ".join(map(abbreviate, project.paths)) or "no checkout seen yet"
        muted = " (muted)" if project.muted else ""
        terminal.show(f"{project.id}  {project.name:<{width}}  {counts}  {folders}{muted}")
    provisional = [project.name for project in listed if project.is_provisional]
    if 0 < len(provisional) < len(listed):
        terminal.say(" ".join(describe.waiting_for_checkouts(provisional)))


@group.command()
@click.argument("project", shell_complete=complete_project)
@click.argument("name")
@common.changes_something
def rename(project: str, name: str) -> None:
    """Give a project another name. Its id stays."""
    curator = common.open_home()
    found = projects.require(curator.read(), project)
    projects.rename(curator, found, terminal.argument(name))
    terminal.say(f"Renamed {found.name} to {curator.read().place_name(found.id)}.")


@group.command()
@click.argument("source", shell_complete=complete_project)
@click.argument("target", shell_complete=complete_project)
@common.changes_something
def merge(source: str, target: str) -> None:
    """Make SOURCE a part of TARGET, with its memories and checkouts."""
    curator = common.open_home()
    old = projects.require(curator.read(), source)
    new = projects.require(curator.read(), target)
    terminal.consent(
        f"Merge {old.name} ({old.id}) into {new.name} ({new.id})? This cannot be undone."
    )
    moved = projects.merge(curator, old, new)
    terminal.say(f"Moved {count(moved)} to {new.name}.")


@group.command()
@click.argument("project", default=".", shell_complete=complete_project)
@common.changes_something
def mute(project: str) -> None:
    """Stop capturing a project's sessions. Default: the current folder's."""
    _set_muted(project, is_muted=True)


@group.command()
@click.argument("project", default=".", shell_complete=complete_project)
@common.changes_something
def unmute(project: str) -> None:
    """Capture a muted project's sessions again."""
    _set_muted(project, is_muted=False)


def _set_muted(reference: str, is_muted: bool) -> None:
    curator = common.open_home()
    # A folder can be muted before anything has been captured from it.
    if existing_folder(reference):
        reference = projects.register(curator, reference)
    found = projects.require(curator.read(), reference)
    projects.mute(curator, found, is_muted)
    terminal.say(f"Sessions of {found.name} are {'no longer' if is_muted else 'again'} captured.")


def _as_json(project: Project, tally: Counter[tuple[str, Status]]) -> dict[str, object]:
    return {
        "id": project.id,
        "name": project.name,
        "paths": project.paths,
        "provisional": project.is_provisional,
        "muted": project.muted,
        **{status.value: tally[project.id, status] for status in Status},
    }
