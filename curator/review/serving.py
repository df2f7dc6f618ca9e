"""What an agent would be given, for a person or a tool that asks. Nothing is counted as served."""

from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

from curator.errors import WriteError
from curator.home import Home
from curator.memory.model import Scope
from curator.memory.projects import Project
from curator.recall import block, briefing, index, indexing, model, search, whereabouts
from curator.recall.block import Delivery
from curator.recall.curated import Entry
from curator.recall.library import Library
from curator.recall.whereabouts import Whereabouts

T = TypeVar("T")


class Preview(NamedTuple):
    whereabouts: Whereabouts
    prompt: str
    has_model: bool
    delivery: Delivery
    entries: list[Entry]
    """The memories that are given, in their public form."""
    near_misses: list[tuple[str, float]]
    """For a prompt: the ids and scores of the best memories that it does not bring."""
    troubles: list[str]


def standpoint(
    home: Home, folder: Path | None, project: Project | str | None = None
) -> Whereabouts:
    """Where an agent would stand: in the folder, unless that is not of the project asked for."""
    if project == Scope.GLOBAL:
        return Whereabouts(None)
    folders = [folder, *map(Path, project.paths if isinstance(project, Project) else ())]
    wanted = project.id if isinstance(project, Project) else project
    found = (whereabouts.find(home, each) for each in folders if each and each.is_dir())
    return next((w for w in found if wanted in (None, w.project_id)), Whereabouts(wanted))


def preview(home: Home, where: Whereabouts, prompt: str = "", now: float | None = None) -> Preview:
    """For a prompt, or without one for the start of a session."""

    def compose(library: Library) -> Preview:
        scored = search.scored(library, prompt) if prompt.strip() else []
        if prompt.strip():
            delivery = block.pack(search.passing(scored))
        else:
            delivery = briefing.compose(library).delivery()
        missed = [(note.id, score) for note, score in scored if note not in delivery.given]
        entries = library.entries(delivery.given)
        return Preview(
            where,
            prompt.strip(),
            model.is_present(home.model),
            delivery,
            entries,
            missed[: search.MOST],
            library.troubles,
        )

    return consult(home, where, compose, now)


def consult(
    home: Home, where: Whereabouts, ask: Callable[[Library], T], now: float | None = None
) -> T:
    """Put a question to the library. Unlike a hook, this has the time to repair an index first."""
    with closing(Library(home, where, now, repair=_repair)) as library:
        return library.ask(ask)


def repair_indexes(home: Home) -> None:
    """Drop the indexes that have a damaged page. Publishing then makes them anew."""
    indexing.remove_all_but(
        home, [p for p in indexing.places(home) if indexing.is_sound(index.path(home, p))]
    )


def _repair(home: Home, place: str) -> None:
    with suppress(WriteError):
        indexing.repair(home, place)
