"""Actions that keep memories true: replacing, following a rename, asking a model, statistics."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from curator.base.errors import RefusedError
from curator.base.words import count
from curator.capture.distillers.table import consent_notice
from curator.memory.model import Memory, Place, Status, Verb
from curator.review.curator import Curator
from curator.tui import themes
from curator.tui.dialogs.confirm import Confirm
from curator.tui.dialogs.page import Page
from curator.tui.dialogs.picker import Option, Picker
from curator.tui.handlers import judging
from curator.tui.pane import Pane
from curator.tui.widgets.text import BLANK, fitted, meter, plain

if TYPE_CHECKING:
    from curator.checks.stats import Bar


_MAX_LABEL_WIDTH = 32
_MAX_BAR_WIDTH = 28


async def replace(pane: Pane) -> None:
    """Approve a proposal in place of a neighbour. Ask which, unless the card shows just one."""
    proposal = _proposal(pane)
    snapshot = pane.state.snapshot
    known = pane.card.neighbourhood
    shown = known.of(proposal, snapshot)
    near = shown
    if near is None:
        near = await asyncio.wrap_future(
            pane.background.lookups.submit(known.find, proposal, snapshot)
        )
    displaced = known.displaced(proposal, snapshot)
    approved = [other for other, _ in near if other.status is Status.APPROVED]
    close = [*displaced, *approved]
    if displaced and all(memory in displaced for memory in close):
        await judging.decide(pane, Verb.APPROVED, [proposal])
        return
    options = list({memory.id: Option(memory.title, memory) for memory in close}.values())
    if not options:
        raise RefusedError("No approved memory is close to this one, so there is none to replace.")

    async def approve_in_place_of(old: Memory) -> None:
        await judging.decide(pane, Verb.APPROVED, [proposal], in_place_of=[old])

    if len(options) == 1 and shown is not None:
        await approve_in_place_of(options[0].value)
    else:
        await pane.ask(Picker("Replace which?", options), approve_in_place_of)


async def keep_both(pane: Pane) -> None:
    await judging.decide(pane, Verb.APPROVED, [_proposal(pane)], in_place_of=[])


async def follow_rename(pane: Pane) -> None:
    from curator.checks import renames
    from curator.review import verdicts

    edits = []
    for memory in judging.targets(pane):
        edit = renames.following(memory)
        if edit:
            edits.append((memory, edit))
    if not edits:
        raise RefusedError("No file of this memory is known to have been renamed.")
    edited = await pane.write(partial(verdicts.edit_each, edits=edits))
    pane.state.clear_marks()
    judging.acknowledge(pane, edited)


async def tidy(pane: Pane) -> None:
    from curator.capture import tidy as tidying

    state = pane.state
    place = _chosen_place(pane)
    request = await pane.read(partial(tidying.prepare, place=place))
    sending = consent_notice(
        pane.curator.settings.capture, count(len(request.memories)), request.tokens
    )

    def ask(_: bool) -> None:
        pane.status.say("Asking the model…", themes.MUTED)
        pane.background.request(lambda curator, _: tidying.run(curator, request))

    await pane.ask(Confirm(f"Tidy {state.snapshot.place_name(place)}?", sending), ask)


async def verify(pane: Pane) -> None:
    from curator.capture import verify as verifying

    place = _chosen_place(pane)
    questions = await pane.read(partial(verifying.prepare, place=place))

    def ask(_: bool) -> None:
        pane.status.say("Asking the model…", themes.MUTED)
        pane.background.request(lambda curator, _: verifying.run(curator, questions))

    title = f"Verify {pane.state.snapshot.place_name(place)}?"
    await pane.ask(Confirm(title, verifying.notice(pane.curator, questions)), ask)


def _chosen_place(pane: Pane) -> Place:
    state = pane.state
    place = state.place or (state.current.place if state.current else None)
    if place is None:
        raise RefusedError(f"Choose a project first, with {pane.keymap.key('project')}.")
    return place


async def show_stats(pane: Pane) -> None:
    from curator.checks import stats

    state = pane.state

    def gather(curator: Curator) -> dict[str, list["Bar"]]:
        stored = curator.read().memories.values()
        memories = [memory for memory in stored if state.place in (None, memory.place)]
        return stats.charts(stats.gather(curator, memories))

    subject = state.snapshot.place_name(state.place) if state.place else "all projects"
    await pane.ask(Page(f"Statistics for {subject}", partial(_charts, await pane.read(gather))))


def _charts(charts: dict[str, list["Bar"]], width: int) -> list[Content]:
    bars = [bar for chart in charts.values() for bar in chart]
    figure_width = max((len(bar.figure) for bar in bars), default=0)
    longest_label = max((plain(bar.label).cell_length for bar in bars), default=0)
    label_width = min(longest_label, _MAX_LABEL_WIDTH, (width - figure_width) * 3 // 5)
    bar_width = max(1, min(_MAX_BAR_WIDTH, width - label_width - figure_width - 2))
    lines: list[Content] = []
    for number, (title, chart) in enumerate(charts.items()):
        style = themes.CODE if number else themes.WARNING
        lines += BLANK, plain(title, "bold")
        if not chart:
            lines.append(plain("None", themes.MUTED))
        for label, share, figure in chart:
            drawn = (
                fitted(plain(label), label_width),
                meter(share, bar_width, style),
                plain(figure, themes.MUTED),
            )
            lines.append(plain(" ").join(drawn))
    return lines[1:]


def _proposal(pane: Pane) -> Memory:
    memories = judging.targets(pane)
    if len(memories) != 1 or memories[0].status is not Status.PENDING:
        raise RefusedError("That key is for one proposal, in Pending.")
    return memories[0]
