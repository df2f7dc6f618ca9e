"""The form in which a memory is edited or written."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from datetime import datetime
from typing import TypeVar

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Input, Label, Select, TextArea

from curator.base.errors import CuratorError, InputError
from curator.guard import hidden
from curator.memory import dates, kinds, lifecycle
from curator.memory.model import Kind, Memory, Place
from curator.memory.text import split_list
from curator.review.verdicts import Edit
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.prose_detector import Effect

T = TypeVar("T")

_DIFFERING = "(each keeps its own)"


class QuickSelect(Select[T], inherit_bindings=False):
    """A Select that also changes unopened: by left and right, or by a value's first letter."""

    BINDINGS = [
        Binding("enter", "show_overlay"),
        Binding("left", "step(-1)"),
        Binding("right,space", "step(1)"),
    ]

    def __init__(self, options: Sequence[tuple[str, T]], value: T) -> None:
        prompts = [(Text(hidden.visible(label)), choice) for label, choice in options]
        super().__init__(prompts, value=value, allow_blank=False, compact=True)
        self._labels = [label for label, _ in options]
        self._choices = [choice for _, choice in options]

    @property
    def chosen(self) -> T:
        return self._choices[self._index]

    @property
    def _index(self) -> int:
        return next(index for index, choice in enumerate(self._choices) if choice == self.value)

    def action_step(self, by: int) -> None:
        self.value = self._choices[(self._index + by) % len(self._choices)]

    def on_key(self, event: events.Key) -> None:
        for by in range(1, len(self._labels) + 1):
            index = (self._index + by) % len(self._labels)
            choice = self._choices[index]
            # A kind also answers to the name that commands and files use for it.
            names = (self._labels[index], choice if isinstance(choice, Kind) else "")
            if any(name.casefold()[:1] == event.character for name in names):
                self.action_step(by)
                return


class FieldRow(HorizontalGroup):
    """A label, and the input or select that it names."""

    DEFAULT_CSS = """
    FieldRow {
        Label { width: 10; color: $foreground 76%; }
        &:focus-within Label { color: $text-primary; text-style: bold; }
        Input, Select { width: 1fr; }
        Select > SelectCurrent { background: $panel; }
        Select:focus > SelectCurrent { background: $primary-muted; background-tint: transparent; }
        Select > SelectOverlay, Select > SelectOverlay:focus {
            border: round $primary !important;
            background: $surface;
            background-tint: transparent;
            & > .option-list--option-highlighted {
                color: $foreground;
                background: $primary-muted;
            }
        }
    }
    """

    def __init__(self, label: str, field: Widget) -> None:
        super().__init__(Label(label), field)


