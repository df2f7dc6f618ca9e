"""Actions that change what a memory says, or write a new one."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from textual.app import SuspendNotSupported

from curator.base.errors import ChangedError, CuratorError, RefusedError
from curator.base.home import abbreviate
from curator.base.words import count
from curator.memory import dates, lifecycle
from curator.memory.dates import Expiry
from curator.memory.model import Memory, Scope, Status
from curator.review import describe
from curator.tui import themes
from curator.tui.dialogs.picker import Option, Picker
from curator.tui.handlers import choosing
from curator.tui.handlers.judging import acknowledge, one_target, targets
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.review.verdicts import Edit

T = TypeVar("T")

_PRESET_DAYS = {"1 week": 7, "1 month": 30, "3 months": 90, "6 months": 180, "1 year": 365}


async def edit(pane: Pane) -> None:
    memories = targets(pane)
    if len(memories) > 1:
        await _edit_together(pane, memories)
    elif memories:
        await _open_form(pane, memories[0])


async def _edit_together(pane: Pane, memories: list[Memory]) -> None:
    from curator.review import verdicts
    from curator.tui.dialogs.form import Form

    async def save(changes: "Edit") -> None:
        edited = await pane.write(partial(verdicts.edit, shown=memories, changes=changes))
        pane.state.clear_marks()
        _report(pane, memories, edited)

    first, *others = memories
    places = choosing.place_names(pane, *(memory.place for memory in memories))
    heading = f"Edit {count(len(memories))}"
    wait = pane.until_done_or_stalled
    await pane.ask(Form(heading, first, places, pane.curator.now, save, wait, others))


async def edit_outside(pane: Pane) -> None:
    from curator.base import editor
    from curator.review.verdicts import Edit

    memory = one_target(pane)
    if memory is None:
        return
    outcome = _in_editor(pane, partial(editor.edit, memory.text))
    try:
        await _save(pane, memory, Edit(text=outcome))
    except CuratorError as error:
        if not outcome.strip():
            raise
        stored = pane.state.snapshot.memories.get(memory.id, memory)
        await _open_form(pane, stored, unsaved=(outcome, _explained(error)))


async def open_original(pane: Pane, memory: Memory, path: Path) -> None:
    """Open the file that a rule came from in the user's editor, at the rule's line."""
    from curator.base import editor
    from curator.importing import source_lines

    if not path.is_file():
        raise RefusedError(f"{abbreviate(path)} is gone.")
    snapshot = pane.state.snapshot
    line = await pane.read(lambda curator: source_lines.first_line(memory, snapshot, curator.guard))
    _in_editor(pane, partial(editor.open_at, path, line))


def _in_editor(pane: Pane, run: Callable[[], T]) -> T:
    """Hand the terminal to the user's editor for as long as `run` takes."""
    outcome: T | CuratorError
    try:
        with pane.app.suspend():  # Textual never resumes if an exception leaves this block.
            try:
                outcome = run()
            except CuratorError as error:
                outcome = error
    except SuspendNotSupported:
        raise RefusedError("An editor cannot be opened from this terminal.") from None
    pane.drop_typed_ahead()
    if isinstance(outcome, CuratorError):
        raise outcome
    return outcome


async def new(pane: Pane) -> None:
    from curator.review import projects, verdicts
    from curator.tui.dialogs.form import Form

    here = pane.state.place or await asyncio.to_thread(projects.current, pane.state.snapshot)
    now = pane.curator.now()
    blank = Memory(id="new", text="", created_at=now, received_at=now).placed(here or Scope.GLOBAL)
    places = choosing.place_names(pane, blank.place)

    async def save(changes: "Edit") -> None:
        written = await pane.write(
            partial(verdicts.write, changes=replace(changes, place=changes.place or blank.place))
        )
        pane.state.point_at(written)
        if written.status is Status.APPROVED:
            acknowledge(pane, [written], describe.guard_note(None, written))
        else:
            pane.status.say(f"It is pending.{describe.guard_note(None, written)}", themes.WARNING)

    form = Form("New memory", blank, places, pane.curator.now, save, pane.until_done_or_stalled)
    await pane.ask(form)


async def set_expiry(pane: Pane) -> None:
    from curator.review import verdicts
    from curator.review.verdicts import Edit, check_expiry

    memories = targets(pane)
    if not memories:
        return
    now = pane.curator.now()
    if len(memories) == 1:
        heading = "Expires in"
        life = count(lifecycle.default_life(memories[0].kind).days, "day")
    else:
        heading = f"{count(len(memories))} expire in"
        life = ""
    presets = {label: now + timedelta(days=days) for label, days in _PRESET_DAYS.items()}
    options: list[Option[Expiry]] = [
        *(Option[Expiry](label, date, dates.day(date)) for label, date in presets.items()),
        Option("Pinned: never expires", dates.NEVER),
        Option("Default for its kind", dates.DEFAULT, life),
    ]

    def interpret(typed: str) -> Option[Expiry]:
        expiry = dates.parse_expiry(typed, now)
        check_expiry(expiry, now)
        if isinstance(expiry, str):
            return next(option for option in options if option.value == expiry)
        return Option(typed, expiry, dates.day(expiry))

    async def save(expiry: Expiry) -> None:
        edited = await pane.write(
            partial(verdicts.edit, shown=memories, changes=Edit(expiry=expiry))
        )
        pane.state.clear_marks()
        if edited:
            message = (
                f"{describe.life(edited[0], now).capitalize()}: {describe.subject(edited, 200)}."
            )
            pane.status.say(message, hint=f" {pane.keymap.key('undo')} undoes")

    placeholder = "Or type a span or a date: 45d, 2027-03-01"
    await pane.ask(Picker(heading, options, placeholder=placeholder, interpret=interpret), save)


async def _open_form(pane: Pane, memory: Memory, unsaved: tuple[str, str] | None = None) -> None:
    from curator.tui.dialogs.form import Form

    places = choosing.place_names(pane, memory.place)
    shown = memory

    async def save(changes: "Edit") -> None:
        nonlocal shown
        try:
            await _save(pane, shown, changes)
        except ChangedError as error:
            shown = pane.state.snapshot.memories.get(memory.id, memory)
            raise RefusedError(_explained(error)) from None

    form = Form("Edit", memory, places, pane.curator.now, save, pane.until_done_or_stalled)
    await pane.ask(form)
    if unsaved:
        form.resume(*unsaved)


def _explained(error: CuratorError) -> str:
    if isinstance(error, ChangedError):
        return f"{error} Saving again writes your changes over it."
    return str(error)


async def _save(pane: Pane, shown: Memory, changes: "Edit") -> None:
    from curator.review import verdicts

    edited = await pane.write(partial(verdicts.edit, shown=[shown], changes=changes))
    _report(pane, [shown], edited)


def _report(pane: Pane, shown: list[Memory], edited: list[Memory]) -> None:
    if edited:
        acknowledge(pane, edited, describe.guard_notes(shown, edited))
    else:
        pane.status.say("Nothing changed.", themes.MUTED)
