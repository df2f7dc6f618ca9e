"""What an agent would be given, for a person or a tool that asks. Nothing is counted as served."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from curator.base import log
from curator.base.errors import WriteError
from curator.base.home import Home
from curator.formats.curated import Entry
from curator.memory.model import Scope
from curator.projects.location import Location, locate
from curator.projects.project import Project
from curator.recall import briefing, index_writer, ranking
from curator.recall.notes import Delivery, Note, pack
from curator.recall.search_index import SearchIndex
from curator.search import model_files

T = TypeVar("T")


class Preview(NamedTuple):
    location: Location
    prompt: str
    has_model: bool
    delivery: Delivery
    entries: list[Entry]
    """The memories that are given, in their public form."""
    near_misses: list[tuple[str, float]]
    """For a prompt: the ids and scores of the best memories that it does not bring."""
    warnings: list[str]
    stated: set[Note]
    """Those that are not sent, because the agent's instruction files say them."""


def locate_project(
    home: Home, folder: Path | None, project: Project | str | None = None
) -> Location:
    """Where an agent would be: in the folder, or else in a checkout of the project asked for."""
    if project == Scope.GLOBAL:
        return Location(None)
    folders = [folder] if folder else []
    if isinstance(project, Project):
        folders += map(Path, project.paths)
        project = project.id
    for candidate in filter(Path.is_dir, folders):
        location = locate(home, candidate)
        if project in (None, location.project_id):
            return location
    return Location(project)


def compose(
    home: Home,
    location: Location,
    prompt: str = "",
    now: float | None = None,
    stated_among: Callable[[SearchIndex, Sequence[Note]], set[Note]] = lambda *_: set(),
) -> Preview:
    """For a prompt, or without one for the start of a session.

    `stated_among` picks the notes that the agent would read in its own files.
    """
    query = prompt.strip()

    def ask(search_index: SearchIndex) -> Preview:
        if query:
            scored = ranking.scored(search_index, prompt)
            matches = ranking.above_threshold(scored)
            stated = stated_among(search_index, matches)
            delivery = pack(note for note in matches if note not in stated)
        else:
            scored = []
            composed = briefing.compose(search_index, reads_all=True)
            stated = stated_among(search_index, (*composed.standing, *composed.others))
            delivery = composed.delivery(lambda note: note not in stated)
        brought = stated.union(delivery.given)
        missed = [(note.id, score) for note, score in scored if note not in brought]
        return Preview(
            location=location,
            prompt=query,
            has_model=model_files.is_usable(home.model),
            delivery=delivery,
            entries=search_index.entries(delivery.given),
            near_misses=missed[: ranking.MAX_RESULTS],
            warnings=search_index.warnings,
            stated=stated,
        )

    return consult(home, location, ask, now)


def consult(
    home: Home, location: Location, ask: Callable[[SearchIndex], T], now: float | None = None
) -> T:
    """Ask the search index. Unlike a hook, this has the time to repair an index first."""
    search_index = SearchIndex(home, location, now, on_outdated=partial(_repair, home))
    with closing(search_index):
        return search_index.ask(ask)


def _repair(home: Home, place: str) -> None:
    with log.ignoring(WriteError, because="a read-only home is searched in memory"):
        index_writer.repair(home, place)
