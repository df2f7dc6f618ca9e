"""Actions that keep memories true: replacing, following a rename, tidying, and the statistics."""

import asyncio
from functools import partial
from typing import TYPE_CHECKING

from textual.content import Content

from curator.base.errors import RefusedError
from curator.base.words import count
from curator.capture.distillers.table import consent_notice
from curator.memory.model import Memory, Status, Verb
from curator.review.curator import Curator
from curator.tui import themes
from curator.tui.handlers import judging
from curator.tui.pane import Pane
from curator.tui.widgets.text import BLANK, fitted, meter, plain

if TYPE_CHECKING:
    from curator.checks.stats import Bar


_WIDEST_LABEL, _LONGEST_BAR = 32, 28


async def replace(pane: Pane) -> None:
    """One key if the card shows one approved neighbour. Otherwise the user picks."""
    from curator.tui.dialogs.picker import Option, Picker

    proposal, snapshot, known = _proposal(pane), pane.state.snapshot, pane.card.neighbourhood
    shown = known.of(proposal, snapshot)
    near = shown
    if near is None:
        near = await asyncio.wrap_future(
            pane.background.reader.submit(known.find, proposal, snapshot)
        )
    displaced = known.displaced(proposal, snapshot)
    close = (*displaced, *(each.memory for each in near if each.memory.status is Status.APPROVED))
    if displaced and all(memory in displaced for memory in close):
        await judging.decide(pane, Verb.APPROVED, [proposal])
        return
    options = list({memory.id: Option(memory.title, memory) for memory in close}.values())
    if not options:
        raise RefusedError("No approved memory is close to this one, so there is none to replace.")

    async def settle(old: Memory) -> None:
        await judging.decide(pane, Verb.APPROVED, [proposal], in_place_of=[old])

    if len(options) == 1 and shown is not None:
        await settle(options[0].value)
    else:
        await pane.ask(Picker("Replace which?", options), settle)


async def keep_both(pane: Pane) -> None:
    await judging.decide(pane, Verb.APPROVED, [_proposal(pane)], in_place_of=[])


async def follow_rename(pane: Pane) -> None:
    from curator.checks import renames
    from curator.review import verdicts

    edits = [(m, edit) for m in judging.targets(pane) if (edit := renames.following(m))]
    if not edits:
        raise RefusedError("No file of this memory is known to have been renamed.")
    edited = await pane.write(partial(verdicts.edit_each, edits=edits))
    pane.state.clear_marks()
    judging.acknowledge(pane, edited)


async def tidy(pane: Pane) -> None:
    from curator.capture import tidy as tidying
    from curator.tui.dialogs.confirm import Confirm

    state = pane.state
    if (place := state.place or (state.current.place if state.current else None)) is None:
        raise RefusedError(f"Choose a project first, with {pane.keymap.key('project')}.")
    request = await pane.write(partial(tidying.prepare, place=place))
    sending = consent_notice(
        pane.curator.settings.capture, count(len(request.memories)), request.tokens
    )

    def ask(_: bool) -> None:
        pane.status.say("Asking the model…", themes.MUTED)
        pane.background.errands.request(lambda curator, _: tidying.run(curator, request))

    await pane.ask(Confirm(f"Tidy {state.snapshot.place_name(place)}?", sending), ask)


async def show_stats(pane: Pane) -> None:
    from curator.checks import stats
    from curator.tui.dialogs.page import Page

    state = pane.state

    def gather(curator: Curator) -> dict[str, list["Bar"]]:
        memories = [m for m in curator.read().memories.values() if state.place in (None, m.place)]
        return stats.charts(stats.gather(curator, memories))

    subject = state.snapshot.place_name(state.place) if state.place else "all projects"
    await pane.ask(Page(f"Statistics for {subject}", partial(_charts, await pane.write(gather))))


def _charts(charts: dict[str, list["Bar"]], width: int) -> list[Content]:
    bars = [bar for chart in charts.values() for bar in chart]
    figures = max((len(bar.figure) for bar in bars), default=0)
    labels = max((plain(bar.label).cell_length for bar in bars), default=0)
    labels = min(labels, _WIDEST_LABEL, (width - figures) * 3 // 5)
    length = max(1, min(_LONGEST_BAR, width - labels - figures - 2))
    lines: list[Content] = []
    for number, (title, chart) in enumerate(charts.items()):
        style = themes.CODE if number else themes.WARNING
        lines += BLANK, plain(title, "bold"), *([] if chart else [plain("None", themes.MUTED)])
        for label, share, figure in chart:
            drawn = (
                fitted(plain(label), labels),
                meter(share, length, style),
                plain(figure, themes.MUTED),
            )
            lines.append(plain(" ").join(drawn))
    return lines[1:]


def _proposal(pane: Pane) -> Memory:
    memories = judging.targets(pane)
    if len(memories) != 1 or memories[0].status is not Status.PENDING:
        raise RefusedError("That key is for one proposal, in Pending.")
    return memories[0]
