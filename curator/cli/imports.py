"""The command that brings memories in from other tools, or from a backup."""

import sys
from pathlib import Path

import click

from curator import app
from curator.base.home import abbreviate
from curator.base.words import count
from curator.cli import common, terminal
from curator.cli.share import take_in_team_files
from curator.importing import backup, imports
from curator.review.curator import Curator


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
    if paths:
        paths = _restore_backups(curator, paths, dry_run)
        if not paths:
            return
    found = imports.survey(curator, paths, only)
    _show(found)
    if not found.total:
        before = f" {count(found.unchanged)} came in earlier." if found.unchanged else ""
        terminal.say(f"There is nothing new to import.{before}")
        if not dry_run:
            for sentence in imports.catch_up(curator, found):
                terminal.say(sentence)
    elif not dry_run:
        if not paths:
            terminal.consent(f"Propose {count(found.total)} for review?")
        place = common.destination(curator, project, is_global)
        with terminal.progress("Importing", found.total) as advance:
            outcome = imports.propose(curator, found, place, advance)
        terminal.say(outcome)
    if not (paths or only or dry_run):
        take_in_team_files(curator)
    sys.exit(1 if found.problems else 0)


def _show(found: imports.Survey) -> None:
    for line in found.counts():
        terminal.show(line)
    for path, why in found.problems:
        terminal.say(f"{abbreviate(path)}: {why}")
    for each in found.passed_over:
        terminal.say(each.sentence)


def _restore_backups(curator: Curator, paths: tuple[Path, ...], dry_run: bool) -> tuple[Path, ...]:
    """Restore those of the paths that are backups, and return the others."""
    backups = {path: found for path in paths if (found := backup.read(path))}
    for path, found in backups.items():
        terminal.show(f"{path}: a backup of {found.summary}")
        if not dry_run:
            terminal.consent("Restore it, with its verdicts?")
            terminal.say(app.restore_backup(curator, found))
    return tuple(path for path in paths if path not in backups)
