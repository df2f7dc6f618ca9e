"""The command that writes memories into instruction files, or prints a backup."""

import sys
from pathlib import Path

import click

from curator.base.errors import RefusedError
from curator.base.home import abbreviate
from curator.base.user_files import Rewrite
from curator.base.words import all_of, either
from curator.cli import common, terminal
from curator.importing import backup
from curator.instructions import exporting, targets

_TARGETS = targets.all_targets()
_LINKABLE = [name for name, target in _TARGETS.items() if target.is_linkable]


@click.command(epilog=f"TARGET is {either([*_TARGETS, 'json'])}.")
@click.argument("target", metavar="TARGET", type=click.Choice([*_TARGETS, "json"]))
@click.option(
    "--link/--inline",
    "is_linked",
    default=None,
    help=f"For {all_of(_LINKABLE)}: only an @import of a file of ours, or the memories.",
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
    is_preview = dry_run or check
    project_id, root = common.find_checkout(curator, project, register=not (is_preview or remove))
    options = exporting.ExportOptions(project_id, root, target, is_linked, remove)
    if check and not curator.home.store.exists():
        raise RefusedError(
            f"There are no memories in {abbreviate(curator.home.root)} to check it against."
        )
    plan = exporting.preview(curator, options) if is_preview else exporting.run(curator, options)
    for rewrite in plan.rewrites:
        _report(rewrite, root, dry_run=dry_run, check=check, remove=remove)
    for warning in plan.warnings:
        terminal.say(warning)
    if not plan.rewrites:
        terminal.say("There is nothing to remove." if remove else "There is nothing to change.")
    if not (is_preview or remove):
        terminal.say(f"It is kept current until `memcurator export {target} --remove`.")
    sys.exit(1 if check and plan.rewrites else 0)


def _report(rewrite: Rewrite, root: Path, *, dry_run: bool, check: bool, remove: bool) -> None:
    name = rewrite.file.path.relative_to(root).as_posix()
    if dry_run:
        terminal.show("\n".join((f"--- {name}", f"+++ {name}", *rewrite.difference())))
    elif check:
        terminal.say(f"Out of date: {name}")
    elif rewrite.text is None:
        terminal.say(f"Removed {name}")
    elif remove:
        terminal.say(f"Took our block out of {name}")
    else:
        terminal.say(f"Wrote {name}")
