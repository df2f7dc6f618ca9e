"""Commands that read and reverse past verdicts."""

from itertools import islice

import click

from curator.base.errors import RefusedError
from curator.cli import common, terminal
from curator.review import describe, undo
from curator.review.curator import Curator
from curator.store.history import Entry
from curator.store.snapshot import Snapshot


@click.command("undo")
@click.argument("number", type=click.IntRange(min=1), required=False)
@common.changes_something
def undo_verdict(number: int | None) -> None:
    """Take back the last verdict, or the one with this NUMBER in the log."""
    curator = common.open_home()
    try:
        _report(curator, "Undid", undo.undo(curator, number))
    except undo.BlockedError as error:
        if number:
            raise
        advice = "To undo an earlier verdict, give its number from `memcurator log`."
        raise RefusedError(f"{error} {advice}") from None


@click.command("redo")
@common.changes_something
def redo_verdict() -> None:
    """Make the last undone verdict again."""
    curator = common.open_home()
    _report(curator, "Redid", undo.redo(curator))


@click.command()
@click.option("-n", "--limit", type=click.IntRange(min=1), metavar="N", help="Only the last N.")
@common.json_option
@common.home_option
def log(limit: int | None, as_json: bool) -> None:
    """List verdicts, newest first, with how each was made."""
    curator = common.open_home()
    entries = list(islice(undo.log(curator), limit))
    snapshot = curator.store.read()
    if as_json:
        terminal.show_json([_as_json(entry) for entry in entries])
    elif entries:
        terminal.show("\n".join(_log_line(entry, snapshot) for entry in entries))
    else:
        terminal.say("There are no verdicts yet.")


def _as_json(entry: Entry) -> dict[str, object]:
    ids = [change.id for change in entry.changes]
    return entry.model_dump(mode="json", exclude={"changes"}) | {"ids": ids}


def _log_line(entry: Entry, snapshot: Snapshot) -> str:
    verb = f"{entry.verb} {entry.target}" if entry.target else entry.verb
    single_id = f"{entry.changes[0].id} " if len(entry.changes) == 1 else ""
    subject = describe.subject(undo.memories_of(entry, snapshot))
    moment = f"{entry.at.astimezone():%Y-%m-%d %H:%M}"
    return f"{entry.number:>4}  {moment}  {entry.via:<6}  {verb:<10} {single_id}{subject}"


def _report(curator: Curator, action: str, verdict: Entry) -> None:
    subject = describe.subject(undo.memories_of(verdict, curator.store.read()))
    terminal.say(f"{action} the {describe.noun(verdict.verb)} of {subject}.")
