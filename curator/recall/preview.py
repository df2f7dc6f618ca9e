"""What an agent would be given, for a person or a tool that asks. Nothing is counted as served."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from curator.base.errors import WriteError
from curator.base.home import Home
from curator.formats.curated import Entry
from curator.memory.model import Scope
from curator.projects.location import Location, locate
from curator.projects.project import Project
from curator.recall import briefing, index_files, index_writer, ranking
from curator.recall.notes import Delivery, pack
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


def locate_project(
    home: Home, folder: Path | None, project: Project | str | None = None
) -> Location:
    """Where an agent would stand: in the folder, unless that is not of the project asked for."""
    if project == Scope.GLOBAL:
        return Location(None)
    folders = [folder, *map(Path, project.paths if isinstance(project, Project) else ())]
    wanted = project.id if isinstance(project, Project) else project
    found = (locate(home, each) for each in folders if each and each.is_dir())
    return next((w for w in found if wanted in (None, w.project_id)), Location(wanted))


def compose(home: Home, where: Location, prompt: str = "", now: float | None = None) -> Preview:
    """For a prompt, or without one for the start of a session."""

    def compose(search_index: SearchIndex) -> Preview:
        scored = ranking.scored(search_index, prompt) if prompt.strip() else []
        if prompt.strip():
            delivery = pack(ranking.passing(scored))
        else:
            delivery = briefing.compose(search_index).delivery()
        missed = [(note.id, score) for note, score in scored if note not in delivery.given]
        entries = search_index.entries(delivery.given)
        return Preview(
            where,
            prompt.strip(),
            model_files.is_present(home.model),
            delivery,
            entries,
            missed[: ranking.MOST],
            search_index.warnings,
        )

    return consult(home, where, compose, now)


def consult(
    home: Home, where: Location, ask: Callable[[SearchIndex], T], now: float | None = None
) -> T:
    """Put a question to the library. Unlike a hook, this has the time to repair an index first."""
    with closing(SearchIndex(home, where, now, repair=_repair)) as search_index:
        return search_index.ask(ask)


def repair_indexes(home: Home) -> None:
    """Drop the indexes that have a damaged page. Publishing then makes them anew."""
    index_writer.remove_all_but(
        home,
        [p for p in index_writer.places(home) if index_writer.is_sound(index_files.path(home, p))],
    )


def _repair(home: Home, place: str) -> None:
    with suppress(WriteError):
        index_writer.repair(home, place)
