"""Commands that open the review pane."""

import sys
import tempfile
from contextlib import chdir
from pathlib import Path

import click

from curator import app
from curator.base.errors import RefusedError
from curator.base.home import Home
from curator.cli import common, terminal
from curator.memory.model import Via
from curator.review.curator import Curator


def review() -> None:
    _require_terminal()
    _run_pane(common.open_home(Via.UI))


@click.command()
def demo() -> None:
    """Try the review pane on sample data, in a throw-away home."""
    from curator.setup.demo import fill

    _require_terminal()
    terminal.say("Preparing the demo…")
    # Elsewhere, the current folder could be taken for the sample project of the same name.
    with tempfile.TemporaryDirectory(prefix="demo-") as folder, chdir(folder):
        home = Home(Path.cwd() / "home")
        fill(home, Path.cwd())
        _run_pane(app.open_home(home, Via.UI), is_demo=True)


def _run_pane(curator: Curator, is_demo: bool = False) -> None:
    from curator.tui.app import run

    sys.exit(run(curator, is_demo))


def _require_terminal() -> None:
    if not (terminal.has_terminal() and sys.stdout.isatty()):
        raise RefusedError("The review pane needs a terminal. `memcurator --help` lists commands.")