class Form(Dialog[None]):
    """It closes only once the change is saved, so that a failure loses nothing that was typed."""

    DEFAULT_CSS = """
    Form {
        #box { height: 22; }
        &.-together #box { height: auto; }
        TextArea { height: 1fr; margin-bottom: 1; }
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
        heading: str,
        memory: Memory,
        places: Sequence[tuple[str, Place]],
        now: Callable[[], datetime],
        save: Callable[[Edit], Awaitable[None]],
        wait: Callable[[Awaitable[None]], Awaitable[None]],
        others: Sequence[Memory] = (),
    ) -> None:
        """`wait` awaits the saving, but may return early so that the keys work meanwhile.

        With `others`, all are edited together: there is no text, and a field in which they differ
        starts blank.
        """
        super().__init__(heading)
        self._memory = memory
        self._now = now
        self._save = save
        self._wait = wait
        self._is_saving = False
        self._text = TextArea(
            hidden.visible(memory.text),
            compact=True,
            highlight_cursor_line=False,
            placeholder="What should your agents remember?",
        )
        memories = (memory, *others)
        self._text.display = not others
        self.set_class(bool(others), "-together")
        kind_names = [(kinds.SHORT_NAMES[kind], kind) for kind in Kind]
        self._kind = _select(kind_names, (each.kind for each in memories))
        self._place = _select(places, (each.place for each in memories))
        self._files = _line((", ".join(m.files) for m in memories), "paths or globs, with commas")
        self._tags = _line((", ".join(each.tags) for each in memories), "with commas")
        self._expiry = _line(map(_expiry_text, memories), "default; or 30d, a date, never")
        self._initial_values: dict[str, str] = {}
        self._values_at_warning: dict[str, str] = {}

    def body(self) -> ComposeResult:
        yield self._text
        fields: dict[str, Widget] = {
            "Kind": self._kind,
            "Scope": self._place,
            "Files": self._files,
            "Tags": self._tags,
            "Expires": self._expiry,
        }
        for label, field in fields.items():
            yield FieldRow(label, field)

    def on_mount(self) -> None:
        self._initial_values = self._values()
        self._text.move_cursor(self._text.document.end)
        self.set_focus(self._text if self._text.display else self._kind)

    def effect_of(self, event: events.Key) -> Effect:
        # Enter sends a prompt to an agent, and saves nothing here.
        return Effect.UNUSABLE_TEXT if event.key in ("enter", "ctrl+j") else Effect.TEXT

    def resume(self, text: str, problem: str) -> None:
        """Go on from a text that could not be saved."""
        self._text.text = hidden.visible(text)
        self.tell(problem)

    async def action_save(self) -> None:
        if not self._is_saving:
            self._is_saving = True
            await self._wait(self._save_and_close())

    async def _save_and_close(self) -> None:
        try:
            changes = self._changes()
            self.tell("Saving…", themes.MUTED)
            await self._save(changes)
        except CuratorError as error:
            self.tell(str(error))
        else:
            self.answer(None)
        finally:
            self._is_saving = False

    def on_input_submitted(self) -> None:
        self.app.call_next(self.action_save)

    def action_cancel(self) -> None:
        if self._values() in (self._initial_values, self._values_at_warning):
            self.answer(None)
        else:
            self._values_at_warning = self._values()
            self.tell("Press esc again to discard your changes.", themes.WARNING)

    def _values(self) -> dict[str, str]:
        return {
            "text": self._text.text,
            "kind": self._kind.chosen,
            "place": self._place.chosen,
            "files": self._files.value,
            "tags": self._tags.value,
            "expiry": self._expiry.value,
        }

    def _changes(self) -> Edit:
        """Only the fields that were touched: a form cannot show every value exactly."""
        new = dict(self._values().items() - self._initial_values.items())
        try:
            expiry = dates.parse_expiry(new["expiry"], self._now()) if "expiry" in new else None
        except InputError as error:
            raise InputError(f"Expires: {error}.") from None
        return Edit(
            text=hidden.restored(new["text"], self._memory.text) if "text" in new else None,
            kind=Kind(new["kind"]) if "kind" in new else None,
            place=new.get("place"),
            files=split_list(new["files"]) if "files" in new else None,
            tags=split_list(new["tags"]) if "tags" in new else None,
            expiry=expiry,
        )


def _expiry_text(memory: Memory) -> str:
    expiry = lifecycle.expiry_of(memory)
    if isinstance(expiry, datetime):
        return dates.day(expiry)
    return "" if expiry == dates.DEFAULT else expiry


def _select(options: Sequence[tuple[str, str]], values: Iterable[str]) -> QuickSelect[str]:
    first, *differing = dict.fromkeys(values)
    if differing:
        return QuickSelect([(_DIFFERING, ""), *options], "")
    return QuickSelect(options, first)


def _line(values: Iterable[str], placeholder: str) -> Input:
    first, *differing = dict.fromkeys(values)
    if differing:
        return Input("", _DIFFERING, compact=True)
    shown = " ".join(hidden.visible(first).split())
    return Input(shown, placeholder, compact=True, select_on_focus=False)
