"""The action that names a memory's commands, and makes it a stop rule."""

from functools import partial
from typing import TYPE_CHECKING

from curator.review import describe
from curator.tui import themes
from curator.tui.handlers.judging import acknowledge, one_target
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.review.verdicts import Edit


async def edit_stop_rule(pane: Pane) -> None:
    from curator.review import verdicts
    from curator.sessions.stop_preview import RecentCalls
    from curator.setup import install
    from curator.tui.dialogs.stop_rule import StopRule

    memory = one_target(pane)
    if memory is None:
        return

    async def save(changes: "Edit") -> None:
        edited = await pane.write(partial(verdicts.edit, shown=[memory], changes=changes))
        if not edited:
            pane.status.say("Nothing changed.", themes.MUTED)
            return
        note = describe.guard_notes([memory], edited)
        if changes.stop and (warning := install.stop_rule_warning(pane.curator.settings)):
            note += f" {warning}"
        acknowledge(pane, edited, note)

    def read_calls() -> RecentCalls:
        return RecentCalls(pane.curator, memory.place, pane.past_sessions())

    await pane.ask(StopRule(memory, read_calls, save, pane.until_done_or_stalled))
