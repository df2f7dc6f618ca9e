"""The Briefing view: what an agent would be given, its budget, and what was left out."""

from collections import Counter
from collections.abc import Iterator

from textual.content import Content

from curator.base.words import count
from curator.memory.model import Scope
from curator.projects.checkout import existing_folder
from curator.recall.notes import size
from curator.recall.preview import Preview, compose, locate_project
from curator.review.curator import Curator
from curator.store.snapshot import Snapshot
from curator.tui import themes
from curator.tui.list_state import ListState
from curator.tui.widgets.text import (
    BLANK,
    fitted,
    highlighted,
    joined,
    kind_label,
    meter,
    plain,
    wrapped,
)

_MAX_METER_WIDTH = 30
_MAX_LISTED = 50


def look_up(curator: Curator, snapshot: Snapshot, place: str | None, prompt: str) -> Preview:
    """For the chosen project, else the one that the pane runs in, else the busiest."""
    curator.publish_deferred()  # A briefing is made from the curated set.
    home = curator.home
    folder = existing_folder(".")
    place = place or locate_project(home, folder).project_id
    if place is None:
        tally = Counter(
            memory.project_id for memory in snapshot.memories.values() if memory.project_id
        )
        place = max(tally, key=tally.__getitem__, default=Scope.GLOBAL)
    where = locate_project(home, folder, snapshot.projects.get(place) or Scope.GLOBAL)
    return compose(home, where, prompt, curator.now().timestamp())


def heading(preview: Preview, state: ListState, width: int) -> list[Content]:
    where = preview.location
    delivery = preview.delivery
    moment = "With this prompt" if preview.prompt else "At session start"
    place = state.snapshot.place_name(where.project_id or Scope.GLOBAL)
    facts = (plain(text, themes.MUTED) for text in (place, where.branch) if text)
    used = size(delivery.text)
    if delivery.left_out:
        tally = plain(f"{len(delivery.left_out):,} left out", themes.WARNING)
    else:
        tally = plain(count(len(delivery.given)), themes.MUTED)
    figures = joined((plain(f" {used:,} of {delivery.budget:,} bytes", themes.MUTED), tally))
    length = max(4, min(_MAX_METER_WIDTH, width - figures.cell_length))
    bar = meter(
        used / delivery.budget, length, themes.WARNING if delivery.left_out else themes.GOOD
    )
    return [joined((plain(moment, themes.HEADING), *facts)), bar + figures, BLANK]


def body(preview: Preview, state: ListState, width: int) -> list[Content]:
    lines: list[Content] = []
    for warning in preview.warnings:
        lines += wrapped(plain(warning, themes.BAD), width)
    for line in preview.delivery.text.splitlines():
        lines += wrapped(_styled(line), width)
    if not preview.delivery.text:
        lines += wrapped(plain("This prompt brings nothing.", "bold"), width)
    left_out = [(note.id, "") for note in preview.delivery.left_out]
    misses = [(key, f"{score:.0%}") for key, score in preview.near_misses if score > 0]
    lines += _listed("Left out for lack of room", left_out, state, width)
    lines += _listed("Next closest, where 100% is the threshold", misses, state, width)
    if preview.prompt and not preview.has_model:
        advice = "Search is by words alone. `memcurator model fetch` adds meaning."
        lines += BLANK, *wrapped(plain(advice, themes.MUTED), width)
    return lines


def _styled(line: str) -> Content:
    if line.startswith(("<mem", "</mem")):
        return plain(line, themes.FAINT)
    if line.startswith("Warning: "):
        return plain(line, themes.WARNING)
    return plain(line, "bold") if line.startswith("## ") else highlighted(line)


def _listed(
    title: str, rows: list[tuple[str, str]], state: ListState, width: int
) -> Iterator[Content]:
    if rows:
        yield from (BLANK, plain(title, themes.HEADING))
    for key, figure in rows[:_MAX_LISTED]:
        memory = state.snapshot.memories.get(key)
        if memory:
            start = plain(f"{figure:>4} " if figure else "", themes.MUTED)
            yield fitted(start + kind_label(memory.kind) + plain(memory.title), width)
    if len(rows) > _MAX_LISTED:
        yield plain(f"and {len(rows) - _MAX_LISTED:,} more", themes.MUTED)
