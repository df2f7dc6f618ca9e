"""Choosing the text to redact, with the result in view."""

import asyncio
from collections.abc import Sequence

from textual import events, on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input, OptionList, Static, TextArea

from curator import redact
from curator.base.errors import InputError
from curator.guard import hidden
from curator.guard.redaction import RedactionTarget
from curator.guard.suggest import suggestions
from curator.memory.model import Memory
from curator.memory.traversal import texts
from curator.store.snapshot import Snapshot
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.dialogs.picker import Option
from curator.tui.prose_detector import Effect, starts_word
from curator.tui.widgets.lines import Menu
from curator.tui.widgets.text import highlighted, plain

WARNING = "This cannot be undone. The agent's own transcript will still hold the text."
_MAX_SUGGESTIONS = 4


class Redact(Dialog[RedactionTarget]):
    DEFAULT_CSS = """
    Redact {
        #box { height: 26; border: round $warning; }
        TextArea { height: 1fr; margin: 1 0; }
        #result { height: 4; margin-top: 1; }
    }
    """
    BINDINGS = [
        Binding("down", "next_suggestion"),
        Binding("up", "previous_suggestion"),
        Binding("enter", "choose", priority=True),
    ]
    HINTS = (("↑↓", "pick"), ("tab", "select"), ("enter", "next"), ("esc", "cancel"))

    def __init__(
        self, memory: Memory, snapshot: Snapshot, context: Sequence[str], typed: str = ""
    ) -> None:
        super().__init__("Redact")
        self._memory = memory
        self._snapshot = snapshot
        self._fields = [*texts(memory), *context]
        self._everything = "\n".join(self._fields)
        passages = [memory.text, *(context or [memory.source.quote or ""])]
        shown = "\n\n".join(filter(None, passages))
        self._text = TextArea(
            hidden.visible(shown), read_only=True, compact=True, highlight_cursor_line=False
        )
        self._input = Input(
            hidden.visible(typed), "Type the text to remove", select_on_focus=False, compact=True
        )
        self._suggestions = list(suggestions(shown))
        self._menu = Menu()
        for text in self._suggestions:
            self._menu.add_option(self._menu.row(Option(text, text).lines))
        self._menu.styles.height = min(len(self._suggestions), _MAX_SUGGESTIONS)
        self._result = Static(id="result")

    def hints(self) -> Sequence[tuple[str, str]]:
        return self.HINTS if self._suggestions else self.HINTS[1:]

    def body(self) -> ComposeResult:
        yield Static(plain(WARNING, themes.WARNING))
        yield from (self._text, self._input, self._menu, self._result)

    def on_mount(self) -> None:
        self.set_focus(self._input)
        self.tell("")

    def effect_of(self, event: events.Key) -> Effect:
        if event.is_printable or starts_word(self._input.value, self._everything):
            return Effect.TEXT
        return Effect.UNUSABLE_TEXT

    def action_next_suggestion(self) -> None:
        self._menu.action_cursor_down()
        self._take_suggestion()

    def action_previous_suggestion(self) -> None:
        self._menu.action_cursor_up()
        self._take_suggestion()

    def action_choose(self) -> None:
        try:
            self.answer(self._target())
        except InputError as error:
            self.tell(str(error))

    @on(OptionList.OptionSelected)
    def _take_suggestion(self) -> None:
        if self._menu.highlighted is not None:
            self._input.value = hidden.visible(self._suggestions[self._menu.highlighted])
            self._input.action_end()

    @on(TextArea.SelectionChanged)
    def _take_selection(self) -> None:
        if selected := self._text.selected_text:
            self._input.value = " ".join(selected.split())

    @on(Input.Changed)
    def _show_result(self) -> None:
        self.tell("")
        try:
            self._preview(self._target())
        except InputError:
            self.workers.cancel_node(self)
            self._result.update("")

    @work(exclusive=True)
    async def _preview(self, target: RedactionTarget) -> None:
        words = target.preview(self._fields)
        result = (
            highlighted(words) if words else plain("This memory does not hold it.", themes.MUTED)
        )
        self._result.update(plain("\n") + result)
        holders = await asyncio.to_thread(redact.holders, self._snapshot, target)
        others = sum(holder.id != self._memory.id for holder in holders)
        held = (
            f"{others} other memories hold"
            if others > 1
            else f"{others or 'No'} other memory holds"
        )
        self._result.update(plain(f"{held} it.\n", "bold") + result)

    def _target(self) -> RedactionTarget:
        return RedactionTarget(hidden.restored(self._input.value, self._everything))
