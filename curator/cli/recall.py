"""The command that shows what an agent would be given."""

from contextlib import suppress

import click

from curator.cli import common, terminal
from curator.errors import CuratorError
from curator.home import Home
from curator.memory.model import Scope
from curator.project import existing_folder
from curator.recall import block, curated
from curator.recall.note import size
from curator.recall.whereabouts import Whereabouts
from curator.review import projects, serving
from curator.words import count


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
        with suppress(CuratorError):  # It is the curated set that is asked for, however it stands.
            common.open_home().tend()
    where = _standpoint(home, project, is_global)
    common.embed(home)
    preview = serving.preview(home, where, prompt)
    delivery = preview.delivery
    for trouble in preview.troubles:
        terminal.say(trouble)
    if as_json:
        terminal.show_json(preview.entries)
    elif delivery.text:
        terminal.show(delivery.text)
        left_out = f" {len(delivery.left_out):,} left out." if delivery.left_out else ""
        room = f"{size(delivery.text):,} of {block.BUDGET:,} bytes"
        terminal.say(f"{count(len(delivery.given))} in {room}.{left_out}")
    else:
        terminal.say("That prompt brings nothing.")


def _standpoint(home: Home, project: str | None, is_global: bool) -> Whereabouts:
    if project is None:
        return serving.standpoint(
            home, common.working_folder(), Scope.GLOBAL if is_global else None
        )
    known = projects.require(common.open_home().store.read(), project)
    return serving.standpoint(home, existing_folder(project) or existing_folder("."), known)
