"""Commands that bring memories in from other tools, and write them out."""

import sys
from pathlib import Path

import click

from curator import app
from curator.base.errors import RefusedError
from curator.base.files import checkout_root
from curator.base.home import abbreviate
from curator.base.words import count, either
from curator.cli import common, terminal
from curator.cli.completion import complete_id
from curator.importing import backup, imports
from curator.instructions import exporting, targets
from curator.memory.model import Status
from curator.projects.checkout import existing_folder
from curator.projects.folders import checkouts_of
from curator.review import projects
from curator.review.curator import Curator
from curator.team import incoming, sharing

_TARGETS = targets.all_targets()
_LINKABLE = [name for name, target in _TARGETS.items() if target.is_linkable]


@click.command("import")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--from",
    "only",
    type=click.Choice([importer.name for importer in imports.all_importers()]),
    multiple=True,
    help="Without a PATH: look only here. Repeatable.",
)
@click.option("--dry-run", is_flag=True, help="Only show the counts.")
@common.place_options("Put them all in")
@common.changes_something
def import_memories(
    paths: tuple[Path, ...],
    only: tuple[str, ...],
    dry_run: bool,
    project: str | None,
    is_global: bool,
) -> None:
    """Propose the memories and rules that other tools keep, or restore a backup.

    Without a PATH it finds what is on this machine, shows the counts, and asks. Only what has
    changed since the last import is taken, and the files are only read.
    """
    common.refuse_both(project, is_global)
    curator = common.open_home()
    backups = {path: each for path in paths if (each := backup.read(path))}
    for path, each in backups.items():
        terminal.show(f"{path}: a backup of {each.summary}")
        if not dry_run:
            terminal.consent("Restore it, with its verdicts?")
            terminal.say(app.restore_backup(curator, each))
    if paths and not (paths := tuple(path for path in paths if path not in backups)):
        return
    found = imports.survey(curator, paths, only)
    for line in found.counts():
        terminal.show(line)
    for path, why in found.problems:
        terminal.say(f"{abbreviate(path)}: {why}")
    if not found.total:
        before = f" {count(found.unchanged)} came in earlier." if found.unchanged else ""
        terminal.say(f"There is nothing new to import.{before}")
    elif not dry_run:
        if not paths:
            terminal.consent(f"Propose {count(found.total)} for review?")
        place = common.destination(curator, project, is_global)
        with terminal.progress("Importing", found.total) as advance:
            outcome = imports.take(curator, found, place, advance)
        terminal.say(outcome)
    if not (paths or only or dry_run):
        report_team(incoming.take_in(curator))
    sys.exit(1 if found.problems else 0)


@click.command(epilog=f"TARGET is {either([*_TARGETS, 'json'])}.")
@click.argument("target", metavar="TARGET", type=click.Choice([*_TARGETS, "json"]))
@click.option(
    "--link/--inline",
    "is_linked",
    default=None,
    help=f"For {either(_LINKABLE, 'and')}: only an @import of a file of ours, or the memories.",
)
@click.option("--dry-run", is_flag=True, help="Only show what would change.")
@click.option("--check", is_flag=True, help="Change nothing, and exit with 1 if it is out of date.")
@click.option("--remove", is_flag=True, help="Take it out, and stop keeping it current.")
@click.option("--project", metavar="NAME", help="This project, and not the current folder's.")
@common.changes_something
def export(
    target: str,
    is_linked: bool | None,
    dry_run: bool,
    check: bool,
    remove: bool,
    project: str | None,
) -> None:
    """Write this project's approved memories into its repository, and keep them current.

    The target json prints a backup of the whole home instead, which `import` restores.
    """
    if is_linked and target not in _LINKABLE:
        raise click.UsageError(f"--link is for {' and '.join(_LINKABLE)}.")
    curator = common.open_home()
    if target == "json":
        if check or remove or project:
            raise click.UsageError("json is a backup of everything, and is only printed.")
        terminal.show_json(backup.make(curator))
        return
    is_trial = dry_run or check
    order = exporting.Order(
        *_checkout(curator, project, enrols=not (is_trial or remove)), target, is_linked, remove
    )
    if check and not curator.home.store.exists():
        raise RefusedError(
            f"There are no memories in {abbreviate(curator.home.root)} to check it against."
        )
    plan = (exporting.preview if is_trial else exporting.carry_out)(curator, order)
    for rewrite in plan.rewrites:
        name = rewrite.file.path.relative_to(order.root).as_posix()
        if dry_run:
            terminal.show("\n".join((f"--- {name}", f"+++ {name}", *rewrite.difference())))
        else:
            done = (
                "Removed"
                if rewrite.text is None
                else "Took our block out of"
                if remove
                else "Wrote"
            )
            terminal.say(f"{'Out of date:' if check else done} {name}")
    for warning in plan.warnings:
        terminal.say(warning)
    if not plan.rewrites:
        terminal.say("There is nothing to remove." if remove else "There is nothing to change.")
    if not (is_trial or remove):
        terminal.say(f"It is kept current until `memcurator export {target} --remove`.")
    sys.exit(1 if check and plan.rewrites else 0)


@click.command()
@click.argument(
    "ids", metavar="ID...", nargs=-1, required=True, shell_complete=complete_id(Status.APPROVED)
)
@click.option("--remove", is_flag=True, help="Delete their files instead. You keep the memories.")
@common.changes_something
def share(ids: tuple[str, ...], remove: bool) -> None:
    """Write memories under .memcurator/ in their repository, for you to commit.

    Your later edits and expiries reach those files. Teammates get each as a proposal.
    """
    curator = common.open_home()
    report_team(incoming.take_in(curator))
    memories = common.chosen(curator, ids)
    if not remove and (warning := sharing.privacy_warning(memories)):
        terminal.say(warning)
        terminal.consent("Share all the same?")
    paths = sharing.share(curator, memories, remove)
    terminal.show("\n".join(map(str, paths)))
    terminal.say(f"{'Removed' if remove else 'Wrote'} {count(len(paths), 'file')}, to commit.")


def report_team(offered: incoming.TeamArrivals) -> None:
    for path, why in offered.unreadable:
        terminal.say(f"{abbreviate(path)}: {why}")
    if offered.new:
        terminal.say(f"{count(len(offered.new), 'proposal')} came from your team's files.")


def _checkout(curator: Curator, name: str | None, enrols: bool) -> tuple[str, Path]:
    snapshot = curator.read()
    if name is not None and not existing_folder(name):
        project = projects.require(snapshot, name)
        if not (roots := checkouts_of(curator.home, project)):
            raise RefusedError(f"No checkout of {project.name} was found. Run this in one.")
        return project.id, roots[0]
    root = checkout_root(existing_folder(name or "") or common.working_folder())
    if root == Path.home().resolve():
        raise RefusedError("This is your own folder, and no project. Run it in a checkout.")
    if not enrols:
        return (known.id if (known := projects.find(snapshot, str(root))) else ""), root
    return projects.register(curator, str(root)), root
