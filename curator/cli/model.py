"""The command that gets the embedding model."""

from pathlib import Path

import click

from curator.base.errors import RefusedError
from curator.base.home import Home, abbreviate
from curator.cli import common, terminal
from curator.search import download
from curator.search.model_files import NO_RUNTIME, SIZE, has_runtime


@click.group()
def model() -> None:
    """Manage the small local model that lets search go by meaning."""


@model.command()
@click.option(
    "--from",
    "folder",
    metavar="DIR",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Copy it from this folder, for a machine that is offline.",
)
@common.changes_something
def fetch(folder: Path | None) -> None:
    """Download the model, 24 MB, from Hugging Face."""
    if not has_runtime():
        raise RefusedError(NO_RUNTIME)
    fetch_model(common.find_home(), folder)


def fetch_model(home: Home, folder: Path | None = None) -> None:
    with terminal.progress("Fetching the model", SIZE) as advance:
        download.fetch(home.model, advance, folder)
    common.embed(home)
    terminal.say(f"The model is in {abbreviate(home.model)}, and search now goes by meaning too.")
