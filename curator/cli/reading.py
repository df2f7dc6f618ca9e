"""Commands that list and show memories."""

import json
from collections.abc import Iterator
from datetime import datetime
from functools import partial

import click

from curator.base import log
from curator.base.errors import WriteError
from curator.base.words import shorten
from curator.checks import checking
from curator.cli import common, terminal
from curator.cli.completion import complete_id
from curator.conflicts import overlaps
from curator.conflicts.neighbours import Neighbours
from curator.conflicts.overlaps import Overlaps
from curator.importing import originals
from curator.memory import dates, lifecycle, public
from curator.memory.excerpt import Excerpt
from curator.memory.model import Memory, Source, Status
from curator.review import describe, query
from curator.review.curator import Curator
from curator.store.snapshot import Snapshot


@click.command("list")
@click.option(
    "--status",
    "statuses",
    type=click.Choice([*(status.value for status in Status), "stale"], case_sensitive=False),
    multiple=True,
    help="Only memories with this status. Repeatable.",
)
@click.option("--filter", "terms", metavar="QUERY", default="", help="As after / in the pane.")
@common.place_options("Only those of")
@common.json_option
@common.home_option
def list_memories(
    statuses: tuple[str, ...], terms: str, project: str | None, is_global: bool, as_json: bool
) -> None:
    """List memories, of all projects and statuses unless narrowed."""
    curator = common.open_home()
    memories = common.memories_in_scope(curator, project, is_global)
    snapshot, now = curator.store.read(), curator.now()
    if statuses:
        memories = [memory for memory in memories if _has_status(memory, statuses, now)]
    known = Overlaps()
    has_conflict = partial(known.has_conflict, memories=snapshot.memories)
    matches_filter = query.parse_filter(terms, snapshot, now, has_conflict)
    if query.asks_for_conflicts(terms):
        neighbours = Neighbours(curator.home)
        for memory in memories:
            if memory.status.is_live:
                close = neighbours.by_words(memory, snapshot.memories)
                known.add(memory, overlaps.among(memory, close))
    memories = [memory for memory in memories if matches_filter(memory)]
    if as_json:
        terminal.show_json([public.as_json(m, snapshot.project_name(m), now) for m in memories])
    elif memories:
        terminal.show("\n".join(_table(memories, snapshot, now)))
    else:
        terminal.say("No memories match." if snapshot.memories else "There are no memories yet.")


@click.command()
@click.argument("memory_id", metavar="ID", shell_complete=complete_id())
@common.json_option
@common.home_option
def show(memory_id: str, as_json: bool) -> None:
    """Show one memory with its source."""
    curator = common.open_home()
    snapshot, now = curator.read(), curator.now()
    memory = query.by_id(snapshot, memory_id)
    if memory.status is Status.PENDING and memory.project_id:
        with log.ignoring(WriteError, because="a read-only home shows the last check's result"):
            checking.check(curator, {memory.project_id}, again=False)
        memory = query.by_id(curator.store.read(), memory.id)
    if as_json:
        terminal.show_json(public.as_json(memory, snapshot.project_name(memory), now))
        return
    facts = (memory.id, memory.kind, snapshot.place_name(memory.place), memory.status)
    heading = " · ".join(dict.fromkeys((*facts, describe.life(memory, now))))
    details = [_labelled(label, value) for label, value in _details(memory, curator, now) if value]
    excerpt = _excerpt_lines(curator.store.excerpts.of(memory.id))
    terminal.show("\n".join((heading, "", memory.text, "", *details, *excerpt)))


def _has_status(memory: Memory, statuses: tuple[str, ...], now: datetime) -> bool:
    if memory.status in statuses:
        return True
    return "stale" in statuses and bool(lifecycle.stale_reasons(memory, now))


def _labelled(label: str, text: str, width: int = 9) -> str:
    """A label in a column of its own, with every line of the text to its right."""
    return label.ljust(width) + text.replace("\n", "\n" + " " * width)


def _table(memories: list[Memory], snapshot: Snapshot, now: datetime) -> Iterator[str]:
    places = {memory.place: shorten(snapshot.place_name(memory.place), 20) for memory in memories}
    place_width = max(map(len, places.values()), default=0)
    columns = terminal.width()
    for memory in memories:
        start = (
            f"{memory.id}  {memory.status:<8}  {memory.kind:<9}  "
            f"{places[memory.place]:<{place_width}}  {dates.age(memory.as_of, now):>4} "
            f"{'!' if lifecycle.flags_of(memory, now) else ' '} "
        )
        yield start + shorten(memory.title, max(20, columns - len(start)))


def _details(memory: Memory, curator: Curator, now: datetime) -> Iterator[tuple[str, str | None]]:
    """The labels and values that `show` prints. Those with an empty value are left out."""
    for flag in lifecycle.flags_of(memory, now):
        yield "Flag", f"{flag}: {flag.meaning}"
    for reason in lifecycle.stale_reasons(memory, now):
        yield "Stale", reason
    for caution in lifecycle.cautions(memory):
        yield "Caution", caution
    yield "Despite", describe.overruled(memory)
    if memory.status is Status.PENDING:
        for other, conflict in Neighbours(curator.home).of(memory, curator.read().memories):
            hint = f"\nLikely conflict: {conflict}" if conflict else ""
            yield "Close to", f"{other.id} ({other.status}) {other.title}{hint}"
    yield "Note", originals.still_loaded(memory)
    yield "Shared", describe.shared(memory, curator.store.read().projects)
    yield "Observed", memory.observed
    yield "Files", ", ".join(memory.files)
    yield "Commands", describe.commands(memory)
    yield "Rule", describe.enforcement(memory, curator.uses().get(memory.id))
    yield "Tags", ", ".join(memory.tags)
    yield "Recall", "; ".join(memory.recall_when)
    yield "Replaces", ", ".join(filter(None, (memory.replaces, *memory.absorbs)))
    yield "Branch", describe.position(memory)
    yield "Extra", json.dumps(memory.extra, ensure_ascii=False) if memory.extra else None
    yield "Created", dates.describe(memory.created_at, now)
    yield "Verdict", describe.verdict(memory, now)
    if memory.confirmed_at:
        yield "Served", describe.uses(curator.uses().get(memory.id), now)
    yield "Worked", describe.successes(memory, now)
    yield "Source", _source_text(memory.source, now)
    for source in memory.other_sources:
        yield "Also", _source_text(source, now)


def _excerpt_lines(excerpt: Excerpt | None) -> Iterator[str]:
    if not excerpt:
        return
    yield ""
    if excerpt.is_match:
        yield "The closest match in the session, not a quote:"
    for passage in excerpt.passages:
        marker = ">" if passage.is_cited else " "
        yield _labelled(f"{marker} {passage.role}", passage.text, width=11)


def _source_text(source: Source, now: datetime) -> str:
    lines = [" · ".join(describe.source(source, now)) or "no session given"]
    if source.quote:
        speaker = source.speaker or "speaker unknown"
        unverified = "" if source.turn else " (unverified)"
        lines.append(f'{speaker}: "{source.quote}"{unverified}')
    if source.transcript:
        lines.append(source.transcript)
    if arrival := describe.arrival(source):
        lines.append(arrival)
    return "\n".join(lines)
