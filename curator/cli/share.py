"""The command that shares memories with a team, through files in the repository."""

import click

from curator.base.home import abbreviate
from curator.base.words import count
from curator.cli import common, terminal
from curator.cli.completion import complete_id
from curator.memory.model import Status
from curator.review.curator import Curator
from curator.team import incoming, sharing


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
    take_in_team_files(curator)
    memories = common.memories_by_id(curator, ids)
    if not remove and (warning := sharing.privacy_warning(memories)):
        terminal.say(warning)
        terminal.consent("Share all the same?")
    paths = sharing.share(curator, memories, remove)
    terminal.show("\n".join(map(str, paths)))
    terminal.say(f"{'Removed' if remove else 'Wrote'} {count(len(paths), 'file')}, to commit.")


def take_in_team_files(curator: Curator) -> None:
    """Propose what teammates have shared, and say what came of it."""
    arrivals = incoming.take_in(curator)
    for path, why in arrivals.unreadable:
        terminal.say(f"{abbreviate(path)}: {why}")
    if arrivals.new:
        terminal.say(f"{count(len(arrivals.new), 'proposal')} came from your team's files.")
