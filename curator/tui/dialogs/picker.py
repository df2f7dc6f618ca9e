"""Type to narrow a list, and pick one: the palette, projects, themes and expiries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.message import Message
from textual.widgets import Input

from curator.base.errors import InputError
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.prose import Effect
from curator.tui.widgets.canvas import Rows
from curator.tui.widgets.text import plain, spread

T = TypeVar("T")

_MOST_ROWS = 12


@dataclass(frozen=True)
class Option(Generic[T]):
    label: str
    value: T
    note: str = ""
    keywords: str = ""


def matching(options: Sequence[Option[T]], typed: str) -> list[Option[T]]:
    """Options that hold every typed word, those that start with the text first."""
    typed = typed.strip().casefold()
    found = [
        option
        for option in options
        if all(word in f"{option.label} {option.keywords}".casefold() for word in typed.split())
    ]
    return sorted(
        found,
        key=lambda o: (not o.keywords.startswith(typed), not o.label.casefold().startswith(typed)),
    )


class OptionRows(Rows):
    @dataclass
    class Pointed(Message):
        clicked: bool

    options: Sequence[Option[Any]] = ()
    at = 0

    @property
    def row_count(self) -> int:
        return len(self.options)

    @property
    def cursor(self) -> int:
        return self.at

    def row(self, index: int, width: int) -> list[Content]:
        option = self.options[index]
        note = plain(f" {option.note} ", themes.MUTED).truncate(width * 3 // 5, ellipsis=True)
        return [spread(plain(f"  {option.label}"), note, width)]

    def point_at(self, index: int, clicked: bool) -> None:
        if self.options:
            self.at = index % len(self.options)
            self.redraw()
            self.post_message(self.Pointed(clicked))


class Picker(Dialog[T]):
    DEFAULT_CSS = "Picker #box { width: 68; } Picker OptionRows { margin-top: 1; }"
    BINDINGS = [Binding("down,ctrl+n,tab", "step(1)"), Binding("up,ctrl+p,shift+tab", "step(-1)")]
    HINTS = (("↑ ↓", "move"), ("enter", "choose"), ("esc", "cancel"))

    def __init__(
        self,
        heading: str,
        options: Sequence[Option[T]],
        *,
        start: T | None = None,
        placeholder: str = "Type to narrow",
        interpret: Callable[[str], Option[T]] | None = None,
        preview: Callable[[T], object] | None = None,
    ) -> None:
        """`interpret` makes an option of whatever is typed, or raises InputError."""
        super().__init__(heading)
        self._options, self._interpret, self._preview = options, interpret, preview
        self._input = Input(placeholder=placeholder, compact=True)
        self._rows = OptionRows()
        self._rows.options = options
        self._rows.at = next((at for at, each in enumerate(options) if each.value == start), 0)
        self._rows.styles.height = min(len(options) + bool(interpret), _MOST_ROWS)

    def body(self) -> ComposeResult:
        yield from (self._input, self._rows)

    def on_mount(self) -> None:
        self.set_focus(self._input)

    def effect_of(self, event: events.Key) -> Effect:
        """Text is usable if it starts a word of some option. One letter is too little to tell."""
        typed = self._input.value.casefold()
        labels = (f" {option.label} {option.keywords}".casefold() for option in self._rows.options)
        is_usable = len(typed) > 1 and any(f" {typed.strip()}" in label for label in labels)
        return Effect.TEXT if is_usable else Effect.UNUSABLE_TEXT

    def action_step(self, by: int) -> None:
        self._rows.point_at(self._rows.at + by, clicked=False)

    @on(Input.Changed)
    def _narrow(self, event: Input.Changed) -> None:
        options, problem = matching(self._options, event.value), "Nothing matches."
        if self._interpret and event.value.strip():
            try:
                typed = self._interpret(event.value)
                options = [typed, *(option for option in options if option.value != typed.value)]
            except InputError as error:
                problem = str(error)
        self.tell("" if options else problem, themes.WARNING)
        self._rows.options, self._rows.at = options, 0
        self._rows.redraw()
        self._show_preview()

    @on(OptionRows.Pointed)
    def _follow(self, event: OptionRows.Pointed) -> None:
        self._show_preview()
        if event.clicked:
            self._choose()

    @on(Input.Submitted)
    def _choose(self) -> None:
        if self._rows.options:
            self.answer(self._rows.options[self._rows.at].value)

    def _show_preview(self) -> None:
        if self._preview and self._rows.options and self.is_active:
            self._preview(self._rows.options[self._rows.at].value)
