"""The action that carries verdicts back into the files that memories came from."""

from functools import partial
from typing import TYPE_CHECKING

from curator.base.errors import RefusedError
from curator.base.words import count
from curator.memory.model import Place
from curator.review.curator import Curator
from curator.tui import themes
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.applying.apply import Plan


async def apply_verdicts(pane: Pane) -> None:
    place = _place(pane)
    plain, split = await pane.read(partial(_plans, place=place))
    has_choice = bool(plain.edits) and len(split.edits) > len(plain.edits)
    if has_choice:
        await ask(pane, plain, other=split)
    elif split.edits:
        await ask(pane, split)
    elif split.warnings:
        pane.status.say(f"There is nothing to apply. {' '.join(split.warnings)}", themes.WARNING)
    else:
        pane.status.say("There is nothing to apply: your files say what you have decided.")


async def ask(pane: Pane, plan: "Plan", other: "Plan | None" = None) -> None:
    """`other` is the same plan with, or without, the moving of rules."""
    from curator.applying import apply, preview
    from curator.tui.dialogs.apply import ApplyQuestion

    files = count(len(plan.edits), "file")

    async def answered(agrees: bool) -> None:
        if agrees:
            await pane.write(partial(apply.run, shown=plan))
            hint = pane.keymap.undo_hint
            pane.status.say(f"Changed {files}: {plan.summary}.", hint=hint)
        elif other:
            await ask(pane, other, plan)

    choice = None
    if other:
        choice = "split by path" if other.request.splits else "do not split"
    name = pane.state.snapshot.place_name(plan.request.place)
    shown = await pane.read(partial(preview.of, plan=plan))
    await pane.ask(ApplyQuestion(f"{name}: change {files}?", shown, choice), answered)


def _place(pane: Pane) -> Place:
    """The chosen project, else one whose verdicts wait, else the one that is being looked at."""
    state = pane.state
    if state.place:
        return state.place
    in_view = [memory.place for memory in state.tree.members(state.row)[:1]] if state.row else []
    waiting = [place for place in in_view if place in state.unapplied]
    places = [*waiting, *state.unapplied, *in_view]
    if not places and len(state.snapshot.projects) == 1:
        places = list(state.snapshot.projects)
    if not places:
        raise RefusedError(f"Choose a project first, with {pane.keymap.key('project')}.")
    return places[0]


def _plans(curator: Curator, place: Place) -> "tuple[Plan, Plan]":
    """Without, and with, the moving of rules."""
    from curator.applying import apply

    request = apply.request_for(curator, place)
    if request is None:
        raise RefusedError(f"No checkout of {curator.read().place_name(place)} was found.")
    return apply.plan(curator, request), apply.plan(curator, request._replace(splits=True))
