"""Actions that approve a proposal in place of another memory, or beside it."""

import asyncio

from curator.base.errors import RefusedError
from curator.memory.model import Memory, Status, Verb
from curator.tui.dialogs.picker import Option, Picker
from curator.tui.handlers import judging
from curator.tui.pane import Pane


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


def _proposal(pane: Pane) -> Memory:
    memories = judging.targets(pane)
    if len(memories) != 1 or memories[0].status is not Status.PENDING:
        raise RefusedError("That key is for one proposal, in Pending.")
    return memories[0]
