"""The `status` command. While the saved counts are current, `__main__` answers without it."""

import click

from curator.cli import common, terminal
from curator.hooks import status_line
from curator.review import status_publisher


@click.command()
@common.json_option
@common.home_option
def status(as_json: bool) -> None:
    """Print one line for a status bar: what awaits review, and what agents were given today."""
    curator = common.open_home()
    terminal.show(status_line.render(curator.home, status_publisher.recount(curator), as_json))
