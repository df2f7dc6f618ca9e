"""Actions on sessions: opening a memory's source, and capturing past ones."""

from functools import partial
from typing import TYPE_CHECKING

from curator.errors import RefusedError
from curator.review import describe
from curator.review.curator import Curator
from curator.tui import themes
from curator.tui.board import View
from curator.tui.pane import Pane
from curator.words import count

if TYPE_CHECKING:
    from curator.review.capturing.backlog import Batch


async def open_source(pane: Pane) -> None:
    from curator.review.capturing import sources
    from curator.tui.dialogs.session import Session

    if pane.board.view is View.BRIEFING:
        await pane.filter_line.open()
    if not (memory := pane.board.current):
        return
    source = memory.source
    if not (source.session_id or source.transcript or source.turn):
        raise RefusedError("This memory came with no session, so there is none to open.")
    heading = " · ".join(describe.source(source, pane.board.now)) or "Source"
    await pane.ask(
        Session(heading, source.quote, partial(sources.open_source, pane.curator, memory))
    )


async def capture(pane: Pane) -> None:
    """Say what would be read or sent, and ask."""
    from curator.tui.dialogs.confirm import Confirm

    pane.status.say("Looking for sessions…", themes.MUTED)
    batch = await pane.write(_next_batch)
    if not batch.sessions:
        pane.status.say("No agent has a new session to capture.")
        return
    pane.status.say("")
    settings, sessions = pane.curator.settings.capture, len(batch.sessions)
    agents = sorted({each.agent for each in batch.sessions if each.agent})
    to_enable = agents if settings.agents is None else []
    detail = [
        describe.sending(settings, count(sessions, "session"), batch.tokens)
        if batch.tokens
        else "Newest first, until there are about 25 proposals. Nothing leaves this machine."
    ]
    if to_enable:
        detail.append(
            f"This pane will then pick up {describe.agents(agents)} sessions as they end."
        )
    dialog = Confirm(f"Capture from {count(sessions, 'past session')}?", " ".join(detail))
    await pane.ask(dialog, lambda _: pane.desk.errands.capture(batch, to_enable))


def _next_batch(curator: Curator) -> "Batch":
    from curator.review.capturing import backlog
    from curator.review.capturing.capture import Capture

    run = Capture(curator)  # Only looking, which needs no lock.
    return backlog.next_batch(run, backlog.unread(run))
