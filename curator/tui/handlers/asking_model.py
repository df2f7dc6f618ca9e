"""Actions that ask the user's model about a project's memories."""

from functools import partial

from curator.base.errors import RefusedError
from curator.memory.model import Place
from curator.tui import themes
from curator.tui.dialogs.confirm import Confirm
from curator.tui.jobs import Job
from curator.tui.pane import Pane


async def tidy_memories(pane: Pane) -> None:
    from curator.capture import tidy

    place = _chosen_place(pane)
    request = await pane.read(partial(tidy.prepare, place=place))
    title = f"Tidy {pane.state.snapshot.place_name(place)}?"
    notice = tidy.notice(pane.curator, request)
    await _ask_model(pane, title, notice, lambda curator, _: tidy.run(curator, request))


async def verify_memories(pane: Pane) -> None:
    from curator.capture import verify

    place = _chosen_place(pane)
    questions = await pane.read(partial(verify.prepare, place=place))
    title = f"Verify {pane.state.snapshot.place_name(place)}?"
    notice = verify.notice(pane.curator, questions)
    await _ask_model(pane, title, notice, lambda curator, _: verify.run(curator, questions))


async def _ask_model(pane: Pane, title: str, notice: str, job: Job) -> None:
    """Start the job once the user has agreed to what it sends."""

    def start(_: bool) -> None:
        pane.status.say("Asking the model…", themes.MUTED)
        pane.background.request(job)

    await pane.ask(Confirm(title, notice), start)


def _chosen_place(pane: Pane) -> Place:
    state = pane.state
    place = state.place or (state.current.place if state.current else None)
    if place is None:
        raise RefusedError(f"Choose a project first, with {pane.keymap.key('project')}.")
    return place
