"""The command that shows what an agent would be given."""

import click

from curator.base import log
from curator.base.errors import CuratorError
from curator.base.home import Home
from curator.base.words import count
from curator.cli import common, terminal
from curator.formats import curated
from curator.memory.model import Scope
from curator.projects.checkout import existing_folder
from curator.projects.location import Location
from curator.recall import preview
from curator.recall.notes import size
from curator.review import projects


@click.command()
@click.argument("query", metavar="[QUERY]", nargs=-1)
@common.place_options("As in")
@common.json_option
@common.home_option
def recall(query: tuple[str, ...], project: str | None, is_global: bool, as_json: bool) -> None:
    """Show what an agent would be given: for a prompt, or with none at the start of a session."""
    common.refuse_both(project, is_global)
    home, prompt = common.find_home(), terminal.argument(" ".join(query))
    if curated.is_missing(home):
        with log.ignoring(CuratorError, because="agents get what is there, so that is shown"):
            common.open_home().refresh()
    location = _locate(home, project, is_global)
    common.embed(home)
    result = preview.compose(home, location, prompt)
    delivery = result.delivery
    for warning in result.warnings:
        terminal.say(warning)
    if as_json:
        terminal.show_json(result.entries)
    elif delivery.text:
        terminal.show(delivery.text)
        left_out = f" {len(delivery.left_out):,} left out." if delivery.left_out else ""
        room = f"{size(delivery.text):,} of {delivery.budget:,} bytes"
        named = f" and an index of {len(delivery.named):,} more" if delivery.named else ""
        terminal.say(f"{count(len(delivery.given))}{named} in {room}.{left_out}")
    else:
        terminal.say("That prompt brings nothing.")


def _locate(home: Home, project: str | None, is_global: bool) -> Location:
    if project is not None:
        known = projects.require(common.open_home().store.read(), project)
        return preview.locate_project(home, existing_folder(project) or existing_folder("."), known)
    scope = Scope.GLOBAL if is_global else None
    return preview.locate_project(home, common.working_folder(), scope)
