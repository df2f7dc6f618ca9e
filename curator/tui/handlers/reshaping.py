"""Actions that merge memories and split one."""

from functools import partial
from typing import TYPE_CHECKING

from curator.base.errors import RefusedError
from curator.base.words import count
from curator.memory.model import Memory
from curator.review import describe
from curator.tui import themes
from curator.tui.handlers.editing import show_form
from curator.tui.handlers.judging import one_target, targets
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.review.verdicts import Edit


async def merge(pane: Pane) -> None:
    from curator.review import reshaping

    memories = targets(pane)
    if len(memories) == 1:
        memories += _repeats_of(pane, memories[0])
    if len(memories) < 2:
        raise RefusedError(f"Mark the memories to merge first, with {pane.keymap.key('mark')}.")
    draft = reshaping.merge_draft(memories)

    async def save(changes: "Edit") -> None:
        merged = await pane.write(partial(reshaping.merge, shown=memories, changes=changes))
        done = f"Merged {count(len(memories))} into {describe.subject([merged])}."
        _finish(pane, merged, done, describe.guard_note(draft, merged))

    await show_form(pane, f"Merge {count(len(memories))}", [draft], save)


async def split(pane: Pane) -> None:
    from curator.review import reshaping

    memory = one_target(pane)
    if memory is None:
        return
    reshaping.check_reshapable([memory], "split")

    async def save(changes: "Edit") -> None:
        parts = await pane.write(partial(reshaping.split, shown=memory, changes=changes))
        notes = "".join(dict.fromkeys(describe.guard_note(memory, part) for part in parts))
        _finish(pane, parts[0], f"Split into {count(len(parts))}.", notes)

    form = await show_form(pane, "Split", [memory], save)
    form.tell(f"Put {reshaping.SEPARATOR} on a line of its own between the parts.", themes.MUTED)


def _repeats_of(pane: Pane, memory: Memory) -> list[Memory]:
    overlaps = pane.state.overlaps_of(memory)
    return [other for other, conflict in overlaps if not conflict and other.status is memory.status]


def _finish(pane: Pane, memory: Memory, done: str, guard_note: str) -> None:
    pane.state.clear_marks()
    pane.state.reveal(memory.id)
    style = themes.WARNING if guard_note else ""
    pane.status.say(done + guard_note, style, pane.keymap.undo_hint)
