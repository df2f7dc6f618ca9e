"""The command that lists and searches past sessions."""

from collections.abc import Iterator, Sequence
from itertools import islice

import click

from curator.agents import registry
from curator.agents.sessions import discover
from curator.base.home import abbreviate
from curator.base.words import count, shorten
from curator.cli import common, terminal
from curator.memory import dates
from curator.memory.model import Memory
from curator.review.curator import Curator
from curator.sessions import search
from curator.sessions.catalog import Catalog, MemoriesBySession
from curator.sessions.masking import Masker
from curator.sessions.search import Found

_INDENT = "  "
_LINES_FOR_A_SESSION = 6


@click.command()
@click.argument("words", metavar="[WORDS]...", nargs=-1)
@click.option(
    "-n",
    "--limit",
    type=click.IntRange(min=1),
    metavar="N",
    help="Only the newest N. On a terminal the default is about a screenful.",
)
@common.json_option
@common.home_option
def sessions(words: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """List past sessions, newest first, or those that hold all the WORDS.

    Words are plain text, in any case, and may be in the name of the project or the branch. Double
    quotes keep a phrase together. What is printed is masked but has not been reviewed, so it is for
    you and not for an agent.
    """
    curator = common.open_home()
    wanted = search.words_of(" ".join(map(terminal.argument, words)))
    proposed = MemoriesBySession(curator.read().memories.values())
    results = islice(_matching(curator, wanted), limit)
    if as_json:
        terminal.show_json([_as_json(curator, f, proposed.of(f.session)) for f in results])
        return
    screenful = None if limit else terminal.screenful(_LINES_FOR_A_SESSION)
    printed = 0
    for found in results:
        if printed == screenful:
            terminal.say(
                "\nThere are more: add `-n 50`, or browse them in the pane's Sessions view."
            )
            break
        lines = _lines(curator, found, proposed.of(found.session))
        terminal.show("\n".join(["", *lines] if printed else lines))
        printed += 1
    if not printed:
        where = f"No session of {registry.titles('or')}"
        terminal.say(f"{where} holds those words." if wanted else f"{where} is on this machine.")


def _matching(curator: Curator, words: Sequence[str]) -> Iterator[Found]:
    catalog = Catalog(curator)
    mask = Masker(curator)
    for past in discover(registry.NAMES):
        session = catalog.summary(past)
        if session and (found := search.find(session, words, mask)):
            yield found


def _as_json(curator: Curator, found: Found, memories: Sequence[Memory]) -> dict[str, object]:
    session = found.session
    return {
        "id": session.id,
        "agent": session.agent,
        "project": session.project,
        "project_id": session.place,
        "branch": session.branch,
        "date": session.updated_at.isoformat().replace("+00:00", "Z"),
        "transcript": curator.mask(str(session.path)),
        "request": session.request,
        "memories": [{"id": m.id, "status": m.status, "text": m.text} for m in memories],
        "match": found.snippet,
        "problem": session.problem,
    }


def _lines(curator: Curator, found: Found, memories: Sequence[Memory]) -> list[str]:
    session = found.session
    heading = [
        dates.describe(session.updated_at, curator.now()),
        registry.title_of(session.agent),
        session.project,
        session.branch,
        count(len(memories)) if memories else None,
    ]
    details = [f"This file {session.problem}." if session.problem else session.request]
    if snippet := found.snippet:
        details.append(f"turn {snippet.turn}, {snippet.role}: {snippet.text}")
    details += (f"{memory.id}  {memory.status}  {memory.title}" for memory in memories)
    width = terminal.width()
    return [
        " ".join(" · ".join(filter(None, heading)).split()),
        *(_INDENT + shorten(detail, width - len(_INDENT)) for detail in details),
        _INDENT + curator.mask(abbreviate(session.path)),
    ]
