"""Actions that move a memory up or down in the briefing."""

from functools import partial
from typing import TYPE_CHECKING

from curator.base.errors import RefusedError
from curator.memory import dates
from curator.memory.model import Kind, Memory
from curator.review import describe
from curator.tui.list_state import View
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.review.verdicts import Edit


async def pin(pane: Pane) -> None:
    from curator.review.verdicts import Edit

    memory = _under_cursor(pane)
    if memory.pinned and not memory.demoted:
        await _save(pane, memory, Edit(expiry=dates.DEFAULT), "Unpinned")
    else:
        changes = Edit(expiry=dates.NEVER, demoted=False)
        await _save(pane, memory, changes, "Pinned, so it comes first and never expires")


async def demote(pane: Pane) -> None:
    from curator.review.verdicts import Edit

    memory = _under_cursor(pane)
    if memory.demoted:
        await _save(pane, memory, Edit(demoted=False), "No longer demoted")
    else:
        await _save(pane, memory, Edit(demoted=True), "Demoted, so it comes last")


def _under_cursor(pane: Pane) -> Memory:
    if pane.state.view is not View.BRIEFING:
        raise RefusedError(f"That key is for the {View.BRIEFING.value} view.")
    memory = pane.briefing.current
    if memory is None:
        raise RefusedError("There is no memory under the cursor.")
    if memory.kind is Kind.PROGRESS:
        raise RefusedError("A progress note has a place of its own in the briefing.")
    return memory


async def _save(pane: Pane, memory: Memory, changes: "Edit", outcome: str) -> None:
    from curator.review import verdicts

    pane.briefing.step_aside()
    await pane.write(partial(verdicts.edit, shown=[memory], changes=changes))
    pane.status.say(f"{outcome}: {describe.subject([memory], 200)}.", hint=pane.keymap.undo_hint)
