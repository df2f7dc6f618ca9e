"""Actions that change what a memory says, or write a new one."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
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
from curator.memory.model import Memory, Place, Scope, Status
from curator.review import describe
from curator.tui import themes
from curator.tui.dialogs.picker import Option, Picker
from curator.tui.handlers import choosing
from curator.tui.handlers.judging import acknowledge, one_target, targets
from curator.tui.pane import Pane

if TYPE_CHECKING:
    from curator.review.verdicts import Edit
    from curator.tui.dialogs.form import Form

T = TypeVar("T")

_PRESET_DAYS = {"1 week": 7, "1 month": 30, "3 months": 90, "6 months": 180, "1 year": 365}


async def edit(pane: Pane) -> None:
    memories = targets(pane)
    if len(memories) > 1:
        await _edit_together(pane, memories)
    elif memories:
        await _edit_one(pane, memories[0])


async def _edit_together(pane: Pane, memories: list[Memory]) -> None:
    from curator.review import verdicts

    async def save(changes: "Edit") -> None:
        edited = await pane.write(partial(verdicts.edit, shown=memories, changes=changes))
        pane.state.clear_marks()
        _report(pane, memories, edited)

    await show_form(pane, f"Edit {count(len(memories))}", memories, save)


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
        await _edit_one(pane, stored, unsaved=(outcome, _explained(error)))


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

    here = pane.state.place or await asyncio.to_thread(projects.current, pane.state.snapshot)
    now = pane.curator.now()
    blank = Memory(id="new", text="", created_at=now, received_at=now).placed(here or Scope.GLOBAL)

    async def save(changes: "Edit") -> None:
        written = await pane.write(
            partial(verdicts.write, changes=replace(changes, place=changes.place or blank.place))
        )
        pane.state.point_at(written)
        if written.status is Status.APPROVED:
            acknowledge(pane, [written], describe.guard_note(None, written))
        else:
            pane.status.say(f"It is pending.{describe.guard_note(None, written)}", themes.WARNING)

    await show_form(pane, "New memory", [blank], save)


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
            pane.status.say(message, hint=pane.keymap.undo_hint)

    placeholder = "Or type a span or a date: 45d, 2027-03-01"
    await pane.ask(Picker(heading, options, placeholder=placeholder, interpret=interpret), save)


async def follow_rename(pane: Pane) -> None:
    from curator.checks import renames
    from curator.review import verdicts

    edits = renames.edits_for(targets(pane))
    if not edits:
        raise RefusedError("No file of this memory is known to have been renamed.")
    edited = await pane.write(partial(verdicts.edit_each, edits=edits))
    pane.state.clear_marks()
    acknowledge(pane, edited)


async def show_form(
    pane: Pane,
    heading: str,
    memories: Sequence[Memory],
    save: Callable[["Edit"], Awaitable[None]],
    places: Sequence[tuple[str, Place]] = (),
) -> "Form":
    """Open the form for one memory, or for several together. By default it offers every place."""
    from curator.tui.dialogs.form import Form

    first, *others = memories
    places = places or choosing.place_names(pane, *(memory.place for memory in memories))
    form = Form(heading, first, places, pane.curator.now, save, pane.until_done_or_stalled, others)
    await pane.ask(form)
    return form


async def _edit_one(pane: Pane, memory: Memory, unsaved: tuple[str, str] | None = None) -> None:

    shown = memory

    async def save(changes: "Edit") -> None:
        nonlocal shown
        try:
            await _save(pane, shown, changes)
        except ChangedError as error:
            shown = pane.state.snapshot.memories.get(memory.id, memory)
            raise RefusedError(_explained(error)) from None

    form = await show_form(pane, "Edit", [memory], save)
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
