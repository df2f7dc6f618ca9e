"""Type to narrow a list, and pick one: the palette, projects, themes and expiries."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import Input, OptionList

from curator.base.errors import InputError
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.prose_detector import Effect, starts_word
from curator.tui.widgets.lines import Menu
from curator.tui.widgets.text import plain, spread

T = TypeVar("T")

_MAX_ROWS = 12


@dataclass(frozen=True)
class Option(Generic[T]):
    label: str
    value: T
    note: str = ""
    keywords: str = ""

    def lines(self, width: int) -> list[Content]:
        note = plain(f" {self.note} ", themes.MUTED).truncate(width * 3 // 5, ellipsis=True)
        return [spread(plain(self.label), note, width)]

    @property
    def searched_text(self) -> str:
        return f"{self.label} {self.keywords}".casefold()


def matching(options: Sequence[Option[T]], typed: str) -> list[Option[T]]:
    """Options that hold every typed word, those that start with the text first."""
    typed = typed.strip().casefold()

    def matches(option: Option[T]) -> bool:
        return all(word in option.searched_text for word in typed.split())

    def rank(option: Option[T]) -> tuple[bool, bool]:
        return not option.keywords.startswith(typed), not option.label.casefold().startswith(typed)

    return sorted(filter(matches, options), key=rank)


class Picker(Dialog[T]):
    DEFAULT_CSS = "Picker #box { width: 68; } Picker Menu { margin-top: 1; }"
    BINDINGS = [Binding("down,ctrl+n,tab", "next"), Binding("up,ctrl+p,shift+tab", "previous")]
    HINTS = (("↑↓", "move"), ("enter", "choose"), ("esc", "cancel"))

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
        self._options = options
        self._interpret = interpret
        self._preview = preview
        self._input = Input(placeholder=placeholder, compact=True)
        self._menu = Menu()
        self._menu.styles.height = min(len(options) + bool(interpret), _MAX_ROWS)
        self._show(options)
        values = [option.value for option in options]
        if start in values:
            self._menu.highlighted = values.index(start)

    def body(self) -> ComposeResult:
        yield self._input
        yield self._menu

    def on_mount(self) -> None:
        self.set_focus(self._input)

    def effect_of(self, event: events.Key) -> Effect:
        is_usable = any(
            starts_word(self._input.value, option.searched_text) for option in self._shown
        )
        return Effect.TEXT if is_usable else Effect.UNUSABLE_TEXT

    def action_next(self) -> None:
        self._menu.action_cursor_down()

    def action_previous(self) -> None:
        self._menu.action_cursor_up()

    @on(Input.Changed)
    def _narrow(self, event: Input.Changed) -> None:
        options = matching(self._options, event.value)
        problem = "Nothing matches."
        if self._interpret and event.value.strip():
            try:
                typed = self._interpret(event.value)
            except InputError as error:
                problem = str(error)
            else:
                options = [typed, *(option for option in options if option.value != typed.value)]
        self.tell("" if options else problem, themes.WARNING)
        self._show(options)

    @on(Input.Submitted)
    @on(OptionList.OptionSelected)
    def _choose(self) -> None:
        if self._menu.highlighted is not None:
            self.answer(self._shown[self._menu.highlighted].value)

    @on(OptionList.OptionHighlighted)
    def _show_preview(self) -> None:
        if self._preview and self._menu.highlighted is not None and self.is_active:
            self._preview(self._shown[self._menu.highlighted].value)

    def _show(self, options: Sequence[Option[T]]) -> None:
        self._shown = options
        self._menu.set_options(self._menu.row(option.lines) for option in options)
        self._menu.action_first()
