"""Actions on sessions: opening a memory's source, and capturing past ones."""

from functools import partial
from typing import TYPE_CHECKING

from curator.base.errors import RefusedError
from curator.base.words import count
from curator.capture.distillers.table import consent_notice
from curator.review import describe
from curator.review.curator import Curator
from curator.tui import jobs, themes
from curator.tui.list_state import View
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.capture.backlog import Batch


async def open_source(pane: Pane) -> None:
    from curator.review import session_viewer
    from curator.tui.dialogs.session import SessionDialog

    if pane.state.view is View.BRIEFING:
        await pane.filter_line.open()
    if not (memory := pane.state.current):
        return
    source = memory.source
    if not (source.session_id or source.transcript or source.turn):
        raise RefusedError("This memory came with no session, so there is none to open.")
    heading = " · ".join(describe.source(source, pane.state.now)) or "Source"
    await pane.ask(
        SessionDialog(
            heading, source.quote, partial(session_viewer.open_source, pane.curator, memory)
        )
    )


async def capture(pane: Pane) -> None:
    """Say what would be read or sent, and ask."""
    from curator.tui.dialogs.confirm import Confirm

    pane.status.say("Looking for sessions…", themes.MUTED)
    batch = await pane.read(_next_batch)
    if not batch.sessions:
        pane.status.say("No agent has a new session to capture.")
        return
    pane.status.say("")
    settings, sessions = pane.curator.settings.capture, len(batch.sessions)
    agents = sorted({each.agent for each in batch.sessions if each.agent})
    to_enable = agents if settings.agents is None else []
    detail = [
        consent_notice(settings, count(sessions, "session"), batch.tokens)
        if batch.tokens
        else "Newest first, until there are about 25 proposals. Nothing leaves this machine."
    ]
    if to_enable:
        detail.append(
            f"This pane will then pick up {describe.agents(agents)} sessions as they end."
        )
    job = partial(jobs.capture, batch=batch, agents_to_enable=to_enable)
    dialog = Confirm(f"Capture from {count(sessions, 'past session')}?", " ".join(detail))
    await pane.ask(dialog, lambda _: pane.background.request(job))


def _next_batch(curator: Curator) -> "Batch":
    from curator.capture import backlog
    from curator.capture.capture import Capture

    run = Capture(curator)  # Only looking, which needs no lock.
    return backlog.next_batch(run, backlog.unread(run))
