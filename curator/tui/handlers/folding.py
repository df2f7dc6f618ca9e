"""Actions that fold groups, and that go to what needs a look."""

from curator.base.errors import RefusedError
from curator.base.words import count
from curator.tui import themes
from curator.tui.list_state import View
from curator.tui.pane import Pane


def fold(pane: Pane) -> None:
    """Fold the open group under the cursor, or else the one around it."""
    state = pane.state
    group = state.group
    if state.row and (group is None or group.id in state.tree.folded):
        group = state.tree.parent(state.row)
    if group is None:
        raise RefusedError("There is no group around this to fold.")
    state.set_folded(group, True)


def unfold(pane: Pane) -> None:
    """Unfold the group under the cursor, and go to the first thing in it."""
    group = pane.state.group
    if group is None:
        raise RefusedError("There is no folded group here.")
    pane.state.set_folded(group, False)
    pane.state.step(1)


def fold_all(pane: Pane) -> None:
    if not pane.state.tree.has_groups:
        raise RefusedError("There are no groups here to fold.")
    pane.state.fold_further()


async def go_to_look(pane: Pane, backwards: bool) -> None:
    state = pane.state
    uncompared = 0
    if state.row and state.view is View.PENDING:
        uncompared = await pane.survey.compare(state.tree.on_way_to_look(state.row, backwards))
    found = state.tree.next_needing_look(state.row, backwards) if state.row else None
    if found:
        state.reveal(found.id)
        number = len(state.tree.all_needing_look)
        message = f"{count(number)} here {'needs' if number == 1 else 'need'} a look."
    else:
        message = "Nothing here needs a look."
    if uncompared:
        message += f" {uncompared:,} have not been compared for conflicts yet."
    pane.status.say(message, themes.MUTED)
