"""Naming a memory's commands and making it a stop rule, with what that would have stopped."""

import asyncio
from collections.abc import Awaitable, Callable

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, Select, Static

from curator.base.errors import CuratorError, InputError
from curator.base.words import shorten
from curator.guard import hidden
from curator.memory.model import Memory
from curator.memory.text import split_list
from curator.review import stop_rules
from curator.review.verdicts import Edit
from curator.sessions.stop_preview import Preview, RecentCalls
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.dialogs.form import FieldRow, QuickSelect
from curator.tui.prose_detector import Effect
from curator.tui.widgets.text import highlighted, plain

_MAX_RULE_CHARACTERS = 160
_TYPING_PAUSE_SECONDS = 0.15
_EFFECTS = (("Stop those commands and writes", True), ("Only give the agent this memory", False))


class StopRule(Dialog[None]):
    """It closes only once the change is saved."""

    DEFAULT_CSS = """
    StopRule {
        #box { height: 20; }
        #rule { margin-bottom: 1; text-style: bold; }
        #summary { margin-top: 1; }
        #examples { height: 1fr; text-wrap: nowrap; text-overflow: ellipsis; }
    }
    """
    BINDINGS = [
        Binding("ctrl+s", "save"),
        Binding("down", "app.focus_next"),
        Binding("up", "app.focus_previous"),
    ]
    HINTS = (("ctrl-s", "save"), ("tab", "next field"), ("esc", "cancel"))

    def __init__(
        self,
        memory: Memory,
        read_calls: Callable[[], RecentCalls],
        save: Callable[[Edit], Awaitable[None]],
        wait: Callable[[Awaitable[None]], Awaitable[None]],
    ) -> None:
        """`read_calls` is run on a thread. `wait` is as for a `Form`."""
        super().__init__("Stop rule")
        self._memory = memory
        self._read_calls = read_calls
        self._calls: RecentCalls | None = None
        self._save = save
        self._wait = wait
        draft = stop_rules.draft(memory)
        self._commands = _ListInput(draft.commands, "npm install, git push* --force")
        self._files = _ListInput(memory.files, "paths or globs, with commas")
        self._effect = QuickSelect(_EFFECTS, draft.stop)
        self._summary = Static(plain("Reading recent sessions…", themes.MUTED), id="summary")
        self._examples = Static(id="examples")

    def body(self) -> ComposeResult:
        yield Static(highlighted(shorten(self._memory.text, _MAX_RULE_CHARACTERS)), id="rule")
        yield FieldRow("Commands", self._commands)
        yield FieldRow("Files", self._files)
        yield FieldRow("Then", self._effect)
        yield from (self._summary, self._examples)

    def on_mount(self) -> None:
        self.set_focus(self._commands)
        self._load()

    def effect_of(self, event: events.Key) -> Effect:
        # Enter sends a prompt to an agent, and saves nothing here.
        return Effect.UNUSABLE_TEXT if event.key in ("enter", "ctrl+j") else Effect.TEXT

    async def action_save(self) -> None:
        await self._wait(self._save_and_close())

    async def _save_and_close(self) -> None:
        try:
            await self._save(
                Edit(commands=self._commands.items, files=self._files.items, stop=self._stops)
            )
        except CuratorError as error:
            self.tell(str(error))
        else:
            self.answer(None)

    @property
    def _stops(self) -> bool:
        return self._effect.chosen

    @work(group="load")
    async def _load(self) -> None:
        self._calls = await asyncio.to_thread(self._read_calls)
        self._try_rule()

    @on(Input.Changed)
    @on(Select.Changed)
    def _fields_changed(self) -> None:
        self.tell("")
        self._try_rule()

    @work(exclusive=True)
    async def _try_rule(self) -> None:
        if self._calls is None:
            return
        await asyncio.sleep(_TYPING_PAUSE_SECONDS)
        commands = self._commands.items
        files = self._files.items if self._stops else ()
        try:
            stop_rules.check(self._memory.replace(commands=commands, stop=False))
        except InputError as error:
            self._show(plain(str(error), themes.WARNING))
            return
        if commands or files:
            preview = await asyncio.to_thread(self._calls.try_rule, commands, files)
            self._show_preview(preview, stop_rules.warning_about_files(commands, files))
        else:
            self._show(plain("Name commands, with commas. * stands for any text.", themes.MUTED))

    def _show_preview(self, preview: Preview, warning: str) -> None:
        lines = (
            plain(f"{example.times:>4}×  ", themes.MUTED) + highlighted(example.text)
            for example in preview.examples
        )
        summary = plain(preview.summary(self._stops))
        if warning:
            summary = Content("\n").join([plain(warning, themes.WARNING), summary])
        self._show(summary, Content("\n").join(lines))

    def _show(self, summary: Content, examples: Content | str = "") -> None:
        self._summary.update(summary)
        self._examples.update(examples)


class _ListInput(Input):
    """Items with commas between them. Until it is changed they stay whole, commas and all."""

    def __init__(self, items: tuple[str, ...], placeholder: str) -> None:
        self._initial_items = items
        self._initial_text = hidden.visible(", ".join(items))
        super().__init__(self._initial_text, placeholder, compact=True, select_on_focus=False)

    @property
    def items(self) -> tuple[str, ...]:
        return self._initial_items if self.value == self._initial_text else split_list(self.value)
