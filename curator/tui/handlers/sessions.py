"""Actions on sessions: opening one, making a memory from it, distilling it, and capturing many."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from curator.agents import registry
from curator.base.errors import RefusedError
from curator.base.words import count
from curator.capture.distillers.table import consent_notice
from curator.memory import dates
from curator.memory.model import Flag, Memory, Scope, Status
from curator.review import describe
from curator.review.curator import Curator
from curator.tui import jobs, themes
from curator.tui.handlers import choosing, editing
from curator.tui.list_state import View
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.capture.backlog import Batch
    from curator.review.verdicts import Edit
    from curator.sessions.viewer import OpenSession

_TRANSCRIPT_IS_GONE = "Only an excerpt of this session is left."


async def open_session(pane: Pane) -> None:
    """The session under the cursor, or the one that the memory under it came from."""
    if pane.state.view is View.BRIEFING:
        await pane.filter_line.open()
    elif pane.state.view is View.SESSIONS:
        await _open_past(pane)
    elif group := pane.state.group:
        pane.state.set_folded(group, group.id not in pane.state.tree.folded)
    elif memory := pane.state.current:
        if path := file_to_open(pane):
            await editing.open_original(pane, memory, path)
        else:
            await _open_source(pane, memory)


def file_to_open(pane: Pane) -> Path | None:
    """The source of the memory on the card, if that is a file and no turn of a session."""
    memory = pane.state.current
    if memory and memory.original and memory.stands_in_file and not memory.source.turn:
        return Path(memory.original.path)
    return None


async def _open_source(pane: Pane, memory: Memory) -> None:
    from curator.sessions import viewer

    source = memory.source
    if not (source.session_id or source.transcript or source.turn):
        raise RefusedError("This memory came with no session, so there is none to open.")
    heading = " · ".join(describe.source(source, pane.state.now)) or "Source"
    await _show(pane, heading, partial(viewer.open_source, pane.curator, memory))


async def _open_past(pane: Pane) -> None:
    from curator.sessions import viewer
    from curator.sessions.search import Found
    from curator.tui.session_state import OlderRow

    state = pane.sessions.state
    row = state.current
    if isinstance(row, OlderRow):
        state.unfold(row)
    elif isinstance(row, Found):
        session = row.session
        date = dates.describe(session.updated_at, pane.state.now)
        heading = " · ".join(
            filter(None, (session.project, registry.title_of(session.agent), date))
        )
        turn = row.snippet.turn if row.snippet else 1
        load = partial(viewer.open_past, pane.curator, session.path, turn)
        await _show(pane, heading, load, state.words if row.snippet else ())


async def _show(
    pane: Pane, heading: str, load: Callable[[], "OpenSession"], words: Sequence[str] = ()
) -> None:
    from curator.tui.dialogs.session import SessionActions, SessionDialog

    actions = SessionActions(partial(_remember, pane), partial(_distil_open, pane))
    await pane.ask(SessionDialog(pane, heading, load, actions, words))


async def _remember(pane: Pane, session: "OpenSession", index: int, passage: str) -> None:
    """Offer a passage as a new memory, for the user to put in their own words."""
    from curator.review import verdicts
    from curator.sessions import quoting

    transcript = session.transcript
    if transcript is None:
        raise RefusedError(_TRANSCRIPT_IS_GONE)
    turn = session.turn(index)
    draft = await pane.read(
        partial(quoting.draft, transcript=transcript, turn=turn, passage=passage)
    )
    now = pane.curator.now()
    blank = Memory(id="new", text=draft.text, kind=draft.kind, created_at=now, received_at=now)
    places = choosing.place_names(pane)
    if draft.project and not draft.place:
        # The project has no id yet. Left unassigned, the memory goes to the session's folder.
        places.append((f"{draft.project} (new)", Scope.UNASSIGNED))
    else:
        blank = blank.placed(draft.place or pane.state.place or Scope.GLOBAL)
        places = choosing.place_names(pane, blank.place)

    async def save(changes: "Edit") -> None:
        text = draft.text if changes.text is None else changes.text
        verdicts.check_text(text)
        cited = await pane.read(
            partial(quoting.verified, transcript=transcript, draft=draft, text=text)
        )
        place = changes.place or blank.place
        changes = replace(
            changes,
            text=cited.text,
            kind=changes.kind or draft.kind,
            place=None if place == Scope.UNASSIGNED else place,
        )
        _acknowledge(pane, await pane.write(partial(verdicts.write, changes=changes, cited=cited)))

    heading = f"New memory, quoting turn {turn.number:,}"
    await editing.show_form(pane, heading, [blank], save, places)


def _acknowledge(pane: Pane, written: Memory) -> None:
    note = describe.guard_note(None, written)
    if Flag.UNSUPPORTED in written.flags:
        note += " Its quote is no longer in the session."
    if written.status is Status.APPROVED:
        pane.status.say(f"{describe.outcome([written])}.{note}", themes.WARNING if note else "")
    else:
        pane.status.say(f"It is pending.{note}", themes.WARNING)


async def distil(pane: Pane) -> None:
    from curator.sessions.search import Found

    row = pane.sessions.state.current if pane.state.view is View.SESSIONS else None
    if not isinstance(row, Found):
        raise RefusedError(f"Open a session first, or choose one under {View.SESSIONS.value}.")
    await _distil(pane, row.session.path)


async def _distil_open(pane: Pane, session: "OpenSession") -> None:
    if session.transcript is None or session.transcript.path is None:
        raise RefusedError(_TRANSCRIPT_IS_GONE)
    await _distil(pane, session.transcript.path)


async def _distil(pane: Pane, path: Path) -> None:
    """Asks first only if text would go to a model."""
    from curator.tui.dialogs.confirm import Confirm

    def start(_: object = None) -> None:
        pane.status.say("Distilling the session…", themes.MUTED)
        pane.background.request(partial(jobs.distil, path=path))

    pane.status.say("Reading the session…", themes.MUTED)
    tokens = await pane.read(partial(_tokens, path=path))
    if not tokens:
        start()
        return
    pane.status.say("")
    notice = consent_notice(pane.curator.settings.capture, "this session", tokens)
    await pane.ask(Confirm("Distil this session?", notice), start)


def _tokens(curator: Curator, path: Path) -> int:
    from curator.agents.sessions import open_transcript
    from curator.capture.capture import Capture

    run = Capture(curator)  # Only looking, which needs no lock.
    return run.tokens(open_transcript(path)) if run.uses_model else 0


async def capture(pane: Pane) -> None:
    """Say what would be read or sent, and ask."""
    from curator.tui.dialogs.confirm import Confirm

    pane.refuse_in_demo("capture --all")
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
