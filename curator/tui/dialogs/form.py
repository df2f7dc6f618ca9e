"""The form in which a memory is edited or written."""

from collections.abc import Awaitable, Callable, Sequence
from datetime import datetime

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import HorizontalGroup
from textual.widget import Widget
from textual.widgets import Input, Label, TextArea

from curator.base.errors import CuratorError, InputError
from curator.guard import hidden
from curator.memory import dates, lifecycle
from curator.memory.model import Kind, Memory, Place
from curator.memory.text import split_list
from curator.review.verdicts import Edit
from curator.tui import themes
from curator.tui.dialogs.dialog import Dialog
from curator.tui.prose import Effect
from curator.tui.widgets.choice import Choice


class Form(Dialog[None]):
    """It closes only once the change is saved, so that a failure loses nothing that was typed."""

    DEFAULT_CSS = """
    Form {
        #box { height: 22; }
        TextArea { height: 1fr; margin-bottom: 1; }
        Label { width: 9; color: $text-muted; }
        HorizontalGroup:focus-within Label { color: $text-primary; text-style: bold; }
        Input, Choice { width: 1fr; }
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
    ) -> None:
        super().__init__(heading)
        self._memory, self._now, self._save = memory, now, save
        expiry = lifecycle.expiry_of(memory)
        self._text = TextArea(
            hidden.visible(memory.text), compact=True, highlight_cursor_line=False
        )
        self._kind = Choice([(kind.value, kind) for kind in Kind], memory.kind)
        self._place = Choice(places, memory.place)
        self._files = _line(", ".join(memory.files), "paths or globs, with commas")
        self._tags = _line(", ".join(memory.tags), "with commas")
        shown = (
            dates.day(expiry)
            if isinstance(expiry, datetime)
            else expiry.removeprefix(dates.DEFAULT)
        )
        self._expiry = _line(shown, "default; or 30d, a date, never")
        self._at_start = self._warned_at = self._values()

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
            yield HorizontalGroup(Label(label), field)

    def on_mount(self) -> None:
        self._text.move_cursor(self._text.document.end)
        self.set_focus(self._text)

    def effect_of(self, event: events.Key) -> Effect:
        # Enter sends a prompt to an agent, and saves nothing here.
        return Effect.UNUSABLE_TEXT if event.key in ("enter", "ctrl+j") else Effect.TEXT

    def resume(self, text: str, problem: str) -> None:
        """Go on from a text that could not be saved."""
        self._text.text = hidden.visible(text)
        self.tell(problem)

    async def action_save(self) -> None:
        try:
            changes = self._changes()
            self.tell("Saving…", themes.MUTED)
            await self._save(changes)
        except CuratorError as error:
            self.tell(str(error))
        else:
            self.answer(None)

    def on_input_submitted(self) -> None:
        self.app.call_next(self.action_save)

    def action_cancel(self) -> None:
        if self._values() in (self._at_start, self._warned_at):
            self.answer(None)
        else:
            self._warned_at = self._values()
            self.tell("Press esc again to discard your changes.", themes.WARNING)

    def _values(self) -> dict[str, str]:
        return {
            "text": self._text.text,
            "kind": self._kind.value,
            "place": self._place.value,
            "files": self._files.value,
            "tags": self._tags.value,
            "expiry": self._expiry.value,
        }

    def _changes(self) -> Edit:
        """Only the fields that were touched: a form cannot show every value exactly."""
        new = {
            name: value for name, value in self._values().items() if value != self._at_start[name]
        }
        try:
            expiry = dates.parse_expiry(new["expiry"], self._now()) if "expiry" in new else None
        except InputError as error:
            raise InputError(f"Expires: {error}.") from None
        return Edit(
            text=hidden.restored(new["text"], self._memory.text) if "text" in new else None,
            kind=self._kind.value if "kind" in new else None,
            place=new.get("place"),
            files=split_list(new["files"]) if "files" in new else None,
            tags=split_list(new["tags"]) if "tags" in new else None,
            expiry=expiry,
        )


def _line(value: str, placeholder: str) -> Input:
    shown = " ".join(hidden.visible(value).split())
    return Input(shown, placeholder, compact=True, select_on_focus=False)
