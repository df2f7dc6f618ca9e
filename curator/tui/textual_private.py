"""Every use of Textual's private API. Check these first when Textual is upgraded."""

import sys
import traceback
from collections.abc import Iterable

from rich.text import Text
from textual import events
from textual._keyboard_protocol import MODIFIER_FUNCTIONAL_KEYS
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.message import Message

MODIFIER_KEYS = {*MODIFIER_FUNCTIONAL_KEYS, "caps_lock"}
"""Some terminals report a press of Shift by itself."""

_ESCAPE = "\x1b"
_SEQUENCE_STARTS = ("\x1b[", "\x1bO")
_EDITING_CHORDS = ("\x1bb", "\x1bf", "\x1b\x7f", "\x1b\t", "\x1b\r")
"""What terminals send for word left, word right, delete word, shift-tab and shift-enter."""


class BaseApp(App[None]):
    async def run_binding(self, key: str) -> bool:
        """Run a key's binding now, instead of in a widget's queue. False if it has none."""
        if await self._check_bindings(key, priority=True):
            return True
        return await self._check_bindings(key)

    def _fatal_error(self) -> None:
        """Replaces Textual's crash report, which prints local variables and so memories' text."""
        error = self._exception
        error = getattr(error, "error", error)  # A worker's failure wraps the real one.
        frames = "".join(traceback.format_tb(error.__traceback__)) if error else ""
        self.panic(
            Text(
                f"{frames}memcurator stopped on a bug: {type(error).__name__}. "
                "Every verdict that was acknowledged is saved."
            )
        )


class EscapeParser(XTermParser):
    """Reads Esc with a key close behind it as two keys.

    Textual takes the pair for an alt chord, of which we have none. It would read Esc 2 as "™",
    and Esc / as "/" alone.
    """

    _last_read = ""

    def feed(self, data: str) -> Iterable[Message]:
        self._last_read = data
        return super().feed(data)

    def _sequence_to_key_events(self, sequence: str, alt: bool = False) -> Iterable[events.Key]:
        is_pair = len(sequence) == 2 and sequence[0] == _ESCAPE and sequence not in _SEQUENCE_STARTS
        # The two bytes of a real chord arrive together.
        is_chord = sequence in _EDITING_CHORDS and sequence in self._last_read
        if alt or (is_pair and not is_chord):
            yield events.Key("escape", _ESCAPE)
            sequence = sequence[-1]
        if sequence == "\x1b\r":
            sequence = "\r"
        yield from super()._sequence_to_key_events(sequence)


def install_escape_parser(app: App[None]) -> None:
    """Textual's drivers name their parser in their own module, and take no other."""
    vars(sys.modules[app.driver_class.__module__])["XTermParser"] = EscapeParser
